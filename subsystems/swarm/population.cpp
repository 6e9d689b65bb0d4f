#include "population.hpp"

#include <algorithm>
#include <string>

namespace orrery::swarm {
namespace {

void check_limit(const Swarm& swarm) {
    const std::uint32_t limit = std::min(swarm.limit, Swarm::most_boids);
    if (swarm.count > limit) {
        throw Error("swarm.count is " + std::to_string(swarm.count) + ", past the limit of " +
                    std::to_string(limit) + "; swarm.limit raises it, up to " +
                    std::to_string(Swarm::most_boids));
    }
}

/// Flock 0 if none has a share.
std::uint8_t draw_flock(const Flocks& flocks, Random& random) {
    double total = 0;
    std::uint8_t chosen = 0;
    for (std::size_t number = 0; number < flocks.size(); ++number) {
        const double share = flocks[number].share;
        total += share;
        if (share > 0 && random.unit() * total < share) {
            chosen = static_cast<std::uint8_t>(number);
        }
    }
    return chosen;
}

Vec3 draw_heading(Random& random) {
    while (true) {
        const Vec3 point{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)};
        if (const float squared = dot(point, point); squared > 0.01F && squared < 1) {
            return normalize(point);
        }
    }
}

Boid hatch(const Swarm& swarm, const Flocks& flocks, float dt, Random random) {
    Boid boid;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        boid.position[axis] =
            static_cast<std::int32_t>(random.below(swarm.cells[axis] << Boid::position_bits));
    }
    boid.flock = draw_flock(flocks, random);
    const SwarmFlock& flock = flocks[boid.flock];
    boid.health = flock.health;

    const Vec3 velocity =
        draw_heading(random) * static_cast<float>(cruise_of(flock, swarm, dt) << 6);
    boid.velocity = {static_cast<std::int32_t>(velocity.x), static_cast<std::int32_t>(velocity.y),
                     static_cast<std::int32_t>(velocity.z)};
    return boid;
}

} // namespace

bool is_filled(const Read<Boid>& boids, const Swarm& swarm) {
    const orr_state& state = boids.world().abi();
    return boids.size() == swarm.count && state.find_gap(&state, boids.table(), 1) == swarm.count;
}

void fill(const Write<Boid>& boids, const Swarm& swarm, const Flocks& flocks, const Tick& tick) {
    check_limit(swarm);
    std::vector<std::uint32_t> surplus;
    boids.each([&](std::uint32_t id, const Boid&) { surplus.push_back(id); },
               {swarm.count, ORR_MAX_ROWS - swarm.count});
    if (!surplus.empty()) {
        boids.erase(surplus.front(), surplus.back() + 1 - surplus.front());
    }

    for (std::uint32_t id = 0; id < swarm.count; ++id) {
        if (boids.at(id) == nullptr) {
            boids.put(id, hatch(swarm, flocks, tick.dt, tick.random("swarm.hatch", id)));
        }
    }
}

} // namespace orrery::swarm
