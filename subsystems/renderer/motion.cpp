#include "motion.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace orrery::renderer {
namespace {

/// Takes the shorter way round.
Quat blend(Quat a, Quat b, float share) {
    const float keep = 1 - share;
    const float take = std::copysign(share, a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w);
    return normalize(Quat{a.x * keep + b.x * take, a.y * keep + b.y * take, a.z * keep + b.z * take,
                          a.w * keep + b.w * take});
}

Transform blend(const Transform& a, const Transform& b, float share) {
    return {.position = a.position + (b.position - a.position) * double{share},
            .rotation = blend(a.rotation, b.rotation, share),
            .scale = a.scale + (b.scale - a.scale) * share};
}

template <class T> std::span<T> within(std::vector<T>& all, orr_run slots) {
    const auto rest = std::span(all).subspan(std::min<std::size_t>(slots.first, all.size()));
    return rest.first(std::min<std::size_t>(slots.count, rest.size()));
}

} // namespace

Motion::Motion(World world, Jobs jobs)
    : placed_(world, jobs), transforms_(world), parents_(world) {}

void Motion::declare(Access& access) const {
    placed_.declare(access);
}

void Motion::observe(const Tick& tick) {
    before_.resize(latest_.size());
    for (const orr_run slots : changed_) {
        std::ranges::copy(within(latest_, slots), within(before_, slots).begin());
    }
    jumped_ = tick.arrival == ORR_ARRIVAL_JUMP;

    changed_.clear();
    const auto note = [this](orr_run slots) { refresh(changed_.emplace_back(slots)); };
    transforms_.changed_since(cursor_, note);
    parents_.changed_since(cursor_, note);
    cursor_ = transforms_.world().change_cursor();
}

void Motion::refresh(orr_run slots) {
    std::ranges::fill(within(latest_, slots), Pose{});
    placed_.within(slots).each([this](const Transform& transform, Entity entity) {
        latest_.resize(std::max<std::size_t>(latest_.size(), entity.slot + 1));
        latest_[entity.slot] = {entity, {}, transform};
    });
    parents_.each(
        [this](std::uint32_t slot, const Parent& parent) {
            if (slot < latest_.size()) {
                latest_[slot].parent = parent.entity;
            }
        },
        slots);
}

Transform Motion::world_transform(Entity entity, float lag) {
    lineage_.clear();
    while (entity) {
        const Entity parent = parent_of(entity);
        lineage_.push_back(local_transform(entity, parent, transforms_.at(entity.slot), lag));
        entity = parent;
    }

    Transform world = lineage_.back();
    for (auto child = lineage_.rbegin() + 1; child != lineage_.rend(); ++child) {
        world = compose(world, *child);
    }
    return world;
}

Entity Motion::parent_of(Entity entity) const {
    const Parent* parent = parents_.at(entity.slot);
    return parent != nullptr ? parent->entity : Entity{};
}

Transform Motion::local_transform(Entity entity, Entity parent, const Transform* now,
                                  float lag) const {
    if (now == nullptr) {
        return {};
    }
    if (lag > 0 && !jumped_ && entity.slot < before_.size()) {
        const Pose& before = before_[entity.slot];
        if (before.entity == entity && before.parent == parent) {
            return blend(*now, before.transform, lag);
        }
    }
    return *now;
}

} // namespace orrery::renderer
