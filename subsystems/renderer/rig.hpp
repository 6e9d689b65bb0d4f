// What moves in a model, and how a pose of its nodes becomes the numbers that the shader reads.
#pragma once

#include "scene.hpp"

#include <orrery/abi/model.h>

#include <cstdint>
#include <span>
#include <vector>

namespace orrery::renderer {

/// A palette holds three rows for each bone, and then the morph weights, four to a row. A bone is a
/// joint of a skin, or the node of a mesh that has no skin.
class Rig {
public:
    Rig() = default;
    explicit Rig(const orr_model& model);

    [[nodiscard]] std::size_t node_count() const { return node_count_; }
    [[nodiscard]] std::size_t weight_count() const { return weight_count_; }

    /// The row of a placement's first bone, and the row of the model's first weight.
    [[nodiscard]] std::uint32_t bone_row(std::size_t placement) const {
        return 3 * first_bones_[placement];
    }
    [[nodiscard]] std::uint32_t weight_row() const {
        return static_cast<std::uint32_t>(3 * bones_.size());
    }

    /// The palette of the model as its file has it.
    [[nodiscard]] std::span<const glm::vec4> rest() const { return rest_; }

    /// Holds the model in any pose that its clips can give, short of an extreme additive layer.
    [[nodiscard]] const Box& reach() const { return reach_; }

    /// Appends the palette of a pose to `rows`, and returns a box around the posed model.
    /// `to_model` has a matrix for each node, and `weights` has those of all nodes in turn.
    Box pose(std::span<const float> to_model, std::span<const float> weights,
             std::vector<glm::vec4>& rows) const;

private:
    struct Bone {
        std::uint32_t node;
        glm::mat4 inverse_bind;
    };

    /// The vertices of one placement that one bone moves, before it does so.
    struct Piece {
        std::uint32_t bone;
        Box box;
    };

    struct Mesh {
        std::vector<Piece> pieces;
        std::vector<Box> shifts; ///< Around what each morph target adds to a vertex.
        std::uint32_t first_weight;
    };

    void add_bones(const orr_model& model);
    void add_mesh(const orr_model& model, std::size_t placement);
    [[nodiscard]] Box find_reach(const orr_model& model) const;

    std::size_t node_count_ = 0;
    std::size_t weight_count_ = 0;
    std::vector<Bone> bones_;
    std::vector<std::uint32_t> first_bones_;
    std::vector<Mesh> meshes_;
    std::vector<glm::vec4> rest_;
    Box reach_;
};

/// The matrix whose three rows start at `rows`.
inline glm::mat4 from_rows(const glm::vec4* rows) {
    return glm::transpose(glm::mat4(rows[0], rows[1], rows[2], {0, 0, 0, 1}));
}

} // namespace orrery::renderer
