// Posing a crowd through the animation interface, beside a plain scalar sampler.
#include "comparison.hpp"

#include "support/test_engine.hpp"

#include <orrery/animation.hpp>
#include <orrery/model.hpp>
#include <orrery/plugin.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace orrery::bench {
namespace {

constexpr std::uint32_t characters = 1000;
constexpr std::uint32_t joints = 24;
constexpr std::array<std::uint32_t, 2> intervals{36, 24}; ///< Of each clip, at 30 keys a second.

/// A trunk of four joints, with five limbs of four on it.
constexpr std::uint32_t parent_of(std::uint32_t joint) {
    if (joint == 0) {
        return ORR_MODEL_NONE;
    }
    return joint % 4 != 0 ? joint - 1 : std::min(joint / 4 - 1, 3U);
}

/// Every joint has keys for its translation and its rotation.
orr_model_clip make_clip(const Load& load, std::uint32_t number) {
    Random random(1, "bench.animation", 0, number);
    std::vector<float> times;
    for (std::uint32_t key = 0; key <= intervals.at(number); ++key) {
        times.push_back(static_cast<float>(key) / 30);
    }
    const float* kept_times = load.keep(times);
    const auto keys = static_cast<std::uint32_t>(times.size());

    std::vector<orr_channel> channels;
    for (std::uint32_t joint = 0; joint < joints; ++joint) {
        const Vec3 axis = normalize(Vec3{random.between(-1, 1), random.between(-1, 1), 0.3F});
        const float offset = random.between(0, 2 * pi);
        std::vector<Vec3> places;
        std::vector<Quat> turns;
        for (const float time : times) {
            const float swing = std::sin(2 * pi * time / times.back() + offset);
            places.push_back(up * 0.2F + axis * (0.02F * swing));
            turns.push_back(Quat::around(axis, 0.6F * swing));
        }
        channels.push_back({kept_times, &load.keep(places)->x, keys, 3, joint, ORR_PATH_TRANSLATION,
                            ORR_KEYS_LINEAR});
        channels.push_back(
            {kept_times, &load.keep(turns)->x, keys, 4, joint, ORR_PATH_ROTATION, ORR_KEYS_LINEAR});
    }
    return {{}, load.keep(channels), 2 * joints, times.back()};
}

const orr_model* make_character(const Load& load) {
    std::vector<orr_node> nodes;
    std::vector<std::uint32_t> order;
    for (std::uint32_t joint = 0; joint < joints; ++joint) {
        nodes.push_back({.parent = parent_of(joint), .rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}});
        order.push_back(joint);
    }
    const std::array clips{make_clip(load, 0), make_clip(load, 1)};
    return load.keep(std::array{orr_model{.struct_size = sizeof(orr_model),
                                          .node_count = joints,
                                          .nodes = load.keep(nodes),
                                          .clip_count = 2,
                                          .node_order = load.keep(order),
                                          .clips = load.keep(clips)}});
}

/// Each character has a phase and a blend of its own.
Scene crowd() {
    Random random(1, "bench.crowd", 0, 0);
    std::string text;
    for (std::uint32_t i = 0; i < characters; ++i) {
        const float phase = random.between(0, 1);
        text += fmt::format(R"(
            [[entity]]
            name = "c{}"
            model.file = "recipe:character"
            animator = {{ clip = "move", start = {} }}
            animation_parameters = [{{ name = "pace", value = {} }}]
            [[entity.animation_blends]]
            name = "move"
            parameter = "pace"
            points = [{{ clip = "0", at = 0 }}, {{ clip = "1", at = 1 }}])",
                            i, phase, random.between(0.05F, 0.95F));
    }
    return parse_scene(text, "crowd", ".");
}

using Matrix = std::array<float, 16>;

struct Local {
    Vec3 place;
    Quat turn;
    Vec3 scale{1, 1, 1};
};
using Locals = std::array<Local, joints>;

/// The peer normalises a straight mix, which is cheaper than the slerp that glTF asks for.
Quat nlerp(Quat a, Quat b, float t) {
    const float s = 1 - t;
    t = std::copysign(t, a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w);
    const Quat q{a.x * s + b.x * t, a.y * s + b.y * t, a.z * s + b.z * t, a.w * s + b.w * t};
    const float k = 1 / std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return {q.x * k, q.y * k, q.z * k, q.w * k};
}

/// With `SharesSearches`, channels in a row that have the same times are searched once.
template <bool SharesSearches>
void sample(const orr_model_clip& clip, float seconds, Locals& locals) {
    const float* times = nullptr;
    std::ptrdiff_t key = 0;
    float t = 0;
    for (const orr_channel& channel : std::span(clip.channels, clip.channel_count)) {
        if (!SharesSearches || channel.times != times) {
            times = channel.times;
            key = std::upper_bound(times + 1, times + channel.key_count - 1, seconds) - times - 1;
            t = std::clamp((seconds - times[key]) / (times[key + 1] - times[key]), 0.0F, 1.0F);
        }
        const float* a = channel.values + key * channel.width;
        const float* b = a + channel.width;
        if (channel.path == ORR_PATH_ROTATION) {
            locals[channel.node].turn =
                nlerp({a[0], a[1], a[2], a[3]}, {b[0], b[1], b[2], b[3]}, t);
        } else {
            locals[channel.node].place =
                Vec3{a[0], a[1], a[2]} * (1 - t) + Vec3{b[0], b[1], b[2]} * t;
        }
    }
}

Matrix place_below(const Matrix& parent, const Local& local) {
    const auto [x, y, z, w] = local.turn;
    const std::array columns{
        Vec3{1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)} * local.scale.x,
        Vec3{2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)} * local.scale.y,
        Vec3{2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)} * local.scale.z,
        local.place};
    Matrix result;
    for (std::size_t column = 0; column < 4; ++column) {
        for (std::size_t row = 0; row < 4; ++row) {
            const float sum =
                dot(Vec3{parent[row], parent[4 + row], parent[8 + row]}, columns[column]);
            result[4 * column + row] = column == 3 ? sum + parent[12 + row] : sum;
        }
    }
    return result;
}

struct Character {
    float phase = 0;
    float share = 0;
};

/// Left to itself, GCC passes the quaternions through memory, which would slow the peer.
template <bool SharesSearches>
[[gnu::flatten]] void pose_plainly(const orr_model& model, Character character, Matrix* to_model) {
    constexpr Matrix identity{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    Locals a;
    Locals b;
    sample<SharesSearches>(model.clips[0], character.phase * model.clips[0].duration, a);
    sample<SharesSearches>(model.clips[1], character.phase * model.clips[1].duration, b);

    const float t = character.share;
    for (std::uint32_t joint = 0; joint < joints; ++joint) {
        const Local mixed{a[joint].place * (1 - t) + b[joint].place * t,
                          nlerp(a[joint].turn, b[joint].turn, t),
                          a[joint].scale * (1 - t) + b[joint].scale * t};
        const std::uint32_t parent = model.nodes[joint].parent;
        to_model[joint] =
            place_below(parent != ORR_MODEL_NONE ? to_model[parent] : identity, mixed);
    }
}

void check_agreement(std::span<const ModelPose> poses, std::span<const Matrix> plain) {
    for (std::uint32_t i = 0; i < plain.size(); ++i) {
        const auto near = [](float a, float b) { return std::abs(a - b) < 1e-3F; };
        if (!std::ranges::equal(poses[i / joints].matrix(i % joints), plain[i], near)) {
            throw Error(fmt::format("the two samplers disagree on character {}", i / joints));
        }
    }
}

} // namespace

std::vector<Row> animation_benchmark(const Choice& /*choice*/) {
    std::optional<Resources> resources;
    const test::InlineModule recipe("bench", [&](Setup& setup) {
        resources = setup.resources();
        resources->add_loader<make_character>("character");
    });
    Engine engine(recipe.in({.scene = crowd(), .threads = 1}));
    const Animation animation(*engine.find<orr_animation>());
    const Resource model = resources->acquire<orr_model>("recipe:character");

    std::vector<Entity> entities;
    std::vector<Character> states;
    for (std::uint32_t i = 0; i < characters; ++i) {
        const auto field = [&](std::string_view name) {
            const std::string path = fmt::format("c{}/playback.tracks[0].{}", i, name);
            return static_cast<float>(engine.get(path).number().value());
        };
        entities.push_back(engine.world().find(fmt::format("c{}", i)));
        states.push_back({field("phase"), field("share")});
    }

    std::vector<ModelPose> poses(characters);
    std::vector<Matrix> plain(std::size_t{characters} * joints);
    const auto ours = [&] { animation.pose(entities, poses); };
    const auto beside = [&](Row row, auto pose) {
        const auto theirs = [&] {
            for (std::size_t i = 0; i < characters; ++i) {
                pose(*model, states[i], &plain[i * joints]);
            }
            keep(plain);
        };
        row.measure = "pose 1,000 blended characters of 24 joints";
        row = compare(
            row, [&] { return cpu_seconds(ours, 10); }, [&] { return cpu_seconds(theirs, 10); });
        check_agreement(poses, plain);
        return row;
    };

    return {beside({.peer = "scalar, a search a channel", .target = 1.0 / 3}, pose_plainly<false>),
            beside({.peer = "scalar, a search a clip"}, pose_plainly<true>),
            compare(
                {.measure = "a tick of the same crowd", .peer = "posing it"},
                [&] { return cpu_seconds([&] { engine.step(); }, 10); },
                [&] { return cpu_seconds(ours, 10); })};
}

} // namespace orrery::bench
