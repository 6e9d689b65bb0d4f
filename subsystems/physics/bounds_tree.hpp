#pragma once

#include "bounds.hpp"

#include <array>
#include <cstdint>
#include <vector>

namespace orrery::physics {

/// A hierarchy of bounds that is kept shallow by surface area as leaves come and go. Its shape
/// depends on its history, so the order in which `query` reports must never reach a result.
class BoundsTree {
public:
    static constexpr std::uint32_t none = UINT32_MAX;

    /// Returns the new leaf, which keeps its number until it is removed.
    std::uint32_t insert(const Bounds& bounds, std::uint32_t item);
    void remove(std::uint32_t leaf);

    /// Appends the items whose bounds overlap `bounds`. `pending` is scratch space. Any thread.
    void query(const Bounds& bounds, std::vector<std::uint32_t>& items,
               std::vector<std::uint32_t>& pending) const;

private:
    struct alignas(64) Node {
        Bounds bounds;
        std::array<std::uint32_t, 2> children{none, none};
        std::uint32_t parent = none;
        std::uint32_t item = none;

        [[nodiscard]] bool is_leaf() const { return children[0] == none; }
    };

    std::uint32_t allocate(const Node& node);
    [[nodiscard]] std::uint32_t choose_sibling(const Bounds& bounds) const;
    void replace_child(std::uint32_t parent, std::uint32_t child, std::uint32_t replacement);
    void refit_from(std::uint32_t index);
    void rotate(std::uint32_t index);

    std::vector<Node> nodes_;
    std::vector<std::uint32_t> free_nodes_;
    std::uint32_t root_ = none;
};

} // namespace orrery::physics
