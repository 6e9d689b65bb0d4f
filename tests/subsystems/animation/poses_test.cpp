// Sampling, and the interface that gives poses.
#include "puppet.hpp"

#include "support/files.hpp"

#include <orrery/model.hpp>

#include <hwy/targets.h>

#include <cmath>

namespace orrery::test {
namespace {

using testing::ElementsAre;
using testing::FloatEq;
using testing::HasSubstr;

/// A tree of 21 nodes. Every channel has times of its own, and rotations that are far apart.
const orr_model& build_tangle(ModelBuilder& model) {
    Random random(7, "tangle", 0, 0);
    const auto draw = [&](float low, float high) { return random.between(low, high); };
    for (std::uint32_t node = 0; node < 21; ++node) {
        model.add_node(20 - node, "", node == 0 ? ORR_MODEL_NONE : 20 - (node - 1) / 2, {0, 1, 0});
    }
    model.add_clip("Tangle");
    for (std::uint32_t channel = 0; channel < 63; ++channel) {
        const auto path = static_cast<std::uint8_t>(channel % 3);
        std::vector<float> times;
        std::vector<float> values;
        for (std::uint32_t key = 0; key <= channel % 7; ++key) {
            times.push_back((times.empty() ? 0 : times.back()) + draw(0.01F, 0.6F));
            const Quat q = normalize(Quat{draw(-1, 1), draw(-1, 1), draw(-1, 1), draw(-1, 1)});
            if (path == ORR_PATH_ROTATION) {
                values.insert(values.end(), {q.x, q.y, q.z, q.w});
            } else {
                values.insert(values.end(), {1 + q.x / 4, 1 + q.y / 4, 1 + q.z / 4});
            }
        }
        model.add_channel(channel / 3, path, times, values);
    }
    return model.finish();
}

/// glTF's formulas for linear keys, in doubles.
std::array<double, 4> reference_value(const orr_channel& channel, double seconds) {
    std::size_t key = 0;
    while (key + 1 < channel.key_count && channel.times[key + 1] <= seconds) {
        ++key;
    }
    const std::size_t next = std::min<std::size_t>(key + 1, channel.key_count - 1);
    const double span = channel.times[next] - channel.times[key];
    const double t = span > 0 ? std::max(seconds - channel.times[key], 0.0) / span : 0;
    const float* a = channel.values + key * channel.width;
    const float* b = channel.values + next * channel.width;

    double keep = 1 - t;
    double take = t;
    if (channel.path == ORR_PATH_ROTATION && t > 0) {
        const double cosine = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
        const double angle = std::acos(std::abs(cosine));
        if (angle > 1e-3) {
            keep = std::sin(keep * angle) / std::sin(angle);
            take = std::sin(take * angle) / std::sin(angle);
        }
        take = std::copysign(take, cosine);
    }
    std::array<double, 4> value{};
    for (std::size_t i = 0; i < channel.width; ++i) {
        value.at(i) = a[i] * keep + b[i] * take;
    }
    return value;
}

/// Carries a point from a node's frame up to the model's.
DVec3 reference_point(const orr_model& model, std::uint32_t clip, double seconds,
                      std::uint32_t node, DVec3 point) {
    for (; node != ORR_MODEL_NONE; node = model.nodes[node].parent) {
        const auto& [t, r, s] = std::tie(model.nodes[node].translation, model.nodes[node].rotation,
                                         model.nodes[node].scale);
        std::array<std::array<double, 4>, 3> parts{
            {{t[0], t[1], t[2]}, {r[0], r[1], r[2], r[3]}, {s[0], s[1], s[2]}}};
        for (const orr_channel& channel :
             std::span(model.clips[clip].channels, model.clips[clip].channel_count)) {
            if (channel.node == node) {
                parts.at(channel.path) = reference_value(channel, seconds);
            }
        }
        const auto vector = [&](std::size_t i) {
            return DVec3{parts[i][0], parts[i][1], parts[i][2]};
        };
        point = point * vector(2);
        point += cross(vector(1), cross(vector(1), point) + point * parts[1][3]) * 2.0 + vector(0);
    }
    return point;
}

void expect_reference(const ModelPose& pose, const orr_model& model, std::uint32_t clip,
                      double seconds, double tolerance) {
    ASSERT_EQ(pose.node_count, model.node_count);
    for (std::uint32_t node = 0; node < model.node_count; ++node) {
        const auto m = pose.matrix(node);
        const Vec3 point{m[0] + 2 * m[4] + 3 * m[8] + m[12], m[1] + 2 * m[5] + 3 * m[9] + m[13],
                         m[2] + 2 * m[6] + 3 * m[10] + m[14]};
        const DVec3 expected = reference_point(model, clip, seconds, node, {1, 2, 3});
        ASSERT_THAT(point, is_at(expected.x, expected.y, expected.z, tolerance))
            << "node " << node << " at " << seconds;
        ASSERT_THAT(std::vector({m[3], m[7], m[11], m[15]}), ElementsAre(0, 0, 0, 1));
    }
}

TEST(Poses, OfLinearKeysFollowTheFormulasOfGltf) {
    const Puppet stage("");
    ModelBuilder builder;
    const orr_model& model = build_tangle(builder);
    for (int i = -1; i < 40; ++i) {
        const float seconds = 0.083F * static_cast<float>(i);
        expect_reference(stage.animation().pose(model, 0, seconds), model, 0, seconds, 5e-5);
    }
}

TEST(Poses, OfCubicStepAndMorphKeysFollowTheirFormulas) {
    Puppet puppet("animator = { clip = 'Curves' }");
    EXPECT_THAT(puppet.at(head), is_at(0, 4, 0));
    puppet.step(99);
    EXPECT_THAT(puppet.at(head), is_at(0.99 * 0.99 * 0.99, 4, 0));
    puppet.step(51);
    EXPECT_THAT(puppet.at(head), is_at(1.5 * 1.5 * 1.5, 5, 0));
    const std::span weights = puppet.pose().morph_weights(head);
    EXPECT_THAT(std::vector(weights.begin(), weights.end()),
                ElementsAre(FloatEq(0.75F), FloatEq(0.25F)));
    EXPECT_TRUE(puppet.pose().morph_weights(hand).empty());
}

TEST(Poses, TurnAtAnEvenRateTheShorterWayRound) {
    Puppet puppet("animator = { clip = 'Swing' }");
    puppet.step(20);
    EXPECT_THAT(puppet.at(hand), is_at(0.9 * std::cos(0.6), 2 + 0.9 * std::sin(0.6), 0));
    EXPECT_EQ(puppet.pose().morph_weights(head)[1], 0.5F);
}

TEST(Poses, HaveTheSameBitsAtEveryVectorWidth) {
    const auto bits = [] {
        Puppet puppet("animator = { clip = 'Swing', fade = 1 }");
        puppet.step(90);
        puppet.set("animator.clip=Arc");
        puppet.step(7);
        ModelBuilder builder;
        const std::vector blended = puppet.bits(0.3F);
        return std::pair(blended, bits_of(puppet.animation().pose(build_tangle(builder), 0, 0.7F)));
    };
    const auto widest = bits();
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        EXPECT_EQ(bits(), widest) << hwy::TargetName(target);
        hwy::SetSupportedTargetsForTest(0);
    }
}

TEST(Poses, OfABatchAreEachEntitysOwnAndZeroForWhatIsNotAnimated) {
    Puppet puppet(R"(animator = { clip = 'Slide' }
        [[entity]]
        name = 'statue'
        model = { file = 'recipe:puppet' }
        [[entity]]
        name = 'other'
        model = { file = 'recipe:puppet' }
        animator = { clip = 'Curves' })");
    puppet.step(50);
    const World world = puppet.engine.world();
    const std::array entities{puppet.entity, world.find("statue"), Entity{0, 9},
                              world.find("other")};
    std::array<ModelPose, 4> poses{};
    puppet.animation().pose(entities, poses);

    EXPECT_THAT(poses[0].position(root), is_at(0.5, 0, 0));
    EXPECT_FALSE(poses[1]);
    EXPECT_FALSE(poses[2]);
    EXPECT_THAT(poses[3].position(root), is_at(0.125, 0, 0));
    EXPECT_FLOAT_EQ(poses[0].morph_weights(head)[1], 0.5F);
    EXPECT_FLOAT_EQ(poses[3].morph_weights(head)[1], 0.75F);
    EXPECT_THAT(puppet.animation().node_transform(entities[1], "Hand").position, is_at(0.9, 2, 0));
}

TEST(Poses, AWholeTickBackAreThoseOfTheTickBeforeThroughLoopsAndFades) {
    Puppet puppet("animator = { clip = 'Swing', speed = 7, fade = 0.1 }\n"
                  "animation_layers = [{ clip = 'Rise', additive = true, speed = -3.1 }]");
    for (int tick = 0; tick < 60; ++tick) {
        const Vec3 before = puppet.at(hand);
        if (tick == 20 || tick == 25) {
            puppet.set(tick == 20 ? "animator.clip=Slide" : "animator.clip=Away");
        }
        puppet.step();
        ASSERT_THAT(puppet.at(hand, 1), is_at(before.x, before.y, before.z)) << tick;
    }

    Puppet slider("animator = { clip = 'Slide' }");
    slider.step(10);
    EXPECT_THAT(slider.at(root, 0.25F), is_at(0.0975, 0, 0));
}

TEST(Poses, RefuseWhatIsNotThereAndSayWhatIs) {
    const Puppet puppet("animator = {}");
    EXPECT_EQ(error_of([&] { (void)puppet.in_world("Foot"); }),
              R"(entity "puppet": it has no joint "Foot"; its joints are Hand, Elbow, Shoulder, )"
              "Root, Head");
    EXPECT_THAT(error_of([&] { (void)puppet.animation().pose(puppet_model(), 7, 0); }),
                HasSubstr("no clip 7; it has 7"));
    EXPECT_THAT(error_of([&] { (void)puppet.pose(NAN); }), HasSubstr("from 0 to 1"));
}

TEST(Poses, OfTheSampleFoxFollowTheFormulasOfGltf) {
    if (!samples_folder()) {
        GTEST_SKIP() << "there are no sample files";
    }
    EngineOptions options = options_for(R"(
        [[entity]]
        name = "fox"
        transform = { position = [3, 0, 0], euler_degrees = [0, 90, 0], scale = [0.02, 0.02, 0.02] }
        model = { file = "Fox.glb" }
        animator = { clip = "Walk" })");
    options.scene.folder = *samples_folder() / "gltf/Fox";
    std::optional<Resources> resources;
    const InlineModule reader("reader",
                              [&](orrery::Setup& setup) { resources = setup.resources(); });
    Engine engine(reader.in(std::move(options)));
    step(engine, 200);

    const Resource model = resources->acquire<orr_model>("Fox.glb");
    ASSERT_EQ(view(model->clips[1].name), "Walk");
    expect_reference(Animation(*engine.find<orr_animation>()).pose(engine.world().find("fox")),
                     *model, 1, std::fmod(200.0 / 120, model->clips[1].duration), 1e-3);
}

} // namespace
} // namespace orrery::test
