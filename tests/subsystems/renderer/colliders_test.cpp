// What is drawn for a model with no file.
#include "stage.hpp"

#include <orrery/heightfield.hpp>

namespace orrery::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// It sees what `camera` does, from so far away that depth changes no outline.
const std::string far_camera = R"(
[[entity]]
name = "camera"
transform = { position = [0, 0, 1000] }
camera = { field_of_view = 0.01, near_distance = 900, far_distance = 1100 }
)";

const std::string sun_ahead = "[[entity]]\nname = 'sun'\ntransform = {}\nlight = {}\n";

std::string red(const std::string& collider, const std::string& transform = "") {
    return "[[entity]]\nname = 'shape'\nmodel = { color = [0.5, 0, 0] }\ncollider = { " + collider +
           " }\ntransform = { " + transform + " }\n";
}

/// The sky is blue, so a highlight counts too.
bool is_red(const Shot& shot, float x, float y) {
    const auto [red, green, blue] = shot.at(x, y);
    return red > std::max(green, blue);
}

/// The light that a sun along the view adds to a place: half the cosine of the surface's tilt.
float sunlight_at(Stage& stage, float x, float y) {
    set(stage.engine, "sun/light.intensity=0");
    const float ambient = stage.shoot().linear_red(x, y);
    set(stage.engine, "sun/light.intensity=1");
    return stage.shoot().linear_red(x, y) - ambient;
}

/// A ridge along Z, of height one.
const orr_heightfield* make_ridge(const Load& load) {
    const float* heights = load.keep(std::array<float, 9>{0, 1, 0, 0, 1, 0, 0, 1, 0});
    return load.keep(std::array{orr_heightfield{sizeof(orr_heightfield), 3, 3, 0, heights}});
}

void add_ridge(Setup& setup) {
    setup.resources().add_loader<make_ridge>("ridge");
}

/// Writes "dart.gltf": a pyramid that points at +Z, with a dent in the side towards -X.
void write_dart(const TemporaryFolder& files) {
    constexpr Vec3 tip{0, 0, 2};
    constexpr std::array<Vec3, 6> fan{
        {tip, {-2, -2, 0}, {4, 0, 0}, {-2, 2, 0}, {-0.5F, 0, 0}, {-2, -2, 0}}};
    files.write("dart.bin", {reinterpret_cast<const char*>(fan.data()), sizeof fan});
    files.write("dart.gltf", R"({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 6}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 72}],
        "buffers": [{"uri": "dart.bin", "byteLength": 72}]})");
}

TEST(DrawnCollider, CapsuleCoversWhatIsWithinItsRadiusOfItsAxis) {
    struct Case {
        std::string collider;
        std::string scale;
        float radius;
        float half_height;
    };
    for (const Case& known : {Case{"radius = 1, half_height = 3.5", "1, 1, 1", 1, 3.5F},
                              Case{"radius = 4, half_height = 0.5", "1, 1, 1", 4, 0.5F},
                              Case{"radius = 1, half_height = 4", "0.5, 0.5, -2", 2, 2}}) {
        const Shot shot = Stage(far_camera + red("shape = 'capsule', " + known.collider,
                                                 "scale = [" + known.scale + "]"))
                              .shoot();
        int wrong = 0;
        for (std::uint32_t row = 0; row < side; ++row) {
            for (std::uint32_t column = 0; column < side; ++column) {
                const float x = (static_cast<float>(column) + 0.5F) / 8 - 5;
                const float y = (static_cast<float>(row) + 0.5F) / 8 - 5;
                const float gap =
                    std::hypot(x, std::max(std::abs(y) - known.half_height, 0.0F)) - known.radius;
                wrong += std::abs(gap) > 0.15F && is_red(shot, x, y) != (gap < 0) ? 1 : 0;
            }
        }
        EXPECT_EQ(wrong, 0) << known.collider;
    }
}

TEST(DrawnCollider, CapsuleShadesItsCapsAsSpheres) {
    Stage stage(far_camera + sun_ahead + red("shape = 'capsule', radius = 2, half_height = 3"));

    // Each place is 1.56 m from the axis, where the cosine is sqrt(1 - 0.78^2).
    for (const Vec2 place : {Vec2{1.56F, 1}, Vec2{0, 4.56F}, Vec2{0, -4.56F}}) {
        EXPECT_NEAR(sunlight_at(stage, place.x, place.y), 0.5 * 0.625, 0.03) << place.y;
    }
}

TEST(DrawnCollider, CapsulesOfManySizesTakeNoMoreDrawCallsThanOne) {
    const auto calls_for = [](int count) {
        std::string scene = far_camera;
        for (int i = 0; i < count; ++i) {
            scene += "[[entity]]\nmodel = {}\ncollider = { shape = 'capsule', half_height = " +
                     std::to_string(0.5 + i * 0.002) + " }\n";
        }
        const Stage stage(scene);
        EXPECT_FALSE(stage.shoot().pixels.empty());
        return stage.renderer.draw_counts().draw_calls;
    };
    EXPECT_EQ(calls_for(50), calls_for(1));
}

TEST(DrawnCollider, HullFillsADentThatAMeshKeeps) {
    const TemporaryFolder files;
    write_dart(files);
    Stage stage(far_camera + red("shape = 'hull', file = 'dart.gltf'", "scale = [1, 2, 1]"),
                &files);
    EXPECT_THAT(stage.shoot().red_extent(), spans(-2, 3.9F, -3.9F, 3.9F));
    EXPECT_TRUE(is_red(stage.shoot(), -1.5F, 0));

    set(stage.engine, "shape/collider.shape=mesh");
    EXPECT_FALSE(is_red(stage.shoot(), -1.5F, 0));
    EXPECT_TRUE(is_red(stage.shoot(), 1, 0));

    // A mesh may be open, so its back is drawn too.
    set(stage.engine, "shape/transform.rotation=[0, 1, 0, 0]");
    EXPECT_TRUE(is_red(stage.shoot(), -3, 0));
    EXPECT_THAT(stage.warnings, testing::IsEmpty());
}

TEST(DrawnCollider, HullHasFlatFaces) {
    const TemporaryFolder files;
    write_dart(files);
    Stage stage(far_camera + sun_ahead + red("shape = 'hull', file = 'dart.gltf'"), &files);

    // The face towards -X slopes at 45 degrees.
    for (const Vec2 place : {Vec2{-0.5F, 0}, Vec2{-1.7F, 1.2F}, Vec2{-1.7F, -1.2F}}) {
        EXPECT_NEAR(sunlight_at(stage, place.x, place.y), 0.5 * std::cos(pi / 4), 0.03);
    }
}

TEST(DrawnCollider, MeshKeepsASharpEdge) {
    const TemporaryFolder files;
    write_dart(files);
    Stage stage(far_camera + sun_ahead + red("shape = 'mesh', file = 'dart.gltf'"), &files);

    // The faces on either side of the edge along +X have the normals (1, 3, 2) and (1, -3, 2).
    for (const float y : {0.2F, -0.2F}) {
        EXPECT_NEAR(sunlight_at(stage, 2, y), 0.5 * 2 / std::sqrt(14), 0.03);
    }
}

TEST(DrawnCollider, HeightFieldFollowsItsHalfExtentsAndIsSmoothAcrossItsCells) {
    const InlineModule game("game", add_ridge);
    const std::string ridge = "shape = 'heightfield', file = 'recipe:ridge', half_extents = ";
    Stage stage(far_camera + sun_ahead + red(ridge + "[4, 4, 2]", "euler_degrees = [90, 0, 0]"),
                nullptr, &game);
    EXPECT_THAT(stage.shoot().red_extent(), spans(-4, 4, -2, 2));

    // Both sides slope at 45 degrees, yet the crest faces the sun.
    EXPECT_NEAR(sunlight_at(stage, 0.06F, 0), 0.5, 0.03);
    EXPECT_NEAR(sunlight_at(stage, 3.8F, 0), 0.5 * std::cos(pi / 4), 0.03);

    set(stage.engine, "shape/collider.half_extents=[2, 1, 3]");
    EXPECT_THAT(stage.shoot().red_extent(), spans(-2, 2, -3, 3));
}

TEST(DrawnCollider, EachShapeIsFramedByTheDefaultView) {
    const InlineModule game("game", add_ridge);
    const TemporaryFolder files;
    write_dart(files);
    for (const std::string collider :
         {"shape = 'capsule', radius = 10, half_height = 30", "shape = 'hull', file = 'dart.gltf'",
          "shape = 'mesh', file = 'dart.gltf'",
          "shape = 'heightfield', file = 'recipe:ridge', half_extents = [50, 9, 30]"}) {
        const std::vector<float> box =
            Stage(red(collider, "position = [70, 0, 9]"), &files, &game).shoot().red_extent();

        ASSERT_THAT(box, testing::SizeIs(4)) << collider;
        EXPECT_THAT(box, testing::Each(testing::AllOf(testing::Gt(-4.8F), testing::Lt(4.8F))));
        EXPECT_GT(std::max(box[1] - box[0], box[3] - box[2]), 6) << collider;
    }
}

TEST(DrawnCollider, IsAMagentaBoxWithOneWarningWhereNoPhysicsGivesItsSurface) {
    const InlineModule game("game", add_ridge);
    const Stage stage("use.physics = 'none'\n" + camera +
                          red("shape = 'heightfield', file = 'recipe:ridge'"),
                      nullptr, &game);

    for (int frame = 0; frame < 2; ++frame) {
        const auto [red, green, blue] = stage.shoot().at(0, 0);
        EXPECT_GT(std::min(red, blue), green + 100);
    }
    EXPECT_THAT(stage.warnings, ElementsAre(HasSubstr("orrery.physics/1")));
}

} // namespace
} // namespace orrery::test
