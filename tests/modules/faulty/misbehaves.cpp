// Fails in the way that its gauge's count picks. It also waits for ever in the world whose seed is
// in ORRERY_TEST_STALL, which lets a test interrupt a sweep at a known place.
#include "target.hpp"

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <limits>
#include <stdexcept>
#include <string>

namespace {

enum class Way : std::uint8_t { none, nan, throws, bad_address, aborts, exits, spins, waits };

[[noreturn]] void wait_for_ever() {
    while (true) {
        pause();
    }
}

void misbehave(Gauge& gauge) {
    switch (static_cast<Way>(gauge.count)) {
    case Way::none:
        break;
    case Way::nan:
        gauge.level = std::numeric_limits<double>::quiet_NaN();
        break;
    case Way::throws:
        throw std::runtime_error("the gauge is stuck");
    case Way::bad_address:
        std::raise(SIGSEGV);
        break;
    case Way::aborts:
        std::abort();
    case Way::exits:
        _exit(0);
    case Way::spins:
        for (const volatile bool spinning = true; spinning;) {
        }
        break;
    case Way::waits:
        wait_for_ever();
    }
}

} // namespace

class Misbehaves {
public:
    explicit Misbehaves(orrery::Setup& setup) {
        setup.system("act", orrery::Phase::react, [](const orrery::Tick& tick, Gauge& gauge) {
            const char* stalled = std::getenv("ORRERY_TEST_STALL");
            if (stalled != nullptr && stalled == std::to_string(tick.seed)) {
                wait_for_ever();
            }
            if (tick.number >= gauge.from_tick) {
                misbehave(gauge);
            }
        });
    }
};
ORRERY_PLUGIN(Misbehaves, "misbehaves", "1.0.0");
