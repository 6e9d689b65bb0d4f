#include "sleep.hpp"

#include "motion.hpp"
#include "object_reader.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace orrery::physics {
namespace {

/// A body is still while no point of it is faster than this.
constexpr float still_speed = 0.03F;
constexpr float seconds_to_sleep = 0.5F;

bool is_ready(const Object* body) {
    return body->still_seconds >= seconds_to_sleep;
}

/// Disjoint sets of bodies, by `Object::index`.
class Islands {
public:
    explicit Islands(std::size_t count) : parents_(count), held_(count) {
        std::iota(parents_.begin(), parents_.end(), 0);
    }

    std::uint32_t of(const Object& object) {
        std::uint32_t index = object.index;
        while (parents_[index] != index) {
            parents_[index] = parents_[parents_[index]];
            index = parents_[index];
        }
        return index;
    }

    void join(const Object& a, const Object& b) {
        held_[a.index] = true;
        held_[b.index] = true;
        if (a.is_dynamic() && b.is_dynamic()) {
            const std::uint32_t first = of(a);
            const std::uint32_t second = of(b);
            parents_[std::max(first, second)] = std::min(first, second);
        }
    }

    /// Whether it is joined to anything at all.
    [[nodiscard]] bool is_held(const Object& body) const { return held_[body.index]; }

private:
    std::vector<std::uint32_t> parents_;
    std::vector<bool> held_;
};

void mark_sleepers(const Tables& tables, std::span<Object* const> active, Contacts& contacts,
                   std::span<const ActiveJoint> joints) {
    Islands islands(active.size());
    contacts.each([&](const Contact& contact) { islands.join(*contact.a, *contact.b); });
    for (const ActiveJoint& joint : joints) {
        islands.join(*joint.ends.body, *joint.ends.base);
    }

    // Nothing would ever stop a body that touches nothing, however slowly it drifts.
    const auto drifts = [&](const Object& body) {
        const Velocity* velocity = tables.velocities.at(body.entity.slot);
        return velocity == nullptr || is_moving(*velocity);
    };
    std::vector<bool> restless(active.size());
    for (const Object* body : active) {
        if (is_dynamic_body(body) &&
            (!is_ready(body) || (!islands.is_held(*body) && drifts(*body)))) {
            restless[islands.of(*body)] = true;
        }
    }
    for (const auto& [slot, ends, driven] : joints) {
        if (driven) {
            restless[islands.of(ends.body->is_dynamic() ? *ends.body : *ends.base)] = true;
        }
    }

    for (Object* body : active) {
        if (is_dynamic_body(body)) {
            body->asleep = !restless[islands.of(*body)];
        }
    }
}

} // namespace

void time_stillness(Object& body, const Velocity& velocity, const Velocity& moved,
                    const Step& step) {
    const auto farthest = [&](const Velocity& motion) {
        return length(motion.linear) + length(motion.angular) * body.body_reach;
    };

    // Pushing out of an overlap moves a body without giving it a velocity, so both count.
    const bool still =
        step.sleep && farthest(velocity) < still_speed && farthest(moved) < still_speed * step.dt;
    body.still_seconds = still ? body.still_seconds + step.dt : 0;
}

void put_islands_to_sleep(const Tables& tables, std::span<Object* const> drowsy,
                          const Activity& activity, Contacts& contacts,
                          std::span<const ActiveJoint> joints) {
    if (std::ranges::any_of(drowsy, is_ready)) {
        mark_sleepers(tables, activity.all(), contacts, joints);
    }

    for (const Object* body : drowsy) {
        const std::uint32_t slot = body->entity.slot;
        ObjectRecord& record = *tables.objects.edit_at(slot);
        record.still_seconds = body->still_seconds;
        record.asleep = body->asleep;
        record.fingerprint = body->asleep ? fingerprint(*body, *tables.transforms.at(slot)) : 0;
        if (body->asleep) {
            *tables.velocities.edit_at(slot) = {};
        }
    }
}

} // namespace orrery::physics
