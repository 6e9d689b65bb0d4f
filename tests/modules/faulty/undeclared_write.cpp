// Declares that it reads the gauges, and writes one.
#include "target.hpp"

class UndeclaredWrite {
public:
    explicit UndeclaredWrite(orrery::Setup& setup) {
        const orrery::Write<Gauge> gauges(setup.world());
        setup.system("meddle", orrery::Phase::logic,
                     [gauges](const orrery::Tick& tick, orrery::Entity entity, const Gauge& gauge) {
                         if (Gauge* opened =
                                 tick.number >= gauge.from_tick ? gauges.edit(entity) : nullptr) {
                             ++opened->count;
                         }
                     });
    }
};
ORRERY_PLUGIN(UndeclaredWrite, "undeclared_write", "1.0.0");
