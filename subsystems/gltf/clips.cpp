#include "accessors.hpp"
#include "import.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <set>

namespace orrery::gltf {
namespace {

/// Nothing for a path that belongs to an extension.
std::optional<std::uint8_t> path_of(const std::string& name) {
    if (name == "translation") {
        return ORR_PATH_TRANSLATION;
    }
    if (name == "rotation") {
        return ORR_PATH_ROTATION;
    }
    if (name == "scale") {
        return ORR_PATH_SCALE;
    }
    return name == "weights" ? std::optional<std::uint8_t>(ORR_PATH_WEIGHTS) : std::nullopt;
}

std::uint8_t interpolation_of(const std::string& name, const std::string& owner) {
    if (name == "STEP") {
        return ORR_KEYS_STEP;
    }
    if (name == "LINEAR") {
        return ORR_KEYS_LINEAR;
    }
    if (name == "CUBICSPLINE") {
        return ORR_KEYS_CUBIC;
    }
    throw Error(owner + " has the unknown interpolation \"" + name + '"');
}

/// Exporters write a jump as two keys at one time. The second moves on by the least step.
void make_strictly_rising(std::span<float> times, const std::string& owner) {
    if (times.front() < 0) {
        throw Error(owner + " has a key before time zero");
    }
    if (!std::ranges::is_sorted(times)) {
        throw Error(owner + " has key times that are out of order");
    }
    for (std::size_t i = 1; i < times.size(); ++i) {
        constexpr float least_step = 1e-9F;
        const float next = std::nextafter(times[i - 1], std::numeric_limits<float>::infinity());
        times[i] = to_float(std::max({times[i], next, times[i - 1] + least_step}), owner);
    }
}

void normalise_rotations(std::span<float> values, bool cubic, const std::string& owner) {
    for (std::size_t first = cubic ? 4 : 0; first + 4 <= values.size(); first += cubic ? 12 : 4) {
        const std::span rotation = values.subspan(first, 4);
        double square = 0;
        for (const double part : rotation) {
            square += part * part;
        }
        if (square == 0) {
            throw Error(owner + " has a rotation of four zeros");
        }
        for (float& part : rotation) {
            part = static_cast<float>(part / std::sqrt(square));
        }
    }
}

class ClipImporter {
public:
    explicit ClipImporter(Import& import) : import_(&import) {}

    orr_model_clip convert(const tinygltf::Animation& source, const std::string& owner) {
        orr_model_clip clip{.name = import_->keep(source.name)};
        std::vector<orr_channel> kept;
        std::set<std::pair<std::uint32_t, std::uint8_t>> targets;
        for (const tinygltf::AnimationChannel& entry : source.channels) {
            std::optional<orr_channel> channel = target_of(entry, owner);
            if (!channel) {
                continue;
            }
            if (!targets.emplace(channel->node, channel->path).second) {
                import_->warn(owner + " moves the " + entry.target_path + " of " +
                              label("node", channel->node) + " twice, and the first counts");
                continue;
            }
            add_keys(element(source.samplers, entry.sampler, "animation sampler"), owner, *channel);
            clip.duration = std::max(clip.duration, channel->times[channel->key_count - 1]);
            kept.push_back(*channel);
        }
        import_->keep(kept, clip.channels, clip.channel_count);
        return clip;
    }

private:
    /// A channel with no keys yet; nothing if it moves nothing that a model has.
    std::optional<orr_channel> target_of(const tinygltf::AnimationChannel& source,
                                         const std::string& owner) {
        const std::optional<std::uint8_t> path = path_of(source.target_path);
        if (!path) {
            import_->warn(owner + " moves \"" + source.target_path + "\", which is ignored");
            return std::nullopt;
        }
        orr_channel channel{
            .width = path == ORR_PATH_ROTATION ? 4U : 3U,
            .node = checked_index(import_->document().nodes, source.target_node, "node"),
            .path = *path};
        if (path == ORR_PATH_WEIGHTS) {
            channel.width = import_->model().nodes[channel.node].weight_count;
        }
        if (channel.width == 0) {
            import_->warn(owner + " moves the weights of " + label("node", channel.node) +
                          ", which has no morph targets");
            return std::nullopt;
        }
        return channel;
    }

    void add_keys(const tinygltf::AnimationSampler& sampler, const std::string& owner,
                  orr_channel& channel) {
        channel.interpolation = interpolation_of(sampler.interpolation, owner);
        const bool cubic = channel.interpolation == ORR_KEYS_CUBIC;
        const std::span<const float> times = times_of(sampler.input, owner);
        constexpr std::size_t played_bytes_per_key = 32;
        import_->spend(times.size(), played_bytes_per_key);

        const std::span<const float> values =
            channel.path == ORR_PATH_ROTATION
                ? rotations_of(sampler.output, cubic, owner)
                : import_->floats(sampler.output, channel.path == ORR_PATH_WEIGHTS ? 1 : 3);
        if (const std::size_t needed = times.size() * channel.width * (cubic ? 3 : 1);
            values.size() != needed) {
            throw Error(owner + " has " + std::to_string(times.size()) + " keys for " +
                        label("node", channel.node) + ", which need " + std::to_string(needed) +
                        " numbers, not " + std::to_string(values.size()));
        }
        channel.times = times.data();
        channel.values = values.data();
        channel.key_count = static_cast<std::uint32_t>(times.size());
    }

    std::span<const float> times_of(int accessor, const std::string& owner) {
        std::span<float>& times = times_[accessor];
        if (times.empty()) {
            times = import_->keep(read_floats(import_->document(), accessor, 1));
            make_strictly_rising(times, owner);
        }
        return times;
    }

    std::span<const float> rotations_of(int accessor, bool cubic, const std::string& owner) {
        std::span<float>& values = rotations_[{accessor, cubic}];
        if (values.empty()) {
            values = import_->keep(read_floats(import_->document(), accessor, 4));
            normalise_rotations(values, cubic, owner);
        }
        return values;
    }

    Import* import_;
    std::map<int, std::span<float>> times_;
    std::map<std::pair<int, bool>, std::span<float>> rotations_;
};

} // namespace

void import_clips(Import& import) {
    ClipImporter importer(import);
    std::vector<orr_model_clip> kept;
    for (const tinygltf::Animation& animation : import.document().animations) {
        kept.push_back(importer.convert(animation, label("animation", kept.size())));
    }
    import.keep(kept, import.model().clips, import.model().clip_count);
}

} // namespace orrery::gltf
