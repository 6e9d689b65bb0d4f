// Asks for poses. A plugin lists `orr_animation` in its `Needs` or `CanUse`.
#pragma once

#include <orrery/abi/animation.h>
#include <orrery/components.hpp>
#include <orrery/interface.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

ORRERY_INTERFACE(orr_animation, ORR_ANIMATION_ID);

namespace orrery {

/// Where the nodes of one model are. It lives until the next poses are asked for.
struct ModelPose : orr_pose {
    /// False if nothing animates the entity.
    explicit operator bool() const { return node_count != 0; }

    /// Column-major, from the node's frame to the model's.
    [[nodiscard]] std::span<const float, 16> matrix(std::uint32_t node) const {
        return std::span<const float, 16>(to_model + std::size_t{16} * node, 16);
    }

    /// In the model's frame.
    [[nodiscard]] Vec3 position(std::uint32_t node) const {
        return {matrix(node)[12], matrix(node)[13], matrix(node)[14]};
    }

    /// One for each morph target of the node's mesh.
    [[nodiscard]] std::span<const float> morph_weights(std::uint32_t node) const {
        return {weights + weight_starts[node], weights + weight_starts[node + 1]};
    }
};

class Animation {
public:
    explicit Animation(const orr_animation& animation) : animation_(&animation) {}

    /// Fills one of `poses` for each entity, as it was `lag` ticks ago (0 to 1).
    void pose(std::span<const Entity> entities, std::span<ModelPose> poses, float lag = 0) const {
        if (entities.size() != poses.size()) {
            throw Error("posing needs one pose for each entity");
        }
        call(*animation_, &orr_animation::pose_entities,
             reinterpret_cast<const orr_entity*>(entities.data()),
             static_cast<std::uint32_t>(entities.size()), lag,
             static_cast<orr_pose*>(poses.data()));
    }

    [[nodiscard]] ModelPose pose(Entity entity, float lag = 0) const {
        ModelPose result{};
        pose(std::span(&entity, 1), std::span(&result, 1), lag);
        return result;
    }

    /// A model `seconds` into one of its clips, with no entity.
    [[nodiscard]] ModelPose pose(const orr_model& model, std::uint32_t clip, float seconds) const {
        ModelPose result{};
        call(*animation_, &orr_animation::pose_model, &model, clip, seconds,
             static_cast<orr_pose*>(&result));
        return result;
    }

    /// The place in the world of one node of the entity's model.
    [[nodiscard]] Transform node_transform(Entity entity, std::string_view node,
                                           float lag = 0) const {
        orr_transform transform{};
        call(*animation_, &orr_animation::node_transform, to_abi(entity), to_abi(node), lag,
             &transform);
        return std::bit_cast<Transform>(transform);
    }

private:
    const orr_animation* animation_;
};

} // namespace orrery
