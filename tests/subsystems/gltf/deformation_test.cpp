// Skins, morph targets and clips.
#include "gltf_files.hpp"

#include <limits>

namespace orrery::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

std::string four_times(const std::string& bytes) {
    return bytes + bytes + bytes + bytes;
}

Array joints(std::initializer_list<std::uint8_t> of_each_vertex) {
    return {"VEC4", 4, four_times(bytes_of(of_each_vertex)), 5121};
}

Array weights(std::initializer_list<float> of_each_vertex) {
    return {"VEC4", 4, four_times(bytes_of(of_each_vertex))};
}

Array scalars(std::initializer_list<float> values) {
    return {"SCALAR", values.size(), bytes_of(values)};
}

class GltfDeformation : public Gltf {
protected:
    /// Two joints, 3 km along x, of which the second is also 4 m up. Accessors 2 and 3 bind the
    /// vertices to them. The mesh's own node, which must not count, is 50 m along z.
    std::string skinned(const std::vector<Array>& arrays) {
        const std::string text = square_and(arrays, R"("skins": [{"joints": [1, 2]}])");
        return replaced(replaced(text, R"({"mesh": 0})",
                                 R"({"mesh": 0, "skin": 0, "translation": [0, 0, 50]},
                        {"translation": [3000, 0, 0]}, {"translation": [3000, 4, 0]})"),
                        R"("POSITION": 0)", R"("POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 3)");
    }

    /// One clip with one channel, whose times are accessor 2 and whose values are accessor 3.
    std::string animated(const Array& times, const Array& values, const std::string& path) {
        return square_and({times, values}, R"("animations": [{"name": "wave",
            "samplers": [{"input": 2, "output": 3, "interpolation": "LINEAR"}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": ")" +
                                               path + "\"}}]}]");
    }

    std::string moving_at(std::initializer_list<float> times) {
        return animated(scalars(times), {"VEC3", 3, std::string(36, 0)}, "translation");
    }

    /// The first target lifts every vertex along z by one; the second moves none.
    std::string morphing() {
        return replaced(
            square_and({{"VEC3", 4, four_times(bytes_of<float>({0, 0, 1}))},
                        {"VEC3", 1, bytes_of<float>({0, 0, 1})}}),
            R"("mode": 5}])",
            R"("mode": 5, "targets": [{"POSITION": 2}, {"NORMAL": 2}]}], "weights": [0.5, 1])");
    }
};

TEST_F(GltfDeformation, NormalisesWeightsSoThatAFarModelHasNoSpikes) {
    const auto model = load(skinned({joints({0, 1, 0, 0}), weights({0.245F, 0.735F, 0, 0})}));

    EXPECT_THAT(numbers_of(model->bounds), Pointwise(FloatNear(1e-3F), {3000, 3, 0, 3001, 4, 0}));
}

TEST_F(GltfDeformation, KeepsTheFourStrongestOfTwoSetsOfWeights) {
    const std::string text = skinned({joints({1, 2, 3, 4}), weights({0.05F, 0.1F, 0.05F, 0.2F}),
                                      joints({5, 6, 7, 8}), weights({0.4F, 0.05F, 0.1F, 0.05F})});
    const auto model = load(replaced(replaced(text, R"("skin": 0,)", ""), R"("JOINTS_0")",
                                     R"("JOINTS_1": 4, "WEIGHTS_1": 5, "JOINTS_0")"));

    const orr_primitive& primitive = *model->primitives;
    EXPECT_THAT(std::vector(primitive.joints + 12, primitive.joints + 16), ElementsAre(5, 4, 2, 7));
    EXPECT_THAT(std::vector(primitive.weights + 12, primitive.weights + 16),
                Pointwise(FloatNear(1e-6F), {0.5F, 0.25F, 0.125F, 0.125F}));
}

TEST_F(GltfDeformation, GivesAVertexWithNoWeightToTheFirstJoint) {
    const auto model = load(skinned({joints({1, 200, 0, 0}), weights({0, 0, 0, 0})}));

    EXPECT_THAT(numbers_of(model->bounds), ElementsAre(3000, 0, 0, 3001, 1, 0));
}

TEST_F(GltfDeformation, NamesWhatIsWrongWithASkin) {
    expect_refusals(
        skinned({joints({0, 1, 0, 0}), weights({1, 1, 0, 0}), {"MAT4", 1, std::string(64, 0)}}),
        {{"[1, 2]", "[1]", "mesh 0 uses joint 1, but skin 0 has only 1"},
         {"[1, 2]", "[1, 3]", "node 3"},
         {"[1, 2]", "[]", "skin 0 has no joints"},
         {"[1, 2]", R"([1, 2], "inverseBindMatrices": 4)", "only 1 inverse bind matrices"},
         {R"("skin": 0)", R"("skin": 1)", "skin 1"},
         {R"(, "WEIGHTS_0": 3)", "", "only one of JOINTS_0 and WEIGHTS_0"},
         {R"(4, "type": "VEC4")", R"(3, "type": "VEC4")", "not as many of WEIGHTS as of JOINTS"},
         {R"("mode": 5})", R"("mode": 5}, {"attributes": {"POSITION": 0}})",
          "one of its primitives has no joints"}});
}

TEST_F(GltfDeformation, MorphsByTheWeightsOfTheNodeOrElseOfTheMesh) {
    const auto model =
        load(replaced(morphing(), R"({"mesh": 0})",
                      R"({"mesh": 0, "children": [1]}, {"mesh": 0, "weights": [-2, 0]})"));

    EXPECT_THAT(numbers_of(model->bounds), ElementsAre(0, 0, -2, 1, 1, 0.5));
    EXPECT_THAT(std::vector(model->morph_weights, model->morph_weights + 4),
                ElementsAre(0.5, 1, -2, 0));
    EXPECT_EQ(model->nodes[1].first_weight, 2);
    EXPECT_EQ(model->primitives->targets[1].normals[11], 1);
}

TEST_F(GltfDeformation, NamesWhatIsWrongWithMorphTargets) {
    expect_refusals(
        morphing(),
        {{R"("NORMAL": 2)", R"("NORMAL": 3)", "not as many of a morph target's NORMAL"},
         {"[0.5, 1]", "[0.5]", "the weights of mesh 0 should have 2 numbers"},
         {R"("mesh": 0)", R"("mesh": 0, "weights": [1, 1, 1])", "the weights of node 0"},
         {R"("primitives": [)",
          R"("primitives": [{"attributes": {"POSITION": 0}, "targets": [{}]},)",
          "differ in their number of morph targets"}});
}

TEST_F(GltfDeformation, NormalisesTheValuesOfCubicRotationsAndNotTheirTangents) {
    const std::string text =
        animated(scalars({2}), {"VEC4", 3, bytes_of<float>({1, 2, 3, 4, 0, 0, 0, -2, 5, 6, 7, 8})},
                 "rotation");
    const auto model = load(replaced(text, "LINEAR", "CUBICSPLINE"));

    const orr_model_clip& clip = model->clips[0];
    EXPECT_EQ(view(clip.name), "wave");
    EXPECT_EQ(clip.duration, 2);
    EXPECT_THAT(std::vector(clip.channels->values, clip.channels->values + 12),
                ElementsAre(1, 2, 3, 4, 0, 0, 0, -1, 5, 6, 7, 8));
}

TEST_F(GltfDeformation, PartsTwoKeysAtOneTimeByTheLeastStep) {
    const auto model = load(moving_at({0, 1, 1}));

    const float* times = model->clips->channels->times;
    EXPECT_THAT(std::vector(times, times + 3), ElementsAre(0, 1, 1 + 0x1p-23F));
}

TEST_F(GltfDeformation, WarnsOfAChannelThatMovesNothing) {
    const auto model = load(animated(scalars({0}), scalars({1}), "weights"));

    EXPECT_EQ(model->clips->channel_count, 0);
    EXPECT_THAT(std::string(view(model->warnings)), HasSubstr("has no morph targets"));
}

TEST_F(GltfDeformation, NamesWhatIsWrongWithAClip) {
    EXPECT_THAT(refusal(moving_at({0, 2, 1})), HasSubstr("key times that are out of order"));
    EXPECT_THAT(refusal(moving_at({-1, 0, 1})), HasSubstr("a key before time zero"));
    EXPECT_THAT(refusal(moving_at({0, std::numeric_limits<float>::quiet_NaN(), 1})),
                HasSubstr("accessor 2 has a number that is not finite"));
    EXPECT_THAT(refusal(moving_at({0, 1})),
                HasSubstr("2 keys for node 0, which need 6 numbers, not 9"));
    EXPECT_THAT(refusal(animated(scalars({0}), {"VEC4", 1, std::string(16, 0)}, "rotation")),
                HasSubstr("a rotation of four zeros"));
    expect_refusals(moving_at({0, 1, 2}),
                    {{"LINEAR", "CUBICSPLINE", "need 27 numbers"},
                     {"LINEAR", "BEZIER", "BEZIER"},
                     {R"("sampler": 0)", R"("sampler": 1)", "sampler 1"},
                     {R"("node": 0)", R"("node": 1)", "node 1"},
                     {"translation", "rotation", "should have 4 components"}});
}

TEST_F(Gltf, RefusesASmallFileThatWouldTakeGigabytesOrMinutesToDraw) {
    const auto morphing = [](int targets, int nodes) {
        return fmt::format(R"({{"asset": {{"version": "2.0"}},
            "accessors": [{{"componentType": 5126, "count": 300000, "type": "VEC3"}}],
            "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}, "targets": [{}]}}]}}],
            "nodes": [{}]}})",
                           copies_of(R"({"NORMAL": 0})", targets),
                           copies_of(R"({"mesh": 0})", nodes));
    };
    EXPECT_EQ(refusal(morphing(2, 2)), "");
    EXPECT_THAT(refusal(morphing(500, 1)), testing::HasSubstr("out of all proportion"));
    EXPECT_THAT(refusal(morphing(1, 2000)), testing::HasSubstr("too often"));
}

} // namespace
} // namespace orrery::test
