// Overflows its stack.
#include "target.hpp"

namespace {

std::uint64_t descend(const volatile std::uint64_t& depth) {
    const volatile std::uint64_t deeper = depth + 1;
    return deeper == 0 ? 0 : descend(deeper) + deeper;
}

} // namespace

class Crashes {
public:
    explicit Crashes(orrery::Setup& setup) {
        setup.system("dive", orrery::Phase::logic, [](const orrery::Tick& tick, Gauge& gauge) {
            if (tick.number >= gauge.from_tick) {
                gauge.count = descend(gauge.count);
            }
        });
    }
};
ORRERY_PLUGIN(Crashes, "crashes", "1.0.0");
