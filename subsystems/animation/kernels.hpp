// The loops that work on several nodes at once. Each lane gets exactly the scalar result.
#pragma once

#include "matrix.hpp"
#include "prepared_clip.hpp"

#include <span>

namespace orrery::animation {

/// The upper three rows of the matrices of a block of nodes, column by column.
using MatrixBlock = std::array<Strip, 12>;

/// A node and its parent, which may be ORR_MODEL_NONE.
struct Link {
    std::uint32_t node = 0;
    std::uint32_t parent = 0;
};

struct Kernels {
    /// `cursors` has one for each of the clip's timelines.
    void (*sample)(const PreparedClip& clip, const KeyCursor* cursors, NodeBlock* blocks);

    /// `sum = sum * keep + more * take`, with each of `more`'s rotations on the nearer side.
    void (*blend)(std::span<NodeBlock> sum, float keep, const NodeBlock* more, float take);

    void (*make_matrices)(std::span<const NodeBlock> blocks, MatrixBlock* to_parent);

    /// Each link comes after its parent's.
    void (*chain)(std::span<const Link> links, const MatrixBlock* to_parent, Matrix* to_model);
};

/// Those for the best instruction set that this processor has.
Kernels kernels();

} // namespace orrery::animation
