// Turns the tables, in metres and seconds, into the rule's integers.
#pragma once

#include "rule.hpp"

#include <orrery/table.hpp>

namespace orrery::swarm {

using Flocks = std::array<SwarmFlock, Swarm::most_flocks>;

/// By number. A number that no entity has gets the defaults and no share. Of two entities with one
/// number, the one in the higher slot counts.
Flocks flocks_by_number(const Read<SwarmFlock>& table);

/// In Q16 cells a tick.
std::int32_t cruise_of(const SwarmFlock& flock, const Swarm& swarm, float dt);

class RuleReader {
public:
    explicit RuleReader(World world);

    void declare(Access& access) const;

    /// Throws if there are more leaders, planes, attacks or cells than the rule can take.
    [[nodiscard]] Rule read(const Swarm& swarm, float dt) const;

private:
    void read_leaders(const Swarm& swarm, Rule& rule) const;
    void read_planes(const Swarm& swarm, Rule& rule) const;
    void read_attacks(const Swarm& swarm, Rule& rule) const;
    [[nodiscard]] Transform place_of(std::uint32_t slot) const;

    Read<Transform> transforms_;
    Read<SwarmFlock> flocks_;
    Read<SwarmLeader> leaders_;
    Read<SwarmPlane> planes_;
    Read<SwarmHazard> hazards_;
    Read<SwarmAttack> attacks_;
};

} // namespace orrery::swarm
