/// Poses of animated models. A pose is a pure function of the world's rows and of the model, and is
/// worked out when it is asked for. Asking changes nothing.
///
/// Every function serves any phase and the time between ticks, under the provider's declarations.
/// It blocks until the models that it needs are loaded.
#ifndef ORRERY_ABI_ANIMATION_H
#define ORRERY_ABI_ANIMATION_H

#include <orrery/abi/components.h>
#include <orrery/abi/model.h>

ORR_BEGIN_C

#define ORR_ANIMATION_ID "orrery.animation/1"

/// Where the nodes of one model are. All zeros if nothing animates it: draw it as the file has it.
/// The arrays belong to the provider, and live until the next call of `pose_entities` or
/// `pose_model`, and no longer than the running system.
typedef struct orr_pose {
    /// Sixteen for each node, in the model's order: a column-major matrix, in place of
    /// `orr_node.to_model`.
    const float* to_model;

    /// The weights of the morph targets of node `i` are `weights[weight_starts[i]]` up to
    /// `weights[weight_starts[i + 1]]`. Those that no clip moves have the file's values.
    const float* weights;
    const uint32_t* weight_starts; ///< One for each node, and one more.

    uint32_t node_count;
    uint32_t weight_count;
} orr_pose;

typedef struct orr_animation {
    uint32_t struct_size;
    uint32_t padding;
    void* instance;

    /// Fills one of `poses` for each entity, as it was `lag` ticks ago (0 to 1). A frame passes
    /// `1 - orr_tick.fraction`, and a system of the tick passes 0. An entity that is dead, or lacks
    /// an `animator` or a model's file, gets zeros. One call for many entities is much the fastest.
    orr_status (*pose_entities)(const struct orr_animation* self, const orr_entity* entities,
                                uint32_t count, float lag, orr_pose* poses, orr_error* error);

    /// Finds the place in the world of the first node of that name in the entity's model, `lag`
    /// ticks ago in its animation and with the entity where it is now. An unknown name is an error
    /// that lists those there are.
    orr_status (*node_transform)(const struct orr_animation* self, orr_entity entity, orr_str node,
                                 float lag, orr_transform* transform, orr_error* error);

    /// Poses a model that no entity need show, `seconds` into its clip number `clip`. Before the
    /// clip's first key and after its last, that key holds.
    orr_status (*pose_model)(const struct orr_animation* self, const orr_model* model,
                             uint32_t clip, float seconds, orr_pose* pose, orr_error* error);
} orr_animation;

ORR_END_C
#endif
