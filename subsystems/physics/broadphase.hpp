#pragma once

#include "bounds_tree.hpp"
#include "slot_array.hpp"

#include <orrery/jobs.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace orrery::physics {

/// Keeps the pairs of colliders whose fat bounds overlap, where at least one is dynamic. Fat bounds
/// leave room to move, so a step costs only the colliders that outgrew theirs.
///
/// Fat bounds depend on history and are in no table. So a pair only says where to look: whoever
/// takes one must test the colliders' own bounds before it can affect a result.
class Broadphase {
public:
    /// Adds the collider or moves it. `travel` is how far it is expected to go in a tick.
    void place(std::uint32_t slot, const Bounds& bounds, Vec3 travel, bool dynamic);

    /// Passes over a slot that is not there.
    void remove(std::uint32_t slot);

    /// Brings the pairs up to date with the calls to `place`.
    void update_pairs(Jobs jobs);

    /// The slots that `slot` is paired with, in ascending order. Any thread.
    [[nodiscard]] std::span<const std::uint32_t> partners(std::uint32_t slot) const {
        return proxies_.at(slot).partners;
    }

    [[nodiscard]] const Bounds& fat_bounds(std::uint32_t slot) const {
        return proxies_.at(slot).fat_bounds;
    }

private:
    struct Proxy {
        Bounds fat_bounds;
        std::vector<std::uint32_t> partners;
        std::uint32_t leaf = BoundsTree::none;
        bool dynamic = false;
        bool moved = false; ///< It is listed in `moved_`.
    };

    BoundsTree& tree_of(const Proxy& proxy) { return proxy.dynamic ? dynamic_tree_ : other_tree_; }
    void find_partners(std::uint32_t slot, std::vector<std::uint32_t>& found,
                       std::vector<std::uint32_t>& scratch) const;
    void set_partners(std::uint32_t slot, std::span<const std::uint32_t> partners);

    SlotArray<Proxy> proxies_;
    BoundsTree dynamic_tree_;
    BoundsTree other_tree_;
    std::vector<std::uint32_t> moved_;
    std::vector<std::vector<std::uint32_t>> found_; ///< For each of `moved_`.
};

} // namespace orrery::physics
