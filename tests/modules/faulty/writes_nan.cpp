// Divides zero by zero.
#include "target.hpp"

class WritesNan {
public:
    explicit WritesNan(orrery::Setup& setup) {
        setup.system("average", orrery::Phase::logic, [](const orrery::Tick& tick, Gauge& gauge) {
            if (tick.number >= gauge.from_tick) {
                gauge.level /= static_cast<double>(gauge.count);
            }
        });
    }
};
ORRERY_PLUGIN(WritesNan, "writes_nan", "1.0.0");
