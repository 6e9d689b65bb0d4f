// What the tests of the swarm share.
#pragma once

#include "support/test_engine.hpp"

#include <orrery/swarm.hpp>

#include <gmock/gmock.h>

namespace orrery::test {

/// A small box with all that a swarm can meet.
inline const std::string busy_sky = R"(
    tick_rate = 60
    settings.swarm = { count = 600, cells = [7, 5, 6], view_radius = 2, center = [1, 2, 3] }
    [[entity]]
    name = "red"
    swarm_flock = { number = 0, gravity = [0, -3, 0], color = [1, 0, 0] }
    [[entity]]
    swarm_flock = { number = 3, speed = 9, spacing = 1, cohesion = 20, health = 30 }
    [[entity]]
    swarm_flock = { number = 7, separation = 1000, alignment = 1000, speed = 1000 }
    [[entity]]
    transform.position = [4, 2, 3]
    swarm_leader = { flock = 0, waypoint = [-50, 0, 0] }
    [[entity]]
    transform.position = [-3, 0, 0]
    swarm_leader = { flock = 0, waypoint = [3, 3, 3] }
    [[entity]]
    transform.position = [0, 5, 5]
    swarm_leader = { flock = 3, waypoint = [0, 0, 0] }
    [[entity]]
    transform = { position = [0, -1, 0], euler_degrees = [10, 0, 20] }
    swarm_plane = {}
    [[entity]]
    transform.position = [2, 3, 3]
    swarm_hazard = { half_extents = [1, 0, 0.5], radius = 1.5, damage = 7, flocks = 9 }
)";

inline EngineOptions with(EngineOptions options, std::vector<Assignment> overrides) {
    options.overrides = std::move(overrides);
    return options;
}

template <class T> std::vector<T> rows_of(const Engine& engine) {
    static_cast<void>(engine.hash()); // It brings the rows back from the device.
    std::vector<T> rows;
    Read<T>(engine.world()).each([&](std::uint32_t, const T& row) { rows.push_back(row); });
    return rows;
}

inline void change_boids(const Engine& engine, const std::function<void(Boid&)>& change) {
    const Write<Boid> boids(engine.world());
    static_cast<void>(engine.hash());
    edit(engine, [&] { boids.edit_each([&](std::uint32_t, Boid& boid) { change(boid); }); });
}

/// Moves every boid into the cube of `side` cells that starts at cell (2, 2, 2).
inline void herd(const Engine& engine, std::int32_t side) {
    change_boids(engine, [side](Boid& boid) {
        for (std::int32_t& part : boid.position) {
            part = (2 << 16) + part % (side << 16);
        }
    });
}

/// The events of the last tick, which it takes no write-back to see.
inline std::vector<std::uint32_t> told_deaths(const Read<SwarmDeath>& table) {
    std::vector<std::uint32_t> ids;
    table.each([&](std::uint32_t, const SwarmDeath& death) { ids.push_back(death.boid); });
    return ids;
}

} // namespace orrery::test
