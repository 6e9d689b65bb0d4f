#include "reference.hpp"

#include <algorithm>
#include <map>
#include <span>

namespace orrery::test {
namespace {

using namespace swarm;
using Number = std::int64_t;
using Triple = Vector3<Number>;

Triple triple(const Int3& parts) {
    return {parts[0], parts[1], parts[2]};
}

Int3 parts(Triple a) {
    return {static_cast<std::int32_t>(a.x), static_cast<std::int32_t>(a.y),
            static_cast<std::int32_t>(a.z)};
}

Triple operator>>(Triple a, int bits) {
    return {a.x >> bits, a.y >> bits, a.z >> bits};
}

Triple thrice(Number value) {
    return {value, value, value};
}

Triple clamp(Triple a, Number low, Triple high) {
    return {std::clamp(a.x, low, high.x), std::clamp(a.y, low, high.y),
            std::clamp(a.z, low, high.z)};
}

Triple within(Triple a, Number bound) {
    return clamp(a, -bound, thrice(bound));
}

Triple direction(Triple a) {
    Number above_root = 1;
    while (above_root * above_root <= dot(a, a) >> 8) {
        ++above_root;
    }
    return (a * ((1 << 18) / above_root)) >> 8;
}

struct Other {
    Triple position; ///< Q14.
    Triple velocity; ///< Q16.
    Number weight = 1;
    int flock = -1;
};

/// One for each cell that has boids, with their number as its weight.
std::vector<Other> stand_ins_of(const std::vector<Other>& boids) {
    std::map<Int3, Other> sums;
    for (const Other& boid : boids) {
        const Triple cell = boid.position >> 14;
        Other& sum = sums.try_emplace(parts(cell), Other{.weight = 0}).first->second;
        sum.position += (boid.position - cell * 16384) >> 4;
        sum.velocity += (boid.velocity + thrice(16384)) >> 5;
        ++sum.weight;
    }
    std::vector<Other> stand_ins;
    for (const auto& [cell, sum] : sums) {
        const Triple half = thrice(sum.weight / 2);
        stand_ins.push_back(
            {triple(cell) * 16384 + (sum.position + half) / sum.weight * 16 + thrice(8),
             (sum.velocity + half) / sum.weight * 32 + thrice(16 - 16384), sum.weight});
    }
    return stand_ins;
}

/// Empty unless the 27 cells around `position` are crowded.
std::vector<Other> crowd_around(Triple position, std::vector<Other> stand_ins) {
    std::erase_if(stand_ins, [&](const Other& cell) {
        const Triple apart = (cell.position >> 14) - (position >> 16);
        return within(apart, 1) != apart;
    });
    Number total = 0;
    for (const Other& cell : stand_ins) {
        total += cell.weight;
    }
    Number divisor = 1;
    while (total > 512 * divisor) {
        divisor *= 2;
    }
    for (Other& cell : stand_ins) {
        cell.weight = (cell.weight + divisor - 1) / divisor;
    }
    return divisor > 1 ? stand_ins : std::vector<Other>();
}

/// Also counts the neighbours.
Triple flocking(Boid& boid, const FixedFlock& flock, const std::vector<Other>& others) {
    const Triple here = triple(boid.position) >> 2;
    const Triple own = triple(boid.velocity) >> 6;
    Number weight = 0;
    Triple slip;
    Triple pull;
    Triple push;
    for (const Other& other : others) {
        const Triple d = other.position - here;
        const Number squared = (d.x * d.x >> 16) + (d.y * d.y >> 16) + (d.z * d.z >> 16);
        if (squared < 4096) {
            weight += other.weight;
            slip += (other.velocity - own) * other.weight;
            pull += d * (other.flock == boid.flock ? other.weight : -other.weight);
            push +=
                d * ((std::max<Number>(flock.spacing_squared - squared, 0) >> 6) * other.weight);
        }
    }
    boid.neighbours = static_cast<std::uint16_t>(weight - 1);
    const Number inverse = 32768 / std::max<Number>(weight, 1);
    return ((((slip * inverse) >> 15) * flock.alignment) >> 6) +
           ((((pull * inverse) >> 15) * flock.cohesion) >> 14) -
           ((within(push >> 8, 16384) * flock.separation) >> 12);
}

Triple urges(const Boid& boid, const FixedFlock& flock, const Rule& rule) {
    Triple nearest;
    Number least = INT64_MAX;
    for (const FixedLeader& leader : std::span(rule.leaders).first(rule.leader_count)) {
        const Triple offset = triple(leader.position) - (triple(boid.position) >> 10);
        if (leader.flock == boid.flock && dot(offset, offset) >> 8 < least) {
            least = dot(offset, offset) >> 8;
            nearest = offset;
        }
    }
    const Triple own = triple(boid.velocity) >> 6;
    const Triple lack = ((direction(own) * flock.cruise) >> 14) - own;
    return ((lack * flock.vigour) >> 6) + ((direction(nearest) * flock.following) >> 14) +
           triple(flock.gravity);
}

void suffer(Boid& boid, const Rule& rule) {
    Number health = boid.health;
    for (const FixedAttack& attack : rule.attacks) {
        const Triple apart = triple(boid.position) - triple(attack.center);
        const Triple outside = Triple{std::abs(apart.x), std::abs(apart.y), std::abs(apart.z)} -
                               triple(attack.half_extents);
        const Triple gap = clamp(outside >> attack.shift, 0, thrice(1 << 30));
        if (dot(gap, gap) <= attack.radius_squared && (attack.flocks >> boid.flock & 1) != 0) {
            health -= attack.damage;
        }
    }
    boid.health = static_cast<std::int32_t>(std::max<Number>(health, 0));
    boid.dead_for = health <= 0 ? 1 : 0;
}

void move(Boid& boid, Triple change, const Rule& rule) {
    Triple velocity = within(triple(boid.velocity) + change, top_velocity);
    Triple position = triple(boid.position) + ((velocity + thrice(32)) >> 6);
    for (const FixedPlane& plane : std::span(rule.planes).first(rule.plane_count)) {
        const Triple normal = triple(plane.normal);
        const Number height = dot(normal, position >> 8) - plane.offset;
        const Number nearness = std::clamp<Number>(8192 - (height >> 8), 0, 8192);
        velocity += (normal * (nearness * rule.flocks[boid.flock].avoidance >> 13)) >> 12;
        if (height < 0) {
            position += (normal * std::min<Number>(-height >> 4, 1 << 18)) >> 12;
            velocity -= (normal * std::min<Number>(dot(normal, velocity >> 6) >> 12, 0)) >> 5;
        }
    }
    boid.position = parts(clamp(position, 0, triple(rule.cells) * 65536 - thrice(1)));
    boid.velocity = parts(within(velocity, top_velocity));
}

} // namespace

std::vector<Boid> reference_step(const std::vector<Boid>& boids, const Rule& rule) {
    std::vector<Other> living;
    for (const Boid& boid : boids) {
        if (boid.dead_for == 0) {
            living.push_back(
                {triple(boid.position) >> 2, triple(boid.velocity) >> 6, 1, boid.flock});
        }
    }
    const std::vector<Other> stand_ins = stand_ins_of(living);

    std::vector<Boid> next = boids;
    for (Boid& boid : next) {
        if (boid.dead_for != 0) {
            if (boid.dead_for <= Swarm::death_delay) {
                ++boid.dead_for;
            }
            continue;
        }
        const FixedFlock& flock = rule.flocks[boid.flock];
        const std::vector<Other> cells = crowd_around(triple(boid.position), stand_ins);
        const Triple change =
            flocking(boid, flock, cells.empty() ? living : cells) + urges(boid, flock, rule);
        boid.neighbours = cells.empty() ? boid.neighbours : Boid::in_a_crowd;
        suffer(boid, rule);
        move(boid, change, rule);
    }
    return next;
}

} // namespace orrery::test
