#include "rule_reader.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>

namespace orrery::swarm {
namespace {

constexpr std::int32_t far = 1 << 29;
constexpr std::uint64_t most_cells = 1U << 21U;

/// The nearest number with `bits` after the point, within the bounds. A NaN gives the lower.
std::int32_t fixed(double value, int bits, std::int32_t low, std::int32_t high) {
    const double scaled = std::floor(value * (1 << bits) + 0.5);
    return scaled > low ? static_cast<std::int32_t>(std::min<double>(scaled, high)) : low;
}

Int3 fixed(DVec3 value, int bits, std::int32_t low, std::int32_t high) {
    return {fixed(value.x, bits, low, high), fixed(value.y, bits, low, high),
            fixed(value.z, bits, low, high)};
}

DVec3 in_cells(const Swarm& swarm, DVec3 position) {
    return (position - low_corner_of(swarm)) / swarm.view_radius;
}

void check_count(std::uint64_t count, std::uint64_t most, const std::string& what) {
    if (count > most) {
        throw Error("a swarm takes at most " + std::to_string(most) + ' ' + what + ", not " +
                    std::to_string(count));
    }
}

Int3 checked_cells(const Swarm& swarm) {
    Int3 cells{};
    std::uint64_t total = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if (swarm.cells[axis] < 1 || swarm.cells[axis] > 256) {
            throw Error("swarm.cells must each be from 1 to 256");
        }
        cells[axis] = static_cast<std::int32_t>(swarm.cells[axis]);
        total *= swarm.cells[axis];
    }
    check_count(total, most_cells, "cells in all (swarm.cells)");
    return cells;
}

FixedFlock fixed_flock(const SwarmFlock& flock, const Swarm& swarm, float dt) {
    const double scale = double{dt} * dt / swarm.view_radius;
    const auto rate = [dt](double value) { return fixed(value * dt, 12, 0, 1 << 12); };
    const auto acceleration = [scale](double value) {
        return fixed(value * scale, Boid::velocity_bits, 0, top_acceleration);
    };
    return {.cruise = cruise_of(flock, swarm, dt),
            .vigour = rate(flock.vigour),
            .alignment = rate(flock.alignment),
            .cohesion = acceleration(flock.cohesion),
            .separation = acceleration(flock.separation),
            .spacing_squared = fixed(double{flock.spacing} * flock.spacing, 12, 0, (1 << 12) - 1),
            .following = acceleration(flock.following),
            .avoidance = acceleration(flock.avoidance),
            .gravity = fixed(widen(flock.gravity) * scale, Boid::velocity_bits, -top_acceleration,
                             top_acceleration)};
}

/// Fixed point cuts off what is very far or very large, so such an attack is first judged in
/// doubles.
bool reaches_box(const SwarmAttack& attack, const Swarm& swarm) {
    const DVec3 center = in_cells(swarm, attack.center);
    const DVec3 half = widen(attack.half_extents) / swarm.view_radius;
    const auto gap = [](double middle, double reach, std::uint32_t cells) {
        return std::max({middle - reach - cells, -middle - reach, 0.0});
    };
    const DVec3 gaps{gap(center.x, half.x, swarm.cells[0]), gap(center.y, half.y, swarm.cells[1]),
                     gap(center.z, half.z, swarm.cells[2])};
    return length(gaps) <= double{attack.radius} / swarm.view_radius;
}

FixedAttack fixed_attack(const SwarmAttack& attack, const Swarm& swarm) {
    const std::int32_t radius = fixed(double{attack.radius} / swarm.view_radius, 16, 0, far);
    const auto width =
        static_cast<std::int32_t>(std::bit_width(static_cast<std::uint32_t>(radius)));
    const std::int32_t shift = std::max(width - 14, 0);
    return {.center = fixed(in_cells(swarm, attack.center), 16, -far, far),
            .half_extents = fixed(widen(attack.half_extents) / swarm.view_radius, 16, 0, far),
            .shift = shift,
            .radius_squared = (radius >> shift) * (radius >> shift),
            .damage = reaches_box(attack, swarm) ? std::max(attack.damage, 0) : 0,
            .flocks = static_cast<std::int32_t>(attack.flocks & 0xFFU)};
}

} // namespace

Flocks flocks_by_number(const Read<SwarmFlock>& table) {
    Flocks flocks;
    flocks.fill({.share = 0});
    table.each([&](std::uint32_t, const SwarmFlock& flock) {
        flocks[flock.number % Swarm::most_flocks] = flock;
    });
    return flocks;
}

std::int32_t cruise_of(const SwarmFlock& flock, const Swarm& swarm, float dt) {
    return fixed(double{flock.speed} * dt / swarm.view_radius, 16, 0, top_velocity >> 6);
}

RuleReader::RuleReader(World world)
    : transforms_(world), flocks_(world), leaders_(world), planes_(world), hazards_(world),
      attacks_(world) {}

void RuleReader::declare(Access& access) const {
    const Access read = Access::of(transforms_, flocks_, leaders_, planes_, hazards_, attacks_);
    access.reads.insert(access.reads.end(), read.reads.begin(), read.reads.end());
}

Rule RuleReader::read(const Swarm& swarm, float dt) const {
    Rule rule;
    rule.cells = checked_cells(swarm);
    std::ranges::transform(flocks_by_number(flocks_), rule.flocks.begin(),
                           [&](const SwarmFlock& flock) { return fixed_flock(flock, swarm, dt); });
    read_leaders(swarm, rule);
    read_planes(swarm, rule);
    read_attacks(swarm, rule);
    return rule;
}

void RuleReader::read_leaders(const Swarm& swarm, Rule& rule) const {
    check_count(leaders_.size(), most_leaders, "leaders");
    leaders_.each([&](std::uint32_t slot, const SwarmLeader& leader) {
        Int3 position = fixed(in_cells(swarm, place_of(slot).position), 6, 0, far);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            position[axis] = std::min(position[axis], rule.cells[axis] << 6);
        }
        rule.leaders[rule.leader_count++] = {
            position, static_cast<std::int32_t>(leader.flock % Swarm::most_flocks)};
    });
}

void RuleReader::read_planes(const Swarm& swarm, Rule& rule) const {
    check_count(planes_.size(), most_planes, "planes");
    planes_.each([&](std::uint32_t slot, const SwarmPlane& plane) {
        const Transform place = place_of(slot);
        const Int3 normal = fixed(normalize(place.rotation * widen(plane.normal)), 12, -4096, 4096);
        if (normal == Int3{}) {
            throw Error("the swarm_plane of " +
                        planes_.world().label(planes_.world().entity_at(slot)) +
                        " has a normal of no length");
        }
        const DVec3 rounded{1.0 * normal[0], 1.0 * normal[1], 1.0 * normal[2]};
        rule.planes[rule.plane_count++] = {
            normal, fixed(dot(rounded, in_cells(swarm, place.position)), 8, -far, far)};
    });
    for (std::size_t axis = 0; axis < 3; ++axis) {
        rule.planes[rule.plane_count++].normal[axis] = 4096;
        FixedPlane& high = rule.planes[rule.plane_count++];
        high.normal[axis] = -4096;
        high.offset = -4096 * (rule.cells[axis] * 256 - 1);
    }
}

void RuleReader::read_attacks(const Swarm& swarm, Rule& rule) const {
    check_count(hazards_.size() + attacks_.size(), most_attacks, "attacks and hazards a tick");
    hazards_.each([&](std::uint32_t slot, const SwarmHazard& hazard) {
        rule.attacks.push_back(fixed_attack({place_of(slot).position, hazard.half_extents,
                                             hazard.radius, hazard.damage, hazard.flocks},
                                            swarm));
    });
    attacks_.each([&](std::uint32_t, const SwarmAttack& attack) {
        rule.attacks.push_back(fixed_attack(attack, swarm));
    });
}

Transform RuleReader::place_of(std::uint32_t slot) const {
    const World world = transforms_.world();
    return world.world_transform(world.entity_at(slot));
}

} // namespace orrery::swarm
