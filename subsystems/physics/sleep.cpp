#include "sleep.hpp"

#include "motion.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

namespace orrery::physics {
namespace {

/// A body is still while no point of it is faster than this.
constexpr float still_speed = 0.03F;
constexpr float seconds_to_sleep = 0.5F;

bool is_drowsy(const Object* object) {
    return object->is_dynamic() && object->still_seconds >= seconds_to_sleep;
}

/// Disjoint sets of bodies, by `Object::index`.
class Islands {
public:
    explicit Islands(std::size_t count) : parents_(count) {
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
        const std::uint32_t first = of(a);
        const std::uint32_t second = of(b);
        parents_[std::max(first, second)] = std::min(first, second);
    }

private:
    std::vector<std::uint32_t> parents_;
};

} // namespace

void time_stillness(Object& object, Vec3 shift, Vec3 turn, const Step& step) {
    // Pushing out of an overlap moves a body without giving it a velocity, so both count.
    const float radius = reach(object.geometry);
    const float speed = length(object.velocity.linear) + length(object.velocity.angular) * radius;
    const float distance = length(shift) + length(turn) * radius;
    const bool still = step.sleep && speed < still_speed && distance < still_speed * step.dt;
    object.still_seconds = still ? object.still_seconds + step.dt : 0;
}

void put_islands_to_sleep(std::span<Object* const> active,
                          std::span<const Contact* const> contacts) {
    if (std::ranges::none_of(active, is_drowsy)) {
        return;
    }

    Islands islands(active.size() + 1);
    std::vector<bool> touches(active.size() + 1);
    for (const Contact* contact : contacts) {
        touches[contact->a->index] = true;
        touches[contact->b->index] = true;
        if (contact->a->is_dynamic() && contact->b->is_dynamic()) {
            islands.join(*contact->a, *contact->b);
        }
    }

    // Nothing would ever stop a body that touches nothing, however slowly it drifts.
    std::vector<bool> restless(active.size() + 1);
    for (const Object* object : active) {
        if (!is_drowsy(object) || (!touches[object->index] && is_moving(object->velocity))) {
            restless[islands.of(*object)] = true;
        }
    }

    for (Object* object : active) {
        if (!restless[islands.of(*object)]) {
            object->asleep = true;
            object->velocity = {};
        }
    }
}

} // namespace orrery::physics
