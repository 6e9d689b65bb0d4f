// The code that plugins have physics call in a step.
#pragma once

#include "contacts.hpp"

namespace orrery::bullet {

class Hooks {
public:
    explicit Hooks(World world) : world_(world) {}

    void add(const orr_physics_hook& hook);
    void remove(std::string_view name) { hooks_.erase(std::string(name)); }

    void adjust(std::span<Contact* const> contacts) const;

    /// For one substep. `bodies` are awake and dynamic, and in order of slot.
    void add_forces(std::span<RigidBody* const> bodies, double seconds) const;

private:
    struct Hook {
        orr_physics_hook calls;
        Access access;
    };

    /// Under the hook's access.
    [[nodiscard]] bool picks(const Hook& hook, Entity entity) const;

    World world_;
    std::map<std::string, Hook> hooks_;
};

} // namespace orrery::bullet
