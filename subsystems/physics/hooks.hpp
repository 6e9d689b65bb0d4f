// Other plugins' say in a step.
#pragma once

#include "contacts/contacts.hpp"
#include "solver/bodies.hpp"
#include "world/objects.hpp"

#include <orrery/physics.hpp>

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::physics {

class Hooks {
public:
    struct Hook {
        orr_physics_hook calls{};
        Access access;
    };

    explicit Hooks(World world) : world_(world) {}

    void add(const orr_physics_hook& hook);
    void remove(std::string_view name);

    void adjust(Contacts& contacts) const;

private:
    friend class ForceHooks;

    /// The slots that have the hook's component, in ascending order.
    [[nodiscard]] std::vector<std::uint32_t> slots_of(const Hook& hook) const;

    /// Runs one of the hook's functions under its declarations, and names it if it fails.
    template <class Function, class... Arguments>
    void call(const std::string& name, const Hook& hook, Function function,
              Arguments... arguments) const;

    World world_;
    std::map<std::string, Hook, std::less<>> hooks_;
};

/// The hooks that add forces in one step, each with its bodies.
class ForceHooks {
public:
    ForceHooks(const Hooks& hooks, const Objects& objects);

    /// The `Object::index` of each, once.
    [[nodiscard]] std::span<const std::uint32_t> bodies() const { return bodies_; }

    void apply(float dt, std::span<BodyState> states, std::span<const BodyResponse> responses);

private:
    struct Entry {
        const std::string* name = nullptr;
        const Hooks::Hook* hook = nullptr;
        std::vector<const Object*> bodies;
    };

    const Hooks* hooks_;
    std::vector<Entry> entries_;
    std::vector<std::uint32_t> bodies_;
    std::vector<SubstepBody> views_;
};

} // namespace orrery::physics
