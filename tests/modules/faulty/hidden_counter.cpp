// Counts its runs in a member, which no snapshot or save holds.
#include "target.hpp"

class HiddenCounter {
public:
    explicit HiddenCounter(orrery::Setup& setup) {
        setup.system("count", orrery::Phase::logic,
                     [this](const orrery::Tick& tick, orrery::Query<Gauge> gauges) {
                         ++runs_;
                         gauges.each([&](Gauge& gauge) {
                             gauge.count = tick.number >= gauge.from_tick ? runs_ : 0;
                         });
                     });
    }

private:
    std::uint64_t runs_ = 0;
};
ORRERY_PLUGIN(HiddenCounter, "hidden_counter", "1.0.0");
