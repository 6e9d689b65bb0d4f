// What animation derives from a model. None of it depends on the world, or on what was asked
// before.
#pragma once

#include "kernels.hpp"

#include <orrery/model.hpp>
#include <orrery/resources.hpp>
#include <orrery/world.hpp>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

namespace orrery::animation {

/// An index is ORR_MODEL_NONE where the model has no such clip or joint.
class Rig {
public:
    Rig(const orr_model& model, World world);

    [[nodiscard]] const orr_model& model() const { return *model_; }
    [[nodiscard]] World world() const { return world_; }

    /// Depth first.
    [[nodiscard]] std::span<const Link> links() const { return links_; }
    [[nodiscard]] std::span<const std::uint32_t> weight_starts() const { return weight_starts_; }
    [[nodiscard]] const std::vector<float>& rest_weights() const { return rest_weights_; }

    /// Whether `node` is `root` or lies below it.
    [[nodiscard]] bool is_within(std::uint32_t node, std::uint32_t root) const;

    /// Moves a node and all below it: see `move_rigidly`.
    void move_subtree(Matrix* to_model, std::uint32_t root, Quat turn, Vec3 shift = {}) const;

    /// A missing clip has no channels and takes no time.
    [[nodiscard]] std::span<const orr_channel> channels(std::uint32_t clip) const;
    [[nodiscard]] float duration(std::uint32_t clip) const {
        return clip < model_->clip_count ? model_->clips[clip].duration : 0;
    }
    [[nodiscard]] float seconds_at(std::uint32_t clip, double phase) const {
        return static_cast<float>(phase * duration(clip));
    }
    const PreparedClip& prepared(std::uint32_t clip);

    /// By name, else by number. No name is the first clip.
    std::uint32_t find_clip(Text name);
    std::uint32_t find_joint(Text name);

    /// The same, but an unknown name throws an error that lists those there are.
    std::uint32_t clip(Text name);
    std::uint32_t joint(Text name);
    [[nodiscard]] std::uint32_t joint(std::string_view name) const;

private:
    using Found = std::vector<std::pair<Text, std::uint32_t>>;

    void order_nodes();

    const orr_model* model_;
    World world_;
    std::vector<Link> links_;
    std::vector<orr_run> subtrees_; ///< By node: a run of the links.
    std::vector<std::uint32_t> weight_starts_;
    std::vector<float> rest_weights_;
    std::vector<std::unique_ptr<PreparedClip>> prepared_; ///< By clip; then the pose at rest.
    Found found_clips_;
    Found found_joints_;
};

/// Holds the models that are in use, each with its rig.
class Rigs {
public:
    Rigs(World world, Resources resources) : world_(world), resources_(resources) {}

    /// Blocks until the model is loaded. The rig lives until `clear` or `release_unused`.
    Rig& of(ResourceName file);

    /// Lets go of those that nobody has asked for since the last call.
    void release_unused();
    void clear() { held_.clear(); }

private:
    struct Held {
        Resource<orr_model> model;
        Rig rig;
        bool used = true;
    };

    World world_;
    Resources resources_;
    std::map<orr_blob, Held> held_;
};

/// The index of a name among `names`. If it is not there, the error calls it a `kind`, and lists
/// them.
std::size_t index_among(std::span<const Text> names, Text name, std::string_view kind, World world);

} // namespace orrery::animation
