// Highway compiles this file once for each instruction set, and picks one when it first runs.
#include "pair_search.hpp"

#include "vector_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "broadphase/pair_search.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::physics::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// A bit for each lane of `node` that overlaps `bounds`.
HWY_INLINE std::uint32_t overlaps(const WideNode& node, const Bounds& bounds) {
    const hn::CappedTag<float, node_width> tag;
    std::uint32_t bits = 0;
    for (std::size_t lane = 0; lane < node_width; lane += hn::Lanes(tag)) {
        const auto meets = [&](std::size_t axis, float low, float high) HWY_ATTR {
            return hn::And(hn::Load(tag, &node.sides[axis][lane]) <= hn::Set(tag, high),
                           hn::Load(tag, &node.sides[axis + 3][lane]) >= hn::Set(tag, low));
        };
        const auto all = hn::And(
            hn::And(meets(0, bounds.low.x, bounds.high.x), meets(1, bounds.low.y, bounds.high.y)),
            meets(2, bounds.low.z, bounds.high.z));
        std::array<std::uint8_t, 8> bytes{};
        hn::StoreMaskBits(tag, all, bytes.data());
        bits |= std::uint32_t{bytes[0]} << lane;
    }
    return bits;
}

HWY_INLINE std::uint32_t take_lowest(std::uint32_t& bits) {
    const auto lowest = static_cast<std::uint32_t>(std::countr_zero(bits));
    bits &= bits - 1;
    return lowest;
}

/// Takes all eight objects of one leaf down each tree together.
class LeafSearch {
public:
    LeafSearch(const MovingTree& moving, std::uint32_t leaf, Pairs& pairs)
        : levels_(moving.levels()), leaf_(leaf), own_(levels_[0][leaf]),
          around_(levels_[1][leaf / node_width].at(leaf % node_width)), pairs_(pairs) {}

    /// Looks only at this leaf and later ones, so that each pair is found once.
    void search_moving(std::size_t level, std::uint32_t node) {
        std::uint32_t lanes = overlaps(levels_[level][node], around_);
        const std::uint32_t ancestor = leaf_ >> (3 * (level - 1));
        if (ancestor / node_width == node) {
            lanes &= ~0U << (ancestor % node_width);
        }
        while (lanes != 0) {
            const std::uint32_t child = node * node_width + take_lowest(lanes);
            if (level == 1) {
                compare(child);
            } else {
                search_moving(level - 1, child);
            }
        }
    }

    void search_resting(const BoundsTree& tree, std::uint32_t index) {
        const BoundsTree::Node& node = tree.node(index);
        std::uint32_t lanes = overlaps(own_, node.bounds);
        if (lanes != 0 && !node.is_leaf()) {
            search_resting(tree, node.children[0]);
            search_resting(tree, node.children[1]);
            return;
        }
        while (lanes != 0) {
            pairs_.resting.push_back({leaf_ * node_width + take_lowest(lanes), node.item});
        }
    }

private:
    /// All 64 answers are gathered first, since a branch on each would be mispredicted.
    void compare(std::uint32_t other_leaf) {
        const WideNode& other = levels_[0][other_leaf];
        std::uint64_t found = 0;
        for (std::uint32_t lane = 0; lane < node_width; ++lane) {
            found |= std::uint64_t{overlaps(other, own_.at(lane))} << (lane * node_width);
        }
        if (other_leaf == leaf_) {
            constexpr std::uint64_t above_the_diagonal = 0x0080C0E0F0F8FCFE;
            found &= above_the_diagonal;
        }
        for (; found != 0; found &= found - 1) {
            const auto bit = static_cast<std::uint32_t>(std::countr_zero(found));
            pairs_.moving.push_back({leaf_ * node_width + bit / node_width,
                                     other_leaf * node_width + bit % node_width});
        }
        ++pairs_.leaves_compared;
    }

    std::span<const std::vector<WideNode>> levels_;
    std::uint32_t leaf_;
    const WideNode& own_;
    Bounds around_;
    Pairs& pairs_;
};

void search_leaf(const MovingTree& moving, const BoundsTree& resting, std::uint32_t leaf,
                 Pairs& pairs) {
    LeafSearch search(moving, leaf, pairs);
    search.search_moving(moving.levels().size() - 1, 0);
    if (resting.root() != BoundsTree::none) {
        search.search_resting(resting, resting.root());
    }
}

} // namespace
} // namespace orrery::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace orrery::physics {

HWY_EXPORT(search_leaf);

void search_pairs(const MovingTree& moving, const BoundsTree& resting, std::uint32_t leaf,
                  Pairs& pairs) {
    HWY_DYNAMIC_DISPATCH(search_leaf)(moving, resting, leaf, pairs);
}

} // namespace orrery::physics
#endif
