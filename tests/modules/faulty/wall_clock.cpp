// Reads the time of day, in whole seconds.
#include "target.hpp"

#include <ctime>

class WallClock {
public:
    explicit WallClock(orrery::Setup& setup) {
        setup.system("stamp", orrery::Phase::logic, [](const orrery::Tick& tick, Gauge& gauge) {
            if (tick.number >= gauge.from_tick) {
                gauge.count = static_cast<std::uint64_t>(std::time(nullptr));
            }
        });
    }
};
ORRERY_PLUGIN(WallClock, "wall_clock", "1.0.0");
