// Works out poses from rows. Its members are only scratch: nothing is carried from pose to pose.
#pragma once

#include "tables.hpp"

#include <orrery/abi/animation.h>

namespace orrery::animation {

/// The memory behind some poses.
struct PoseStore {
    std::vector<Matrix> to_model;
    std::vector<float> weights;
    std::vector<std::uint32_t> weight_starts;
};

/// A name that the model lacks is passed over here, so that a paused world can be drawn in the
/// middle of an edit. The next tick reports it.
class Poser {
public:
    Poser(const Tables& tables, Rigs& rigs) : tables_(&tables), rigs_(&rigs) {}

    /// Null if the entity is dead, or its model has no file.
    [[nodiscard]] Rig* rig_of(Entity entity) const;

    void pose_entities(std::span<const orr_entity> entities, float lag, orr_pose* poses);
    orr_pose pose_model(const orr_model& model, std::uint32_t clip, float seconds);

    /// The matrices of an entity's nodes, which are at rest if it has no animator. They live until
    /// the next call, and leave the poses above alone.
    std::span<const Matrix> pose_nodes(Entity entity, Rig& rig, float lag);

private:
    /// Leaves the morph weights in `sum_`.
    void pose(Entity entity, Rig& rig, float lag, bool has_extras, Matrix* to_model);
    void blend_tracks(std::uint32_t slot, Rig& rig, float lag);
    void add_track(Rig& rig, const PlaybackTrack& track, float lag);
    void add_clip(Rig& rig, std::uint32_t clip, float seconds, float weight);
    void sample_clip(Rig& rig, std::uint32_t clip, float seconds, LocalPose& pose);
    void place_nodes(const Rig& rig, Matrix* to_model);
    void adjust(Entity entity, Rig& rig, Matrix* to_model) const;

    const Tables* tables_;
    Rigs* rigs_;
    Kernels kernels_ = kernels();

    LocalPose sum_;
    float summed_weight_ = 0;
    LocalPose sampled_;
    std::vector<KeyCursor> cursors_;
    std::vector<MatrixBlock> to_parent_;

    std::vector<Rig*> batch_;
    PoseStore store_;
    std::vector<Matrix> nodes_;
};

/// A matrix taken apart.
inline Transform transform_of(MatrixView matrix) {
    return {widen(origin_of(matrix)), rotation_of(matrix), scale_of(matrix)};
}

} // namespace orrery::animation
