#include "stage.hpp"

#include <orrery/line_layer.hpp>

#include <memory>

namespace orrery::test {
namespace {

using testing::HasSubstr;

constexpr Color pure_red{1, 0, 0};

/// The middle of a row of pixels.
constexpr float mid_row = 0.0625F;

/// Its front lies in the plane z = 0.
const std::string backdrop = R"(
[[entity]]
transform = { position = [2, 0, -0.05], scale = [4, 4, 0.1] }
model = { color = [0, 0.5, 0] }
)";

/// A stage with the plugin's layer "marks", which draws `lines`.
class Lines : public testing::Test {
protected:
    Stage& open(const std::string& scene) {
        game_.descriptor().can_use = {uses_.data(), uses_.size()};
        return stage_.emplace(scene, nullptr, &game_);
    }

    void add_layer(const std::string& name, const Access& access = {}) {
        layers.push_back(std::make_unique<LineLayer>(
            *host_, name,
            [this](std::vector<Line>& out) {
                out = lines;
                on_draw();
            },
            access));
    }

    void TearDown() override { layers.clear(); }

    std::vector<Line> lines;
    std::function<void()> on_draw = [] {};
    std::vector<std::unique_ptr<LineLayer>> layers;

private:
    std::array<orr_str, 1> uses_ = Interfaces<orr_renderer>::ids;
    std::optional<Host> host_;
    InlineModule game_{"game", [this](orrery::Setup& setup) {
                           host_ = setup;
                           add_layer("marks");
                       }};
    std::optional<Stage> stage_;
};

TEST_F(Lines, AreDrawnInTheirOwnColourOnlyWhileTheirLayerIsShown) {
    const Stage& stage = open(camera);
    lines = {{{-3, mid_row, 0}, {2, mid_row, 0}, {0.5F, 0, 0}}};
    const Shot plain = stage.shoot();
    EXPECT_THAT(plain.red_extent(), testing::IsEmpty());

    // In sRGB, half of 255 is 188.
    stage.renderer.show_lines("marks");
    EXPECT_THAT(stage.shoot().red_extent(), spans(-3, 2, 0, 0.125F));
    EXPECT_THAT(stage.shoot().at(0, mid_row), is_about(188, 0, 0));

    stage.renderer.show_lines("marks", false);
    EXPECT_EQ(stage.shoot().pixels, plain.pixels);
}

TEST_F(Lines, AreFaintBehindASurfaceAndClearOnIt) {
    const Stage& stage = open(camera + backdrop);
    const auto [red, green, blue] = stage.shoot().at(2, mid_row);
    stage.renderer.show_lines("marks");

    lines = {{{-4, mid_row, 0}, {4, mid_row, 0}, pure_red}};
    EXPECT_THAT(stage.shoot().at(2, mid_row), is_about(255, 0, 0));

    lines = {{{-4, mid_row * 1.1, -1}, {4, mid_row * 1.1, -1}, pure_red}};
    EXPECT_THAT(stage.shoot().at(-2, mid_row), is_about(255, 0, 0));
    EXPECT_THAT(stage.shoot().at(2, mid_row),
                is_about(red * 4 / 5 + 51, green * 4 / 5, blue * 4 / 5));
}

TEST_F(Lines, StayClearOnASurfaceThatIsSeenAtAGrazingAngle) {
    // The line lies on the floor, 10 m ahead and 0.94 m below the eye.
    const Stage& stage = open(camera + R"(
        [[entity]]
        transform = { position = [0, -1.4375, 0], scale = [100, 1, 100] }
        model = { color = [0, 0.5, 0] })");
    lines = {{{-4, -0.9375, 0}, {4, -0.9375, 0}, pure_red}};
    stage.renderer.show_lines("marks");

    EXPECT_THAT(stage.shoot().at(1, -0.9375F), is_about(255, 0, 0));
}

TEST_F(Lines, KeepTheirPlaceFarFromTheOriginAndAtAnyLength) {
    Stage& stage = open(camera);
    set(stage.engine, "camera/transform.position.x=1e9");
    stage.renderer.show_lines("marks");

    lines = {{{1e9 + 2 + mid_row, -1e9, 0}, {1e9 + 2 + mid_row, 3, 0}, pure_red}};
    EXPECT_THAT(stage.shoot().red_extent(), spans(2, 2.125F, -5, 3));
}

TEST_F(Lines, AreCutWhereTheyPassBehindTheEye) {
    const Stage& stage = open(camera);
    stage.renderer.show_lines("marks");

    lines = {{{mid_row, -1, 0}, {-mid_row, -1, 20}, pure_red},
             {{-3, 2, 20}, {3, 2, 20}, pure_red},
             {{0, 0, 0}, {NAN, 0, 0}, pure_red}};
    const std::vector<float> box = stage.shoot().red_extent();
    EXPECT_THAT(box, spans(0, 0.125F, -5, -1));
}

TEST_F(Lines, TakeOneDrawCallHoweverManyThereAre) {
    const Stage& stage = open(camera);
    lines.assign(500, {{-1, 0, 0}, {1, 0, 0}, pure_red});
    EXPECT_FALSE(stage.shoot().pixels.empty());
    const orr_draw_counts without = stage.renderer.draw_counts();

    stage.renderer.show_lines("marks");
    EXPECT_FALSE(stage.shoot().pixels.empty());
    EXPECT_EQ(stage.renderer.draw_counts().draw_calls, without.draw_calls + 1);
    EXPECT_EQ(stage.renderer.draw_counts().instances, without.instances + 500);
}

TEST_F(Lines, OfCollidersOutlineOneThatHasNoModelAndChangeNoHash) {
    const std::string scene = camera + R"(
        [[entity]]
        transform = { position = [1, 0, -0.05] }
        body = {}
        collider = { shape = "box", half_extents = [2.0625, 1.0625, 0.05] })";
    Stage& stage = open(scene);
    const Shot plain = stage.shoot();
    stage.renderer.show_lines("colliders");
    const Shot lined = stage.shoot();

    for (const Vec2 edge : {Vec2{3.06F, 0}, Vec2{-1.06F, 0}, Vec2{2, 1.06F}, Vec2{2, -1.06F}}) {
        EXPECT_NE(lined.at(edge.x, edge.y), plain.at(edge.x, edge.y)) << edge.x << ", " << edge.y;
    }
    EXPECT_EQ(lined.at(2.3F, 0.3F), plain.at(2.3F, 0.3F));
    EXPECT_EQ(lined.at(3.5F, 0), plain.at(3.5F, 0));

    Engine undrawn(options_for(scene));
    stage.engine.step();
    undrawn.step();
    EXPECT_EQ(stage.engine.hash(), undrawn.hash());
}

TEST_F(Lines, OfAnUnknownLayerAreAnErrorThatListsTheLayers) {
    const Stage& stage = open(camera);
    const auto error = [&] { return error_of([&] { stage.renderer.show_lines("mark"); }); };
    EXPECT_THAT(error(), testing::EndsWith("there are colliders, contacts, joints, marks"));

    layers.clear();
    EXPECT_THAT(error(), testing::EndsWith("there are colliders, contacts, joints"));
}

TEST_F(Lines, NeedALayerWithAPlainNameOfItsOwnThatOnlyReads) {
    const Stage& stage = open(camera);
    const Access writes = Access::of(Write<Transform>(stage.engine.world()));

    EXPECT_THAT(error_of([&] { add_layer("marks"); }), HasSubstr("exists already"));
    EXPECT_THAT(error_of([&] { add_layer("a,b"); }), HasSubstr("lower-case letters"));
    EXPECT_THAT(error_of([&] { add_layer("other", writes); }), HasSubstr("may only read"));
}

TEST_F(Lines, ThatFailNameTheirLayer) {
    const Stage& stage = open(camera);
    on_draw = [] { throw Error("out of ink"); };
    stage.renderer.show_lines("marks");

    EXPECT_THAT(error_of([&] { static_cast<void>(stage.shoot()); }),
                HasSubstr("\"marks\": out of ink"));
}

} // namespace
} // namespace orrery::test
