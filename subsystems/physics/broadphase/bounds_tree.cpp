#include "bounds_tree.hpp"

#include <bit>

namespace orrery::physics {

std::uint32_t BoundsTree::insert(const Bounds& bounds, std::uint32_t item) {
    const std::uint32_t leaf = allocate({.bounds = bounds, .item = item});
    if (root_ == none) {
        root_ = leaf;
        return leaf;
    }

    const std::uint32_t sibling = choose_sibling(bounds, item);
    const std::uint32_t branch =
        allocate({.bounds = merge(bounds, nodes_[sibling].bounds), .children = {leaf, sibling}});
    replace_child(nodes_[sibling].parent, sibling, branch);
    nodes_[sibling].parent = branch;
    nodes_[leaf].parent = branch;
    rotate(branch);
    refit_from(nodes_[branch].parent);
    return leaf;
}

void BoundsTree::remove(std::uint32_t leaf) {
    free_nodes_.push_back(leaf);
    const std::uint32_t branch = nodes_[leaf].parent;
    if (branch == none) {
        root_ = none;
        return;
    }

    const auto [first, second] = nodes_[branch].children;
    replace_child(nodes_[branch].parent, branch, first == leaf ? second : first);
    refit_from(nodes_[branch].parent);
    free_nodes_.push_back(branch);
}

std::uint32_t BoundsTree::allocate(const Node& node) {
    if (free_nodes_.empty()) {
        nodes_.push_back(node);
        return static_cast<std::uint32_t>(nodes_.size() - 1);
    }
    const std::uint32_t index = free_nodes_.back();
    free_nodes_.pop_back();
    nodes_[index] = node;
    return index;
}

/// Descends while a child promises to add less area to the tree than a new branch here would.
/// The item's bits break ties, or leaves in one spot would make a list.
std::uint32_t BoundsTree::choose_sibling(const Bounds& bounds, std::uint32_t item) const {
    const auto least_added_area = [&](std::uint32_t index) {
        const Node& node = nodes_[index];
        const float merged = half_area(merge(node.bounds, bounds));
        return node.is_leaf() ? merged : merged - half_area(node.bounds) + half_area(bounds);
    };

    std::uint32_t index = root_;
    while (!nodes_[index].is_leaf()) {
        const Node& node = nodes_[index];
        const float first = least_added_area(node.children[0]);
        const float second = least_added_area(node.children[1]);
        if (half_area(node.bounds) < std::min(first, second)) {
            break;
        }
        if (first == second) {
            index = node.children[item & 1U];
            item = std::rotr(item, 1);
        } else {
            index = node.children[second < first ? 1 : 0];
        }
    }
    return index;
}

void BoundsTree::replace_child(std::uint32_t parent, std::uint32_t child,
                               std::uint32_t replacement) {
    nodes_[replacement].parent = parent;
    if (parent == none) {
        root_ = replacement;
    } else {
        auto& children = nodes_[parent].children;
        children[children[0] == child ? 0 : 1] = replacement;
    }
}

/// Stops at the first ancestor whose bounds stay as they were.
void BoundsTree::refit_from(std::uint32_t index) {
    for (; index != none; index = nodes_[index].parent) {
        rotate(index);
        Node& node = nodes_[index];
        const Bounds fitted =
            merge(nodes_[node.children[0]].bounds, nodes_[node.children[1]].bounds);
        if (fitted == node.bounds) {
            return;
        }
        node.bounds = fitted;
    }
}

/// Swaps a child with a grandchild on the other side, if that shrinks the branch between them.
/// Without it, leaves that arrive in order along a line would make a list.
void BoundsTree::rotate(std::uint32_t index) {
    struct Swap {
        float saving = 0;
        std::uint32_t child = none;
        std::uint32_t grandchild = none;
        Bounds shrunk;
    } best;

    for (std::size_t side = 0; side < 2; ++side) {
        const std::uint32_t child = nodes_[index].children[side];
        const Node& branch = nodes_[nodes_[index].children[1 - side]];
        for (std::size_t kept = 0; kept < 2 && !branch.is_leaf(); ++kept) {
            const Bounds shrunk = merge(nodes_[child].bounds, nodes_[branch.children[kept]].bounds);
            const float saving = half_area(branch.bounds) - half_area(shrunk);
            if (saving > best.saving) {
                best = {saving, child, branch.children[1 - kept], shrunk};
            }
        }
    }

    if (best.child != none) {
        const std::uint32_t branch = nodes_[best.grandchild].parent;
        replace_child(index, best.child, best.grandchild);
        replace_child(branch, best.grandchild, best.child);
        nodes_[branch].bounds = best.shrunk;
    }
}

} // namespace orrery::physics
