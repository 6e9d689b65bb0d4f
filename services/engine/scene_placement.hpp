// Moves a scene's entities to its placement, and each prefab's companions along with its root.
#pragma once

#include "scene/scene.hpp"

#include <orrery/components.hpp>
#include <orrery/world.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace orrery {

class ScenePlacement {
public:
    /// What is known of one entity. An offset is that of its row among the bytes of all rows.
    struct Node {
        std::optional<std::size_t> transform_offset;
        std::optional<std::size_t> parent_offset; ///< None if it has no parent.
        std::optional<std::uint32_t> parent;      ///< If that is one of the scene's.
    };

    struct Sources {
        /// Gives an entity a transform, and returns its offset.
        std::function<std::size_t(std::uint32_t entity)> add_transform;

        /// Reads a transform that an entity was once given.
        std::function<Transform(std::uint32_t entity, const Value& value)> read_transform;
    };

    ScenePlacement() = default;

    /// Throws if an entity's place depends on itself.
    ScenePlacement(const Scene& scene, std::vector<Node> nodes, bool is_placed,
                   const Sources& sources);

    void apply(std::byte* rows, World world, const Transform& placement) const;

private:
    struct Move {
        std::uint32_t entity = 0;
        std::optional<std::uint32_t> root; ///< What a companion goes with.
        Transform root_in_prefab;
    };

    [[nodiscard]] Transform world_transform(std::uint32_t entity, const std::byte* rows,
                                            World world) const;

    std::vector<Node> nodes_;
    std::vector<Move> moves_; ///< Each comes after those that it depends on.
};

} // namespace orrery
