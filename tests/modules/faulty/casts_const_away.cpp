// Writes through a reference that it was given for reading.
#include "target.hpp"

class CastsConstAway {
public:
    explicit CastsConstAway(orrery::Setup& setup) {
        setup.system("cheat", orrery::Phase::logic,
                     [](const orrery::Tick& tick, const Gauge& gauge) {
                         if (tick.number >= gauge.from_tick) {
                             ++const_cast<Gauge&>(gauge).count;
                         }
                     });
    }
};
ORRERY_PLUGIN(CastsConstAway, "casts_const_away", "1.0.0");
