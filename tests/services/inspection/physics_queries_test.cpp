// Ray and shape requests, put to a real engine.
#include "inspection/physics_queries.hpp"

#include "support/files.hpp"
#include "support/test_engine.hpp"

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>

#include <array>

namespace orrery::test {
namespace {

using testing::AllOf;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::IsEmpty;

using Rays = api::CastRaysRequest;
using Casts = api::CastShapesRequest;
using Overlaps = api::OverlapRequest;
using Result = api::HitsReply::Result;

constexpr float millimetre = 1e-3F;

std::string down(const std::string& more = "") {
    return "rays { origin: [0, 10, 0] direction: [0, -2, 0] " + more + " } ";
}

std::string field(const std::string& path, const std::string& text) {
    return "fields { path: '" + path + "' text: '" + text + "' } ";
}

std::string shape_at(const std::string& position, const std::string& more = "") {
    return "shapes { " + field("transform.position", position) + more + " } ";
}

std::vector<std::string> names(const Result& result) {
    std::vector<std::string> found;
    for (const api::ColliderHit& hit : result.hits()) {
        found.push_back(hit.collider_name());
    }
    return found;
}

template <class Request> api::HitsReply ask(const Engine& engine, const std::string& text) {
    Request request;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &request)) << text;
    return ask_physics(engine, request);
}

class PhysicsQueries : public testing::Test {
protected:
    template <class Request> Result first(const std::string& text) {
        return ask<Request>(engine, text).results().at(0);
    }

    template <class Request> std::string refusal(const std::string& text) {
        return error_of([&] { ask<Request>(engine, text); });
    }

    Engine engine{{.scene = read_scene(TARGETS_SCENE), .threads = 1}};
};

TEST_F(PhysicsQueries, ARayGivesThePointAndNormalOfItsFirstHit) {
    const Result result = first<Rays>("rays { origin: [0.3, 10, 0] direction: [0, -2, 0] }");
    ASSERT_THAT(names(result), ElementsAre("ball"));
    const api::ColliderHit& hit = result.hits(0);
    EXPECT_EQ(hit.collider(), to_string(engine.world().find("ball")));
    EXPECT_NEAR(hit.distance(), 4.6, millimetre);
    EXPECT_THAT(hit.point(), ElementsAre(DoubleNear(0.3, millimetre), DoubleNear(5.4, millimetre),
                                         DoubleNear(0, millimetre)));
    EXPECT_THAT(hit.normal(), ElementsAre(FloatNear(0.6F, millimetre), FloatNear(0.8F, millimetre),
                                          FloatNear(0, millimetre)));
}

TEST_F(PhysicsQueries, AllHitsComeNearestFirstAndALimitKeepsTheCount) {
    const Result all = first<Rays>(down() + "all: true");
    ASSERT_THAT(names(all), ElementsAre("ball", "shelf", "floor"));
    EXPECT_EQ(all.hits(1).body_name(), "cart");

    const Result some = first<Rays>(down() + "all: true limit: 2");
    EXPECT_THAT(names(some), ElementsAre("ball", "shelf"));
    EXPECT_EQ(some.count(), 3);
}

TEST_F(PhysicsQueries, EachRayOfABatchHasItsOwnFilterAndReach) {
    const api::HitsReply reply =
        ask<Rays>(engine, down("filter { mask: 2 }") + down("filter { ignore: 'cart' }") +
                              down("filter { sensors: true } distance: 5") + down("distance: 4") +
                              "all: true");
    ASSERT_EQ(reply.results_size(), 4);
    EXPECT_THAT(names(reply.results(0)), ElementsAre("shelf"));
    EXPECT_THAT(names(reply.results(1)), ElementsAre("ball", "floor"));
    EXPECT_THAT(names(reply.results(2)), ElementsAre("", "ball"));
    EXPECT_THAT(names(reply.results(3)), IsEmpty());
}

TEST_F(PhysicsQueries, ACastShapeStopsWhereItsSizeAndTurnSay) {
    const std::string capsule =
        "direction: [0, -1, 0] " + field("collider", R"({ shape = "capsule", half_height = 2 })");
    const api::HitsReply reply = ask<Casts>(
        engine, shape_at("[9, 10, 0]", capsule) +
                    shape_at("[9, 10, 0]", capsule + field("transform.euler_degrees", "[0,0,90]")) +
                    shape_at("[9, 10, 0]", capsule + "distance: 7"));
    EXPECT_NEAR(reply.results().at(0).hits().at(0).distance(), 7.5, 10 * millimetre);
    EXPECT_NEAR(reply.results().at(1).hits().at(0).distance(), 9.5, 10 * millimetre);
    EXPECT_THAT(names(reply.results().at(2)), IsEmpty());
}

TEST_F(PhysicsQueries, AnOverlapListsTheDeepestFirstAndReachesAcrossAGap) {
    const std::string sphere = field("collider.radius", "1.5");
    const Result touching = first<Overlaps>(shape_at("[0, 3.6, 0]", sphere));
    ASSERT_THAT(names(touching), ElementsAre("ball", "shelf"));
    EXPECT_NEAR(touching.hits(0).distance(), -0.6, millimetre);
    EXPECT_NEAR(touching.hits(1).distance(), -0.4, millimetre);
    EXPECT_THAT(names(first<Overlaps>(shape_at("[0, 3.6, 0]", sphere + "distance: 2.2"))),
                ElementsAre("ball", "shelf", "floor"));
}

TEST_F(PhysicsQueries, SeeAnEditAndARewindAtOnce) {
    const Engine::Snapshot start = engine.snapshot();
    EXPECT_THAT(names(first<Rays>(down())), ElementsAre("ball"));
    set(engine, "ball/transform.position.x=20");
    EXPECT_THAT(names(first<Rays>(down())), ElementsAre("shelf"));
    engine.restore(start);
    EXPECT_THAT(names(first<Rays>(down())), ElementsAre("ball"));
}

TEST_F(PhysicsQueries, ChangeNoHashEvenBetweenTheSystemsOfATick) {
    Engine unasked({.scene = read_scene(TARGETS_SCENE), .threads = 1});
    while (engine.tick() < 240) {
        EXPECT_EQ(first<Rays>(down() + "all: true").count(), 3);
        EXPECT_EQ(first<Casts>(shape_at("[0, 10, 0]", "direction: [0, -1, 0]")).count(), 1);
        EXPECT_EQ(first<Overlaps>(shape_at("[9, 0, 0]")).count(), 1);
        ASSERT_EQ(engine.hash(), unasked.hash()) << "at tick " << engine.tick();
        engine.step_system();
        unasked.step_system();
    }
}

TEST_F(PhysicsQueries, RefuseABadRayAndSayWhichOne) {
    EXPECT_EQ(refusal<Rays>(down() + "rays { origin: [0, 0, 0] direction: [0, 0, 0] }"),
              "query 1: the direction must not be zero");
    EXPECT_THAT(refusal<Rays>("rays { origin: [0, nan, 0] direction: [0, 1, 0] }"),
                HasSubstr("the origin must be finite"));
    EXPECT_THAT(refusal<Rays>("rays { origin: [0, 0, 0] direction: [0, 1e300, 0] }"),
                HasSubstr("the direction must be finite"));
    EXPECT_EQ(refusal<Rays>("rays { origin: [0, 0] }"), "the origin must be 3 numbers, not 2");
    for (const std::string distance : {"-1", "nan", "inf"}) {
        EXPECT_THAT(refusal<Rays>(down("distance: " + distance)), HasSubstr("the distance must"));
    }
    EXPECT_THROW(ask<Rays>(engine, down() + down("filter { ignore: 'bal' }")), Absent);
    EXPECT_THAT(names(first<Rays>(down())), ElementsAre("ball"));
}

TEST_F(PhysicsQueries, RefuseABadShape) {
    const auto with = [&](const std::string& path, const std::string& text) {
        return refusal<Overlaps>(shape_at("[0, 0, 0]", field(path, text)));
    };
    EXPECT_THAT(with("collider.shape", "spere"), HasSubstr("did you mean \"sphere\"?"));
    EXPECT_THAT(with("collider.radius", "0"), HasSubstr("collider.radius must be above 0"));
    EXPECT_THAT(with("transform.position.x", "nan"), HasSubstr("a finite number"));
    EXPECT_THAT(with("body.mass", "1"), HasSubstr("only a collider and a transform"));
    EXPECT_THAT(with("ball/collider.radius", "1"), HasSubstr("only a collider and a transform"));
    EXPECT_THAT(with("collider.shape", "hull"), HasSubstr("needs a file"));
    EXPECT_THAT(refusal<Casts>(shape_at("[0, 0, 0]")), HasSubstr("the direction must be 3"));
}

TEST_F(PhysicsQueries, RefuseMoreThanARequestOrAReplyCanHold) {
    std::string rays;
    for (int i = 0; i < 10000; ++i) {
        rays += down();
    }
    EXPECT_EQ(ask<Rays>(engine, rays).results_size(), 10000);
    EXPECT_THAT(refusal<Rays>(rays + down()), HasSubstr("at most 10000 queries"));
    set(engine, "ball/name=" + std::string(200, 'b'));
    EXPECT_THAT(refusal<Rays>(rays), HasSubstr("too many hits for one reply"));
}

/// A scene with a floor, and two copies of a tetrahedron that stands on a corner 1 m below its
/// origin: one beside the scene, and one outside its folder.
class HullQueries : public testing::Test {
protected:
    Engine start(const std::string& plugins) const {
        constexpr std::array<float, 12> corners{0, -1, 0, 1, 1, 0, -1, 1, 1, -1, 1, -1};
        constexpr std::array<std::uint8_t, 12> faces{0, 1, 2, 0, 2, 3, 0, 3, 1, 1, 3, 2};
        std::string buffer(reinterpret_cast<const char*>(corners.data()), sizeof corners);
        buffer.append(faces.begin(), faces.end());
        for (const std::string stem : {"scene/spike", "spike"}) {
            folder.write(stem + ".bin", buffer);
            folder.write(stem + ".gltf",
                         R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
                "nodes": [{"mesh": 0}],
                "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
                "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                    {"bufferView": 0, "byteOffset": 48, "componentType": 5121, "count": 12,
                     "type": "SCALAR"}],
                "bufferViews": [{"buffer": 0, "byteLength": 60}],
                "buffers": [{"uri": "spike.bin", "byteLength": 60}]})");
        }
        const std::string scene = folder.write("scene/scene.toml", "plugins = " + plugins + R"(
            [[entity]]
            transform.position = [0, -0.5, 0]
            collider = { shape = "box", half_extents = [9, 0.5, 9] })");
        return Engine({.scene = read_scene(scene), .threads = 1});
    }

    static float drop(const Engine& engine, const std::string& file) {
        const std::string hull = field("collider.shape", "hull") + field("collider.file", file);
        const api::HitsReply reply =
            ask<Casts>(engine, shape_at("[0, 5, 0]", hull + "direction: [0, -1, 0]"));
        return reply.results().at(0).hits().at(0).distance();
    }

    TemporaryFolder folder;
};

TEST_F(HullQueries, TakeAFileInsideTheRootsAndNoOther) {
    const Engine engine = start("['gltf']");
    const std::uint64_t hash = engine.hash();
    EXPECT_NEAR(drop(engine, "spike.gltf"), 4, 10 * millimetre);
    for (const std::string& file : {std::string("../spike.gltf"), folder / "spike.gltf"}) {
        EXPECT_THAT(error_of([&] { drop(engine, file); }), HasSubstr("is outside the folders"));
    }
    EXPECT_EQ(engine.hash(), hash);
}

TEST_F(HullQueries, RefuseTheSameFileAsATriangleMesh) {
    const Engine engine = start("['gltf']");
    const std::string mesh = field("collider.shape", "mesh") + field("collider.file", "spike.gltf");
    EXPECT_THAT(error_of([&] { ask<Overlaps>(engine, shape_at("[0, 0, 0]", mesh)); }),
                HasSubstr("must be a sphere, a box, a capsule or a hull"));
}

TEST_F(HullQueries, StartNoLoaderAndSayHowToGetOne) {
    const Engine engine = start("[]");
    EXPECT_THAT(error_of([&] { drop(engine, "spike.gltf"); }),
                AllOf(HasSubstr("spike.gltf"), HasSubstr("--plugin gltf")));
    EXPECT_EQ(engine.modules().find("gltf"), nullptr);
}

TEST(QueriesWithoutPhysics, AreRefusedWithTheInterfaceThatIsMissing) {
    const Engine engine(options_for("use.physics = 'none'"));
    EXPECT_THAT(error_of([&] { ask<Rays>(engine, down()); }), HasSubstr("orrery.physics/1"));
}

} // namespace
} // namespace orrery::test
