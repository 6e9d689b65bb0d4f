#include "hooks.hpp"

#include "world/motion.hpp"

#include <algorithm>
#include <tuple>

namespace orrery::physics {
namespace {

/// A contact as one of its two colliders sees it.
struct Side {
    Contact* contact = nullptr;
    bool own_is_a = false;

    [[nodiscard]] const Object& own() const { return *(own_is_a ? contact->a : contact->b); }
    [[nodiscard]] const Object& other() const { return *(own_is_a ? contact->b : contact->a); }
    [[nodiscard]] float sign() const { return own_is_a ? 1 : -1; }
};

HookedContact view_of(const Side& side) {
    const Contact& contact = *side.contact;
    return {.own = side.own().entity,
            .other = side.other().entity,
            .point = contact.a->centre() + widen(contact.deepest().anchor),
            .normal = contact.normal * side.sign(),
            .separation = contact.deepest().separation,
            .friction = contact.friction,
            .restitution = contact.restitution,
            .enabled = contact.point_count > 0,
            .was_disabled = contact.record->disabled};
}

Error not_finite(const std::string& name) {
    return Error("the hook \"" + name + "\" gave a NaN or an infinity");
}

void take_over(const HookedContact& view, const Side& side) {
    Contact& contact = *side.contact;
    contact.friction = std::clamp(view.friction, 0.0F, most_friction);
    contact.restitution = std::clamp(view.restitution, 0.0F, 1.0F);
    contact.surface_velocity -= limit_speed({view.surface_velocity}).linear * side.sign();
    contact.point_count = view.enabled ? static_cast<float>(contact.count) : 0;
}

} // namespace

void Hooks::add(const orr_physics_hook& hook) {
    const std::string name(view(hook.name));
    const orr_schema* schema = world_.abi().schema(&world_.abi(), hook.component);
    if (schema == nullptr || schema->kind != ORR_TABLE_COMPONENT) {
        throw Error("the hook \"" + name + "\" needs a component to pick its entities");
    }

    const std::span reads(hook.access.reads, hook.access.read_count);
    Access access{.reads = {reads.begin(), reads.end()},
                  .flags = hook.access.flags & ORR_ACCESS_READS_ALL};
    access.reads.push_back(hook.component);
    if (!hooks_.emplace(name, Hook{hook, std::move(access)}).second) {
        throw Error("there is a physics hook \"" + name + "\" already");
    }
}

void Hooks::remove(std::string_view name) {
    if (const auto found = hooks_.find(name); found != hooks_.end()) {
        hooks_.erase(found);
    }
}

std::vector<std::uint32_t> Hooks::slots_of(const Hook& hook) const {
    const AccessScope scope(world_, hook.access);
    std::vector<std::uint32_t> slots;
    orr_query query{{{hook.calls.component, ORR_TERM_READ}}, 1, 0, ORR_MAX_ROWS};
    orr_view rows;
    while (world_.abi().next_view(&world_.abi(), &query, &rows)) {
        each_match(rows, [&](std::size_t i) {
            slots.push_back(rows.first + static_cast<std::uint32_t>(i));
        });
    }
    return slots;
}

template <class Function, class... Arguments>
void Hooks::call(const std::string& name, const Hook& hook, Function function,
                 Arguments... arguments) const {
    const AccessScope scope(world_, hook.access);
    Cause cause;
    if (function(hook.calls.user, arguments..., &cause) != ORR_OK) {
        throw Error("the hook \"" + name + "\" failed: " + message(cause));
    }
}

void Hooks::adjust(Contacts& contacts) const {
    for (const auto& [name, hook] : hooks_) {
        const std::vector slots =
            hook.calls.adjust_contact != nullptr ? slots_of(hook) : std::vector<std::uint32_t>();
        if (slots.empty()) {
            continue;
        }

        std::vector<Side> sides;
        contacts.each([&](Contact& contact) {
            for (const Side side : {Side{&contact, true}, Side{&contact, false}}) {
                if (std::ranges::binary_search(slots, side.own().entity.slot)) {
                    sides.push_back(side);
                }
            }
        });
        std::ranges::sort(sides, {}, [](const Side& side) {
            return std::tuple(side.own().entity.slot, side.other().entity.slot,
                              side.contact->manifold);
        });

        for (const Side& side : sides) {
            HookedContact view = view_of(side);
            call(name, hook, hook.calls.adjust_contact, same_layout<orr_contact>(&view));
            if (!is_finite(view.surface_velocity) ||
                !is_finite(Vec3{view.friction, view.restitution, 0})) {
                throw not_finite(name);
            }
            take_over(view, side);
        }
    }
}

ForceHooks::ForceHooks(const Hooks& hooks, const Objects& objects) : hooks_(&hooks) {
    for (const auto& [name, hook] : hooks.hooks_) {
        if (hook.calls.add_forces == nullptr) {
            continue;
        }
        Entry entry{&name, &hook};
        for (const std::uint32_t slot : hooks.slots_of(hook)) {
            const Object& object = objects.at(slot);
            if (is_dynamic_body(&object) && object.wave != 0) {
                entry.bodies.push_back(&object);
                bodies_.push_back(object.index);
            }
        }
        if (!entry.bodies.empty()) {
            entries_.push_back(std::move(entry));
        }
    }
    make_set(bodies_);
}

void ForceHooks::apply(float dt, std::span<BodyState> states,
                       std::span<const BodyResponse> responses) {
    for (const Entry& entry : entries_) {
        views_.clear();
        for (const Object* body : entry.bodies) {
            const BodyState& state = states[body->index];
            views_.push_back({body->entity,
                              body->centre() + widen(storable(state.shift.vector)),
                              turned(body->rotation, storable(state.turn.vector)),
                              {storable(state.linear.vector), storable(state.angular.vector)},
                              body->mass.kilograms});
        }
        hooks_->call(*entry.name, *entry.hook, entry.hook->calls.add_forces, dt,
                     same_layout<orr_substep_body>(views_.data()),
                     static_cast<std::uint32_t>(views_.size()));

        for (std::size_t i = 0; i < views_.size(); ++i) {
            if (!is_finite(views_[i].force) || !is_finite(views_[i].torque)) {
                throw not_finite(*entry.name);
            }
            const std::uint32_t index = entry.bodies[i]->index;
            states[index].linear.vector += responses[index].linear.vector * views_[i].force * dt;
            states[index].angular.vector += responses[index].spin_from(views_[i].torque * dt);
        }
    }
}

} // namespace orrery::physics
