// Khronos's sample models that check a renderer by their own colours.
#include "lit_stage.hpp"

namespace orrery::test {
namespace {

class MaterialSamples : public testing::Test {
protected:
    void SetUp() override {
        if (!samples_folder()) {
            GTEST_SKIP() << "there are no sample files";
        }
    }

    /// The model under a light from the camera, placed by the fields of a transform.
    static std::string scene_of(const std::string& file, const std::string& place) {
        return "assets = ['" + (*samples_folder() / "gltf").string() + "']\n" + no_sky +
               flat_camera + entity("sun", "", "light = { shadows = false }") +
               entity("sample", place, "model = { file = '" + file + "' }");
    }
};

/// How many pixels have more than twice as much of one channel as of the others.
int count_of(const Picture& picture, std::size_t channel) {
    int count = 0;
    for (std::size_t i = 0; i < picture.pixels.size(); i += 3) {
        const auto value = [&](std::size_t after) {
            return picture.pixels[i + (channel + after) % 3];
        };
        count += value(0) > 2 * std::max(value(1), value(2)) + 20 ? 1 : 0;
    }
    return count;
}

/// The letters of the channels that have over 60% of the strongest one's level.
std::string hue_of(std::array<int, 3> color) {
    std::string hue;
    for (std::size_t channel = 0; channel < 3; ++channel) {
        hue.append(5 * color[channel] > 3 * std::ranges::max(color) ? 1 : 0, "rgb"[channel]);
    }
    return hue;
}

TEST_F(MaterialSamples, ShowGreenTicksAndNoRedCrosses) {
    for (const std::string name : {"TextureSettingsTest", "NegativeScaleTest"}) {
        const Stage stage(scene_of(name + '/' + name + ".glb", "scale = [0.9, 0.9, 0.9]"));
        const Picture picture = stage.renderer.capture({240, 240});

        EXPECT_EQ(count_of(picture, 0), 0) << name;
        EXPECT_GT(count_of(picture, 1), 100) << name;
    }
}

TEST_F(MaterialSamples, HaveEachColourInItsOwnCorner) {
    const Shot shot =
        Stage(scene_of("TextureCoordinateTest/TextureCoordinateTest.gltf", "scale = [4, 4, 4]"))
            .shoot();

    EXPECT_EQ(hue_of(shot.at(-2, 2)), "rg");
    EXPECT_EQ(hue_of(shot.at(2, 2)), "r");
    EXPECT_EQ(hue_of(shot.at(-2, -2)), "b");
    EXPECT_EQ(hue_of(shot.at(2, -2)), "g");
}

TEST_F(MaterialSamples, HaveVertexColoursThatArePositions) {
    const Shot shot = Stage(scene_of("BoxVertexColors/BoxVertexColors.gltf",
                                     "position = [-4, -4, -8], scale = [8, 8, 8]") +
                            "material = { unlit = true }")
                          .shoot();

    // In sRGB, a quarter is 137 and three quarters are 225.
    EXPECT_THAT(shot.at(-2, 2), is_about(137, 225, 255));
    EXPECT_THAT(shot.at(1.9F, -1.9F), is_about(225, 137, 255));
}

TEST_F(MaterialSamples, HaveAnArrowOfEachAxissColourOnThatSide) {
    const std::array<std::pair<std::string, std::string>, 3> sides{
        {{"[0, -90, 0]", "r"}, {"[90, 0, 0]", "g"}, {"[0, 0, 0]", "b"}}};
    for (const auto& [turn, hue] : sides) {
        const Stage stage(
            scene_of("OrientationTest/OrientationTest.glb", "euler_degrees = " + turn) +
            "material = { unlit = true }");
        EXPECT_EQ(hue_of(stage.shoot().at(0, 0)), hue);
    }
}

} // namespace
} // namespace orrery::test
