// Calls the tick on which it first saw each entity a cache, though no table could rebuild it.
#include "target.hpp"

#include <map>

class StaleCache {
public:
    explicit StaleCache(orrery::Setup& setup) {
        setup.system("age", orrery::Phase::logic,
                     [this](const orrery::Tick& tick, orrery::Entity entity, Gauge& gauge) {
                         const std::uint64_t born =
                             first_seen_.try_emplace(entity, tick.number).first->second;
                         gauge.count = tick.number >= gauge.from_tick ? tick.number - born : 0;
                     });
    }

    void drop_derived() { first_seen_.clear(); }

private:
    std::map<orrery::Entity, std::uint64_t> first_seen_;
};
ORRERY_PLUGIN(StaleCache, "stale_cache", "1.0.0");
