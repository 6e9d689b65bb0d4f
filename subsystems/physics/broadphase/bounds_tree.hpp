#pragma once

#include "shapes/bounds.hpp"

#include <array>
#include <cstdint>
#include <vector>

namespace orrery::physics {

/// A hierarchy of bounds that is kept shallow by surface area as leaves come and go. Its shape
/// depends on its history, so the order in which it reports must never reach a result.
class BoundsTree {
public:
    static constexpr std::uint32_t none = UINT32_MAX;

    struct Node {
        Bounds bounds;
        std::array<std::uint32_t, 2> children{none, none};
        std::uint32_t parent = none;
        std::uint32_t item = none;

        [[nodiscard]] bool is_leaf() const { return children[0] == none; }
    };

    /// Returns the new leaf, which keeps its number until it is removed.
    std::uint32_t insert(const Bounds& bounds, std::uint32_t item);
    void remove(std::uint32_t leaf);

    [[nodiscard]] const Node& node(std::uint32_t index) const { return nodes_[index]; }
    [[nodiscard]] std::uint32_t root() const { return root_; }

    /// Visits the items whose bounds, and all that lie above them, pass `test`. Any thread.
    template <class Test, class Visit> void each(const Test& test, const Visit& visit) const {
        if (root_ != none) {
            descend(root_, test, visit);
        }
    }

private:
    template <class Test, class Visit>
    void descend(std::uint32_t index, const Test& test, const Visit& visit) const {
        for (; test(nodes_[index].bounds); index = nodes_[index].children[1]) {
            if (nodes_[index].is_leaf()) {
                visit(nodes_[index].item);
                return;
            }
            descend(nodes_[index].children[0], test, visit);
        }
    }

    std::uint32_t allocate(const Node& node);
    [[nodiscard]] std::uint32_t choose_sibling(const Bounds& bounds, std::uint32_t item) const;
    void replace_child(std::uint32_t parent, std::uint32_t child, std::uint32_t replacement);
    void refit_from(std::uint32_t index);
    void rotate(std::uint32_t index);

    std::vector<Node> nodes_;
    std::vector<std::uint32_t> free_nodes_;
    std::uint32_t root_ = none;
};

} // namespace orrery::physics
