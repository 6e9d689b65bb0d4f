#pragma once

#include "bounds_tree.hpp"
#include "moving_tree.hpp"
#include "world/objects.hpp"

#include <cstdint>
#include <span>

namespace orrery::physics {

/// Finds colliders by their bounds. Those that move are in one tree, and those that are static or
/// asleep in another, which costs nothing while they stay so. It finds exactly those whose own
/// bounds match, in an order that depends on history.
class Broadphase {
public:
    Broadphase(Objects& objects, Jobs jobs) : objects_(&objects), jobs_(jobs) {}

    /// Follows each `Objects::refresh`, whose result it takes.
    void follow(std::span<const std::uint32_t> displaced);

    /// Readies it for searches, after the last `follow`.
    void fit();

    MovingTree& moving() { return moving_; }
    [[nodiscard]] const MovingTree& moving() const { return moving_; }

    /// Its items are slots.
    [[nodiscard]] const BoundsTree& resting() const { return resting_; }

    /// Visits the objects that were at rest when the step began and whose bounds pass `test`, which
    /// must also pass any bounds around those. Any thread.
    template <class Test, class Visit>
    void each_resting(const Test& test, const Visit& visit) const {
        resting_.each(test, [&](std::uint32_t slot) { visit(objects_->at(slot)); });
    }

    template <class Test, class Visit> void each(const Test& test, const Visit& visit) const {
        each_resting(test, visit);
        moving_.each(test, visit);
    }

private:
    static constexpr std::uint32_t none = BoundsTree::none;

    struct Proxy {
        std::uint32_t place = none; ///< In the moving tree.
        std::uint32_t leaf = none;  ///< Of the resting tree.
    };

    void place(std::uint32_t slot);

    Objects* objects_;
    Jobs jobs_;
    SlotArray<Proxy> proxies_;
    MovingTree moving_;
    BoundsTree resting_;
};

} // namespace orrery::physics
