// The game code of the scene "boids": it makes the leaders and moves their waypoints, strikes on
// the action "strike", and counts the deaths.
#include <orrery/plugin.hpp>
#include <orrery/swarm.hpp>

namespace murmuration {

using namespace orrery;

/// The game code of the scene `boids`.
struct Murmuration {
    std::uint32_t leaders = 30;
    float strike_radius = 8;
    std::uint32_t deaths = 0;
};
ORRERY_SINGLETON(Murmuration, "murmuration", (leaders, .max = 256), (strike_radius, .min = 0),
                 deaths);

namespace {

/// A point in the middle three quarters of the box.
DVec3 somewhere(const Swarm& swarm, Random& random) {
    const DVec3 share{random.unit() - 0.5, random.unit() - 0.5, random.unit() - 0.5};
    return swarm.center + share * size_of(swarm) * 0.75;
}

class Game {
public:
    using Needs = Interfaces<orr_input>;

    explicit Game(Setup& setup) {
        setup.system(
            "make_leaders", Phase::startup,
            [](const Tick& tick, const Murmuration& game, const Swarm& swarm, Entities entities,
               Read<SwarmFlock> table, Write<SwarmLeader> leaders, Write<Transform> transforms) {
                std::vector<SwarmFlock> flocks;
                table.each([&](auto, const SwarmFlock& one) { flocks.push_back(one); });
                for (std::uint32_t i = 0; i < game.leaders && !flocks.empty(); ++i) {
                    const SwarmFlock& flock = flocks[i % flocks.size()];
                    Random random = tick.random("murmuration.leader", i);
                    const Entity leader = entities.spawn();
                    transforms.attach(leader, {.position = somewhere(swarm, random)});
                    leaders.attach(leader,
                                   {somewhere(swarm, random), flock.number, flock.speed * 1.15F});
                }
            });

        setup.system("move_waypoints", Phase::logic,
                     [](const Tick& tick, const Swarm& swarm, Entity entity, SwarmLeader& leader,
                        const Transform& transform) {
                         if (length(leader.waypoint - transform.position) < leader.speed) {
                             Random random = tick.random("murmuration.waypoint", entity.slot);
                             leader.waypoint = somewhere(swarm, random);
                         }
                     });

        setup.system("strike", Phase::logic,
                     [input = setup.input()](const Murmuration& game, const Swarm& swarm,
                                             Write<SwarmAttack> attacks) {
                         if (input.action("strike").pressed()) {
                             attacks.emit({.center = swarm.center, .radius = game.strike_radius});
                         }
                     });

        setup.system("count_deaths", Phase::react, [](Murmuration& game, Read<SwarmDeath> deaths) {
            game.deaths += deaths.size();
        });
    }
};

} // namespace
} // namespace murmuration

ORRERY_PLUGIN(murmuration::Game, "murmuration", "1.0.0");
