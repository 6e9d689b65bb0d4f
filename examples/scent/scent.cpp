// A sense of smell: sources fill a grid of air, the wind carries it, and noses mix what arrives.
#include "scent.h"

#include "air.hpp"
#include "motes.hpp"

#include <orrery/plugin.hpp>

#include <algorithm>
#include <cmath>

ORRERY_INTERFACE(ScentInterface, SCENT_ID);

namespace scent {
namespace {

using namespace orrery;

/// Lets odours into the air at its entity.
struct Source {
    Odours rates{1, 0, 0, 0}; ///< The amounts that it lets out in a second.
};
ORRERY_COMPONENT(Source, "scent_source", (rates, .min = 0, .max = 1e12));

/// Smells the air at its entity.
struct Nose {
    Odours sensitivity{1, 1, 1, 1};
    float strength = 0; ///< The sum of each odour's concentration times the sensitivity to it.
    Odours mix{};       ///< Each odour's share of that.
};
ORRERY_COMPONENT(Nose, "scent_nose", (sensitivity, .min = 0, .max = 1e6), strength, mix);

void breathe(Nose& nose, const Odours& odours) {
    nose.strength = 0;
    for (std::size_t odour = 0; odour < SCENT_ODOURS; ++odour) {
        nose.mix[odour] = odours[odour] * nose.sensitivity[odour];
        nose.strength += nose.mix[odour];
    }
    for (float& share : nose.mix) {
        share = nose.strength > 0 ? share / nose.strength : 0;
    }
}

void add_systems(Setup& setup) {
    setup.system("fit", Phase::startup, [](const Air& air, Write<Cell> cells) { fit(air, cells); });
    setup.system("blow", Phase::react,
                 [jobs = setup.jobs()](const Tick& tick, const Air& air, Write<Cell> cells) {
                     fit(air, cells);
                     advance(air, cells, jobs, static_cast<double>(tick.number) * tick.dt, tick.dt);
                 });
    setup.system("emit", Phase::react,
                 [](const Tick& tick, Entity entity, const Source& source, const Air& air,
                    Write<Cell> cells, Read<Transform> places) {
                     Odours amounts = source.rates;
                     for (float& amount : amounts) {
                         amount *= tick.dt;
                     }
                     release(air, cells, places.world().world_transform(entity).position, amounts);
                 },
                 {.after = "blow"});
    setup.system(
        "breathe", Phase::react,
        [](Entity entity, Nose& nose, const Air& air, Read<Cell> cells, Read<Transform> places) {
            breathe(nose, sample(air, cells, places.world().world_transform(entity).position));
        },
        {.after = "emit"});
}

/// Serves the interface. Each call runs under our declarations, not under its caller's.
class Plugin {
public:
    using Provides = Interfaces<ScentInterface>;
    using CanUse = Interfaces<orr_geometry>;

    explicit Plugin(Setup& setup)
        : world_(setup.world()), air_(world_), noses_(world_), cells_(world_),
          reading_(Access::of(air_, noses_, Read<Cell>(world_))),
          writing_(Access::of(air_, cells_)), interface_(table_for<ScentInterface>(*this)),
          motes_(Host(setup.abi()), world_) {
        interface_.sample = method<&Plugin::sample_at>;
        interface_.smell = method<&Plugin::smell>;
        interface_.release = method<&Plugin::release_at>;
        setup.provide(interface_);
        add_systems(setup);
    }

private:
    void sample_at(const double* point, float* odours) const {
        const AccessScope scope(world_, reading_);
        std::ranges::copy(sample(air_.get(), cells_, {point[0], point[1], point[2]}), odours);
    }

    float smell(orr_entity entity, float* mix) const {
        const AccessScope scope(world_, reading_);
        const Nose* found = noses_.find(from_abi(entity));
        const Nose nose = found != nullptr ? *found : Nose{};
        std::ranges::copy(nose.mix, mix);
        return nose.strength;
    }

    void release_at(const double* point, const float* amounts) const {
        Odours odours{};
        std::copy_n(amounts, SCENT_ODOURS, odours.begin());
        if (!std::ranges::all_of(
                odours, [](float amount) { return std::isfinite(amount) && amount >= 0; })) {
            throw Error("an amount of odour must be finite, and zero or more");
        }
        const AccessScope scope(world_, writing_);
        fit(air_.get(), cells_);
        release(air_.get(), cells_, {point[0], point[1], point[2]}, odours);
    }

    World world_;
    Read<Air> air_;
    Read<Nose> noses_;
    Write<Cell> cells_;
    Access reading_;
    Access writing_;
    ScentInterface interface_;
    Motes motes_;
};

} // namespace
} // namespace scent

ORRERY_PLUGIN(scent::Plugin, "scent", "1.0.0");
