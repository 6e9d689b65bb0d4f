// The tables through which a game steers the subsystem "streaming". docs/guides/streaming.md says
// what they do. They are no standard tables: a scene that names one loads the subsystem.
#pragma once

#include <orrery/reflect.hpp>

#include <cstdint>

namespace orrery {

/// Chunks appear around its entity, and folds open.
struct Observer {
    float reach = 128; ///< A chunk appears when any of it is this near, seen from above.
    float margin = 16; ///< It stays until it is this much farther from every observer.

    /// The seconds of travel, by the `velocity` of its root entity, for which chunks are prepared.
    float look_ahead = 4;
};
ORRERY_REFLECT(Observer, "observer", ORR_TABLE_COMPONENT, 0, (reach, .min = 1, .max = 1e6),
               (margin, .min = 0, .max = 1e6), (look_ahead, .min = 0, .max = 60));

/// What each chunk's ground is made of. In a recipe, `{x}`, `{z}`, `{size}` and `{seed}` stand for
/// the chunk's numbers, its size and the world's seed.
struct StreamingSettings {
    ResourceName ground; ///< A recipe of a height field in metres. With none, there is no ground.

    /// A recipe of its model, around the chunk's centre. With none, the height field is drawn.
    ResourceName ground_model;

    /// A scene file at the centre of each ground. Its first entity becomes the ground, which gives
    /// that a shader, say.
    ResourceName ground_scene;

    Color ground_color;
    float ground_friction = 0.8F;
    float chunk_size = 64; ///< It cannot change while chunks are in the world.
};
ORRERY_REFLECT(StreamingSettings, "streaming", ORR_TABLE_SINGLETON, 0, ground, ground_model,
               ground_scene, (ground_color, .min = 0), (ground_friction, .min = 0),
               (chunk_size, .min = 1, .max = 8192));

enum class ScatterSite : std::uint32_t { anywhere, lowest, highest };
ORRERY_ENUM(ScatterSite, anywhere, lowest, highest);

/// A rule that puts copies of a scene file on the ground of every chunk.
struct Scatter {
    /// Its entities lose their names. Its first entity is moved, and so is each that has a
    /// `transform` or children.
    ResourceName file;

    float count = 1; ///< The places that are tried in a chunk. A fraction is a chance.
    ScatterSite site = ScatterSite::anywhere; ///< Or the chunk's lowest or highest point.

    /// Bounds the ground that it takes.
    float min_height = -1e6F;
    float max_height = 1e6F;
    float steepest_slope = pi / 2;

    float min_scale = 1;
    float max_scale = 1;
    float lift = 0; ///< Above the ground.

    /// The radius, times its scale, that it keeps clear of the chunk's other props that have one.
    /// Earlier rules go first.
    float room = 0;

    float patch_size = 0; ///< Above zero, it grows in patches of about this width.
    float cover = 0.5F;   ///< The patches take more ground as this goes from 0 to 1.

    bool keep = true; ///< Whether changes to the copies are kept.
    Padding<3> padding;
};
ORRERY_REFLECT(Scatter, "scatter", ORR_TABLE_COMPONENT, 0, file, (count, .min = 0, .max = 10000),
               site, min_height, max_height, (steepest_slope, .min = 0, .max = 1.571),
               (min_scale, .above = 0), (max_scale, .above = 0), lift, (room, .min = 0),
               (patch_size, .min = 0), (cover, .min = 0, .max = 1), keep, padding);

/// Puts a scene file in one chunk, with its origin at the chunk's centre.
struct ChunkScene {
    ResourceName file;   ///< Its entities keep their names.
    std::int32_t x = 0;  ///< The chunk's number along X.
    std::int32_t z = 0;  ///< Likewise along Z.
    bool ground = false; ///< Whether the chunk has the usual ground too.
    bool props = false;  ///< Whether it has the usual props on that.
    Padding<6> padding;
};
ORRERY_REFLECT(ChunkScene, "chunk_scene", ORR_TABLE_COMPONENT, 0, file, x, z, ground, props,
               padding);

/// Its entity goes and returns with a chunk. Game code may attach one with the defaults.
struct ChunkMember {
    /// The chunk that made it. An entity that has no transform belongs there.
    std::int32_t x = 0;
    std::int32_t z = 0;

    std::uint64_t key = 0;    ///< The same each time that chunk makes it; zero if none does.
    std::uint64_t digest = 0; ///< Of its components as they were made.
    bool keep = true;         ///< If not, it is forgotten when it goes.
    Padding<7> padding;
};
ORRERY_REFLECT(ChunkMember, "chunk_member", ORR_TABLE_COMPONENT, 0, x, z, key, digest, keep,
               padding);

/// Stands for `count` parts, which exist only while an observer is near.
struct Fold {
    ResourceName file;       ///< A scene file of one part. With none, game code makes the parts.
    std::uint64_t seed = 0;  ///< With the world's seed and its position, it places the parts.
    std::uint32_t count = 0; ///< While it is unfolded, this follows the parts that are left.
    float distance = 30;     ///< It opens when an observer is this near.
    float margin = 5;        ///< It closes when all are this much farther.
    Vec3 spread{1, 0, 1};    ///< Half the size of the box in which the parts appear.
};
ORRERY_REFLECT(Fold, "fold", ORR_TABLE_COMPONENT, 0, file, seed, (count, .max = 100000),
               (distance, .min = 0), (margin, .min = 0), (spread, .min = 0));

/// On a fold whose parts exist.
struct Unfolded {};
ORRERY_REFLECT(Unfolded, "unfolded", ORR_TABLE_COMPONENT, ORR_TABLE_WORKING);

/// Its entity is despawned when `whole` folds. To take a part, despawn it or detach this.
struct FoldPart {
    Entity whole;
    bool counts = true; ///< Of the entities of one part, only the first does.
    Padding<3> padding;
};
ORRERY_REFLECT(FoldPart, "fold_part", ORR_TABLE_COMPONENT, 0, whole, counts, padding);

/// A fold has opened or closed.
struct FoldEvent {
    Entity whole;          ///< The fold.
    bool unfolded = false; ///< Whether it opened.
    Padding<3> padding;
};
ORRERY_REFLECT(FoldEvent, "fold_event", ORR_TABLE_EVENT, 0, whole, unfolded, padding);

} // namespace orrery
