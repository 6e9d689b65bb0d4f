#include "layers.hpp"

#include "tracks.hpp"

namespace orrery::animation {
namespace {

struct Mixing {
    float seconds;
    float weight;
    bool additive;
};

/// Translations and morph weights add; scales multiply.
void mix_numbers(const orr_channel& channel, Mixing how, float* values) {
    std::vector<float> samples(2 * std::size_t{channel.width});
    const float* now = samples.data();
    const float* first = now + channel.width;
    sample(channel, how.seconds, samples.data());
    sample(channel, 0, samples.data() + channel.width);

    for (std::uint32_t i = 0; i < channel.width; ++i) {
        if (!how.additive) {
            values[i] = mix(values[i], now[i], how.weight);
        } else if (channel.path != ORR_PATH_SCALE) {
            values[i] += (now[i] - first[i]) * how.weight;
        } else if (first[i] != 0) {
            values[i] *= mix(1.0F, now[i] / first[i], how.weight);
        }
    }
}

Quat mix_rotation(const orr_channel& channel, Mixing how, Quat below) {
    const Quat now = sample_rotation(channel, how.seconds);
    if (!how.additive) {
        return slerp(below, now, how.weight);
    }
    return below * slerp({}, inverse(sample_rotation(channel, 0)) * now, how.weight);
}

void mix_channel(const Rig& rig, const orr_channel& channel, Mixing how, LocalPose& pose) {
    if (channel.path == ORR_PATH_WEIGHTS) {
        mix_numbers(channel, how, pose.weights.data() + rig.weight_starts()[channel.node]);
        return;
    }

    std::array values = pose.get(channel.node, channel.path);
    if (channel.path == ORR_PATH_ROTATION) {
        const Quat q = mix_rotation(channel, how, normalize(rotation_at(values.data())));
        values = {q.x, q.y, q.z, q.w};
    } else {
        mix_numbers(channel, how, values.data());
    }
    pose.set(channel.node, channel.path, values);
}

} // namespace

void apply_layer(Rig& rig, const AnimationLayer& layer, float lag, LocalPose& pose) {
    const std::uint32_t clip = rig.find_clip(layer.clip);
    const bool masked = layer.mask != Text{};
    const std::uint32_t root = masked ? rig.find_joint(layer.mask) : 0;
    if (layer.weight <= 0 || root == ORR_MODEL_NONE) {
        return;
    }

    const double phase = layer.playing == layer.clip
                             ? phase_before(layer.phase, layer.step, lag, layer.loop)
                             : first_phase(layer.speed, 0);
    const Mixing how{rig.seconds_at(clip, phase), layer.weight, layer.additive};
    for (const orr_channel& channel : rig.channels(clip)) {
        if (!masked || rig.is_within(channel.node, root)) {
            mix_channel(rig, channel, how, pose);
        }
    }
}

} // namespace orrery::animation
