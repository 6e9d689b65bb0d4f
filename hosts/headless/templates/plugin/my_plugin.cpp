#include <orrery/plugin.hpp>

#include <cstdint>

// A component. Scenes, saves, rewinding and the debugger need no more than this description.
struct Orbit {
    float radius = 1;
    float turns_per_second = 0.25F;
    float angle = 0;
};
ORRERY_COMPONENT(Orbit, "my_plugin_orbit", (radius, .min = 0), turns_per_second, angle);

// The arguments and the result of a command.
struct Boost {
    float factor = 2;
};
ORRERY_STRUCT(Boost, factor);

struct Boosted {
    std::uint32_t orbits = 0;
};
ORRERY_STRUCT(Boosted, orbits);

// It has no members: all that affects the future is in tables, so it rewinds and reloads.
class Orbits {
public:
    explicit Orbits(orrery::Setup& setup) {
        setup.system("orbit", orrery::Phase::logic,
                     [](const orrery::Tick& tick, orrery::Transform& transform, Orbit& orbit) {
                         orbit.angle += 2 * orrery::pi * orbit.turns_per_second * tick.dt;
                         transform.position.x = orbit.radius * orrery::cos(orbit.angle);
                         transform.position.z = orbit.radius * orrery::sin(orbit.angle);
                     });

        setup.command("boost", "Multiplies the speed of every orbit.",
                      [](const Boost& boost, orrery::Write<Orbit> orbits) {
                          orbits.edit_each([&](std::uint32_t /*row*/, Orbit& orbit) {
                              orbit.turns_per_second *= boost.factor;
                          });
                          return Boosted{orbits.size()};
                      });
    }
};
ORRERY_PLUGIN(Orbits, "my_plugin", "0.1.0");
