#include "poser.hpp"

#include "ik.hpp"
#include "layers.hpp"
#include "root_motion.hpp"

#include <algorithm>

namespace orrery::animation {
namespace {

/// Of the matrices and morph weights that one call gives.
constexpr std::size_t most_pose_mebibytes = 512;

void check_room(std::size_t nodes, std::size_t weights) {
    if (nodes * sizeof(Matrix) + weights * sizeof(float) > most_pose_mebibytes << 20U) {
        throw Error("the poses of " + std::to_string(nodes) + " nodes and " +
                    std::to_string(weights) + " morph weights take more than " +
                    std::to_string(most_pose_mebibytes) + " MiB; animate fewer entities");
    }
}

/// A target's point in the frame of the entity's model. Nothing if the target is dead, or the
/// entity is scaled to nothing.
template <class Target>
std::optional<DVec3> goal_of(World world, Entity entity, const Target& target) {
    if (target.weight <= 0 || (target.target && !world.alive(target.target))) {
        return std::nullopt;
    }
    const Transform frame = target.target ? world.world_transform(target.target) : Transform{};
    const Transform own = world.world_transform(entity);
    const DVec3 offset =
        inverse(own.rotation) * (compose(frame, {target.position}).position - own.position);
    const DVec3 goal{offset.x / own.scale.x, offset.y / own.scale.y, offset.z / own.scale.z};
    return length(goal) < 1e100 ? std::optional(goal) : std::nullopt;
}

} // namespace

Rig* Poser::rig_of(Entity entity) const {
    const Model* model = tables_->models.find(entity);
    Rig* rig = nullptr;
    if (model != nullptr && model->file) {
        for_entity(tables_->world, entity, [&] { rig = &rigs_->of(model->file); });
    }
    return rig != nullptr && rig->model().node_count != 0 ? rig : nullptr;
}

void Poser::pose_entities(std::span<const orr_entity> entities, float lag, orr_pose* poses) {
    batch_.clear();
    std::size_t nodes = 0;
    std::size_t weights = 0;
    for (const orr_entity entity : entities) {
        const bool animated = tables_->animators.at(entity.slot) != nullptr;
        if (const Rig* rig = batch_.emplace_back(animated ? rig_of(from_abi(entity)) : nullptr)) {
            nodes += rig->model().node_count;
            weights += rig->weight_starts().back();
        }
    }
    check_room(nodes, weights);
    store_.to_model.resize(std::max(nodes, store_.to_model.size()));
    store_.weights.resize(weights);

    const bool has_extras = tables_->layers.size() != 0 || tables_->root_motions.size() != 0 ||
                            tables_->limbs.size() != 0 || tables_->looks.size() != 0;
    Matrix* next_matrix = store_.to_model.data();
    float* next_weight = store_.weights.data();
    for (std::size_t i = 0; i < entities.size(); ++i) {
        Rig* rig = batch_[i];
        poses[i] = {};
        if (rig != nullptr) {
            pose(from_abi(entities[i]), *rig, lag, has_extras, next_matrix);
            poses[i] = {next_matrix->data(), next_weight, rig->weight_starts().data(),
                        rig->model().node_count, rig->weight_starts().back()};
            next_matrix += rig->model().node_count;
            next_weight = std::ranges::copy(sum_.weights, next_weight).out;
        }
    }
}

orr_pose Poser::pose_model(const orr_model& model, std::uint32_t clip, float seconds) {
    if (clip >= model.clip_count) {
        throw Error("the model has no clip " + std::to_string(clip) + "; it has " +
                    std::to_string(model.clip_count) + ", numbered from 0");
    }
    if (model.node_count == 0) {
        return {};
    }

    Rig rig(model, tables_->world);
    sample_clip(rig, clip, seconds, sum_);
    store_.to_model.resize(model.node_count);
    place_nodes(rig, store_.to_model.data());
    store_.weights = sum_.weights;
    store_.weight_starts.assign(rig.weight_starts().begin(), rig.weight_starts().end());
    return {store_.to_model.front().data(), store_.weights.data(), store_.weight_starts.data(),
            model.node_count, store_.weight_starts.back()};
}

std::span<const Matrix> Poser::pose_nodes(Entity entity, Rig& rig, float lag) {
    nodes_.resize(rig.model().node_count);
    pose(entity, rig, lag, tables_->animators.at(entity.slot) != nullptr, nodes_.data());
    return nodes_;
}

void Poser::pose(Entity entity, Rig& rig, float lag, bool has_extras, Matrix* to_model) {
    blend_tracks(entity.slot, rig, lag);
    if (has_extras) {
        for (const AnimationLayer& layer : tables_->layers.read(entity.slot)) {
            apply_layer(rig, layer, lag, sum_);
        }
    }
    place_nodes(rig, to_model);
    if (has_extras) {
        adjust(entity, rig, to_model);
    }
}

void Poser::blend_tracks(std::uint32_t slot, Rig& rig, float lag) {
    summed_weight_ = 0;
    const Playback* playback = tables_->playbacks.at(slot);
    if (playback != nullptr && playback->tracks.count != 0) {
        // The oldest comes first, so that a new track does not change how the others combine.
        for (std::uint32_t i = playback->tracks.count; i-- > 0;) {
            add_track(rig, *tables_->playbacks.rows().at(playback->tracks.first + i), lag);
        }
    } else if (const Animator* animator = tables_->animators.at(slot)) {
        add_track(rig, first_track(*animator), lag);
    }
    if (summed_weight_ == 0) {
        sample_clip(rig, ORR_MODEL_NONE, 0, sum_);
    }
}

void Poser::add_track(Rig& rig, const PlaybackTrack& track, float lag) {
    const double phase = phase_before(track.phase, track.step, lag, track.loop);
    const float weight = track.weight + (track.weight_before - track.weight) * lag;
    const float share = track.share + (track.share_before - track.share) * lag;
    for (const auto& [name, part] : {std::pair(track.clip, 1 - share), {track.other_clip, share}}) {
        if (weight * part > 0) {
            const std::uint32_t clip = rig.find_clip(name);
            add_clip(rig, clip, rig.seconds_at(clip, phase), weight * part);
        }
    }
}

/// Keeps a weighted mean, so a clip that is alone is left as it was sampled.
void Poser::add_clip(Rig& rig, std::uint32_t clip, float seconds, float weight) {
    if (summed_weight_ == 0) {
        sample_clip(rig, clip, seconds, sum_);
        summed_weight_ = weight;
        return;
    }

    sample_clip(rig, clip, seconds, sampled_);
    summed_weight_ += weight;
    const float take = weight / summed_weight_;
    kernels_.blend(sum_.blocks, 1 - take, sampled_.blocks.data(), take);
    for (std::size_t i = 0; i < sum_.weights.size(); ++i) {
        sum_.weights[i] = mix(sum_.weights[i], sampled_.weights[i], take);
    }
}

void Poser::sample_clip(Rig& rig, std::uint32_t clip, float seconds, LocalPose& pose) {
    const PreparedClip& prepared = rig.prepared(clip);
    cursors_.resize(prepared.timelines.size());
    for (std::size_t i = 1; i < cursors_.size(); ++i) {
        cursors_[i] = find_keys(prepared.timelines[i], seconds);
    }
    pose.blocks.resize(prepared.blocks.size());
    kernels_.sample(prepared, cursors_.data(), pose.blocks.data());

    pose.weights = rig.rest_weights();
    for (const orr_channel* channel : prepared.other_channels) {
        if (channel->path == ORR_PATH_WEIGHTS) {
            sample(*channel, seconds, pose.weights.data() + rig.weight_starts()[channel->node]);
        } else {
            std::array<float, 4> values{};
            sample(*channel, seconds, values.data());
            pose.set(channel->node, channel->path, values);
        }
    }
}

void Poser::place_nodes(const Rig& rig, Matrix* to_model) {
    to_parent_.resize(sum_.blocks.size());
    kernels_.make_matrices(sum_.blocks, to_parent_.data());
    kernels_.chain(rig.links(), to_parent_.data(), to_model);
}

/// Looks come before limbs, so that a hand stays on its target when the spine turns.
void Poser::adjust(Entity entity, Rig& rig, Matrix* to_model) const {
    if (const RootMotion* root = tables_->root_motions.at(entity.slot)) {
        if (const std::uint32_t joint = rig.find_joint(root->joint); joint != ORR_MODEL_NONE) {
            remove_travel(rig, joint, root->turn, to_model);
        }
    }
    for (const LookTarget& target : tables_->looks.read(entity.slot)) {
        const std::uint32_t joint = rig.find_joint(target.joint);
        const std::optional goal = goal_of(tables_->world, entity, target);
        if (goal && joint != ORR_MODEL_NONE) {
            look(rig, joint, target, *goal, to_model);
        }
    }
    for (const LimbTarget& limb : tables_->limbs.read(entity.slot)) {
        const std::uint32_t joint = rig.find_joint(limb.joint);
        const std::optional goal = goal_of(tables_->world, entity, limb);
        if (goal && ends_a_limb(rig, joint)) {
            reach(rig, joint, limb, *goal, to_model);
        }
    }
}

} // namespace orrery::animation
