#include "stage.hpp"

namespace orrery::test {
namespace {

using testing::HasSubstr;

constexpr orr_size size{side, side};

std::string box(const std::string& name, const std::string& position) {
    return "\n[[entity]]\nname = '" + name + "'\nmodel = {}\ntransform = { position = " + position +
           " }\n";
}

std::string name_at(const Stage& stage, std::uint32_t x, std::uint32_t y) {
    const auto hit = stage.renderer.pick(x, y, size);
    return hit ? stage.engine.world().label(hit->entity) : "the sky";
}

TEST(Picking, GivesThePointAndItsDistanceFarFromTheOrigin) {
    Stage stage(camera + red_box);
    set(stage.engine, "camera/transform.position.x=1e9");
    set(stage.engine, "box/transform.position.x=1e9");
    const std::uint64_t hash = stage.engine.hash();
    const Shot before = stage.shoot();

    // The centre of this pixel lies 4.5 pixels right of the middle, and 2.5 above it.
    const PickHit hit = stage.renderer.pick(44, 37, size).value_or(PickHit{});
    EXPECT_EQ(hit.entity, stage.engine.world().find("box"));
    EXPECT_LT(length(hit.point - DVec3{1e9 + 4.5 / 8, 2.5 / 8, 0}), 1e-3);
    EXPECT_NEAR(hit.distance, length(Vec3{4.5F / 8, 2.5F / 8, 10}), 1e-3);
    EXPECT_EQ(hit.batch, 0);

    EXPECT_EQ(stage.engine.hash(), hash);
    EXPECT_EQ(stage.shoot().pixels, before.pixels);
}

TEST(Picking, TellsInstancesApartAndTakesTheNearest) {
    const Stage stage(camera + box("far", "[0, 0, -3]") + box("near", "[0, 0, 0]") +
                      box("farther", "[0, 0, -6]") + box("left", "[-2, 0, 0]") +
                      box("ball", "[0, 2, 0]") + "collider = {}");
    EXPECT_EQ(name_at(stage, 40, 40), "near");
    EXPECT_EQ(name_at(stage, 24, 40), "left");
    EXPECT_EQ(name_at(stage, 40, 24), "ball");
    EXPECT_EQ(name_at(stage, 40, 56), "the sky");
}

TEST(Picking, AgreesWithThePictureInAViewThatFramesTheScene) {
    const Stage stage(red_box);
    const Shot shot = stage.shoot();
    int hits = 0;
    for (std::uint32_t x = 1; x + 1 < side; ++x) {
        const auto is_red = [&](std::size_t column) {
            const std::uint8_t* color = &shot.pixels[3 * (std::size_t{30} * side + column)];
            return color[0] > 2 * color[2];
        };
        if (is_red(x - 1) == is_red(x + 1)) {
            EXPECT_EQ(name_at(stage, x, 30), is_red(x) ? "box" : "the sky") << x;
            hits += is_red(x) ? 1 : 0;
        }
    }
    EXPECT_GT(hits, 20);
}

TEST(Picking, GoesThroughTheHolesOfAMask) {
    // A square from -2 to 2, whose opacity rises from nothing on the left to one on the right.
    const TemporaryFolder files;
    constexpr std::array<float, 28> vertices{-2, -2, 0, 1, 1, 1, 0, 2, -2, 0, 1, 1, 1, 1,
                                             -2, 2,  0, 1, 1, 1, 0, 2, 2,  0, 1, 1, 1, 1};
    files.write("mask.bin", {reinterpret_cast<const char*>(vertices.data()), sizeof vertices});
    files.write("mask.gltf", R"({
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [
            {"attributes": {"POSITION": 0, "COLOR_0": 1}, "mode": 5, "material": 0}]}],
        "materials": [{"alphaMode": "MASK"}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 4, "type": "VEC4"}],
        "bufferViews": [{"buffer": 0, "byteLength": 112, "byteStride": 28}],
        "buffers": [{"uri": "mask.bin", "byteLength": 112}]})");
    const Stage stage(camera + box("behind", "[0, 0, -2]") +
                          "[[entity]]\nname = 'mask'\nmodel = { file = 'mask.gltf' }",
                      &files);

    EXPECT_EQ(name_at(stage, 40, 40), "mask");
    EXPECT_EQ(name_at(stage, 39, 40), "behind");
}

TEST(Picking, RefusesAPixelOutsideThePicture) {
    const Stage stage(camera);
    EXPECT_THAT(error_of([&] { name_at(stage, 80, 3); }), HasSubstr("80, 3 is outside"));
    EXPECT_THAT(error_of([&] { EXPECT_FALSE(stage.renderer.pick(0, 0)); }), HasSubstr("0x0"));
}

} // namespace
} // namespace orrery::test
