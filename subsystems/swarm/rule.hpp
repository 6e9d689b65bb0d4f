// All that one step needs beside the boids, as the integers that both back ends read. Lengths are
// in cells and times in ticks; "Qn" means n bits after the point. shaders/rule.glsl has the same
// layouts, and docs/guides/swarm.md has the rule. The bounds given here keep every product within
// 32 bits.
#pragma once

#include <orrery/swarm.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace orrery::swarm {

using Int3 = std::array<std::int32_t, 3>;

/// Where 27 cells hold more boids than this, each cell stands in for its boids.
inline constexpr std::uint32_t crowd = 512;

inline constexpr std::int32_t top_velocity = (1 << 20) - 1;
inline constexpr std::int32_t top_acceleration = 1 << 16;
inline constexpr std::uint32_t most_leaders = 256;
inline constexpr std::uint32_t wall_count = 6;
inline constexpr std::uint32_t most_planes = 64;
inline constexpr std::uint32_t most_attacks = 4096;

/// Accelerations are Q22, up to `top_acceleration`. Rates are Q12, up to one.
struct FixedFlock {
    std::int32_t cruise = 0; ///< Q16, under a quarter.
    std::int32_t vigour = 0;
    std::int32_t alignment = 0;
    std::int32_t cohesion = 0;
    std::int32_t separation = 0;
    std::int32_t spacing_squared = 0; ///< Q12, under one.
    std::int32_t following = 0;
    std::int32_t avoidance = 0;
    Int3 gravity{};
};

struct FixedLeader {
    Int3 position{}; ///< Q6, within the box.
    std::int32_t flock = 0;
};

struct FixedPlane {
    Int3 normal{};           ///< Q12.
    std::int32_t offset = 0; ///< Q20.
};

struct FixedAttack {
    Int3 center{};                   ///< Q16.
    Int3 half_extents{};             ///< Q16.
    std::int32_t shift = 0;          ///< Brings the radius, from Q16, within 14 bits.
    std::int32_t radius_squared = 0; ///< After that shift.
    std::int32_t damage = 0;
    std::int32_t flocks = 0;
};

/// The part of the rule whose size is fixed.
struct Surroundings {
    Int3 cells{};
    std::uint32_t leader_count = 0;
    std::uint32_t plane_count = 0;
    std::array<FixedFlock, Swarm::most_flocks> flocks{};
    std::array<FixedLeader, most_leaders> leaders{};
    std::array<FixedPlane, most_planes + wall_count> planes{}; ///< The box's walls come last.
};

struct Rule : Surroundings {
    std::vector<FixedAttack> attacks;
};

/// The grid has a border of empty cells, so that every boid has 27 around it.
constexpr Int3 with_border(const Int3& cells) {
    return {cells[0] + 2, cells[1] + 2, cells[2] + 2};
}

struct Death {
    std::uint32_t boid = 0;
    std::uint32_t flock = 0;
    std::uint32_t user_data = 0;
    Int3 position{};
};

constexpr Death death_of(std::uint32_t id, const Boid& boid) {
    return {id, boid.flock, boid.user_data, boid.position};
}

/// What a step tells the game.
struct Report {
    std::vector<Death> deaths; ///< In order of id.
    std::uint32_t alive = 0;
};

} // namespace orrery::swarm
