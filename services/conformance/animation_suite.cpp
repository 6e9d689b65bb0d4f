#include "expect.hpp"
#include "suites.hpp"

#include <orrery/animation.hpp>
#include <orrery/model.hpp>
#include <orrery/plugin.hpp>

#include <array>
#include <cmath>

namespace orrery::conformance {
namespace {

// The model is a root, and a hand that is 1 m from it along X. The hand has the lower number, so a
// provider has to follow `node_order`.
constexpr std::uint32_t hand = 0;
constexpr std::uint32_t root = 1;
constexpr std::array node_order{root, hand};

constexpr orr_node node(std::string_view name, std::uint32_t parent, float x) {
    return {.name = to_abi(name),
            .parent = parent,
            .to_model = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1},
            .translation = {x, 0, 0},
            .rotation = {0, 0, 0, 1},
            .scale = {1, 1, 1}};
}

constexpr std::array nodes{node("Hand", root, 1), node("Root", ORR_MODEL_NONE, 0)};

// For two seconds, "Rise" lifts the root at 1 m/s, and "Turn" turns it a quarter around Z.
constexpr std::array<float, 2> times{0, 2};
constexpr std::array<float, 6> key_places{0, 0, 0, 0, 2, 0};
constexpr std::array<float, 8> turns{0, 0, 0, 1, 0, 0, 0.70710678F, 0.70710678F};
constexpr std::array channels{
    orr_channel{times.data(), key_places.data(), 2, 3, root, ORR_PATH_TRANSLATION, ORR_KEYS_LINEAR},
    orr_channel{times.data(), turns.data(), 2, 4, root, ORR_PATH_ROTATION, ORR_KEYS_LINEAR}};
constexpr std::array clips{orr_model_clip{to_abi("Rise"), channels.data(), 1, 2},
                           orr_model_clip{to_abi("Turn"), &channels[1], 1, 2}};

constexpr orr_model arm{.struct_size = sizeof(orr_model),
                        .node_count = nodes.size(),
                        .nodes = nodes.data(),
                        .clip_count = clips.size(),
                        .node_order = node_order.data(),
                        .clips = clips.data()};

const orr_model* load_arm(const Load& /*load*/) {
    return &arm;
}

struct ArmMaker {
    explicit ArmMaker(Setup& setup) { setup.resources().add_loader<load_arm>("conformance_arm"); }
};

EngineOptions with_arm(const OptionsFor& options_for, std::string_view animator) {
    static const ModuleDescriptor<ArmMaker> maker("conformance_arm", "1.0.0");
    EngineOptions options = options_for(fmt::format(R"(
        tick_rate = 100
        [[entity]]
        name = "arm"
        transform.position = [10, 0, 0]
        model.file = "recipe:conformance_arm"
        animator = {{ {} }}
        [[entity]]
        name = "statue"
        transform = {{}}
    )",
                                                    animator));
    options.modules.push_back(maker.abi());
    return options;
}

struct Rig {
    Rig(const OptionsFor& options_for, std::string_view animator)
        : engine(with_arm(options_for, animator)), animation(*engine.find<orr_animation>()),
          entity(engine.world().find("arm")) {}

    [[nodiscard]] float height(float lag = 0) const {
        const ModelPose pose = animation.pose(entity, lag);
        expect_equal(pose.node_count, nodes.size(), "the number of posed nodes");
        return pose.position(hand).y;
    }

    Engine engine;
    Animation animation;
    Entity entity;
};

void sampling(const OptionsFor& options_for) {
    const Rig stage(options_for, "");
    const auto hand_at = [&](std::uint32_t clip, float seconds) {
        const ModelPose pose = stage.animation.pose(arm, clip, seconds);
        expect_equal(pose.node_count, nodes.size(), "the number of posed nodes");
        return pose.position(hand);
    };
    expect_near(hand_at(0, 0.5F).y, 0.5, 1e-5, "the hand's height between two keys");
    expect_near(hand_at(0, 9).y, 2, 1e-5, "the hand's height after the last key");
    expect_near(hand_at(1, 0.5F).x, std::cos(pi / 8), 1e-4, "the hand's x a quarter into a turn");
    expect_near(hand_at(1, 0.5F).y, std::sin(pi / 8), 1e-4, "the hand's y a quarter into a turn");
}

void playing(const OptionsFor& options_for) {
    const auto height_after = [&](std::string_view animator, std::uint64_t ticks) {
        Rig stage(options_for, animator);
        step(stage.engine, ticks);
        return stage.height();
    };
    expect_near(height_after("", 250), 0.5, 1e-4, "the height 2.5 s into a loop of 2 s");
    expect_near(height_after("speed = 3", 50), 1.5, 1e-4, "the height at three times the speed");
    expect_near(height_after("loop = false", 250), 2, 1e-4, "the height after a clip's end");
}

void lagging(const OptionsFor& options_for) {
    Rig stage(options_for, "");
    step(stage.engine, 50);
    const std::uint64_t hash = stage.engine.hash();
    expect_near(stage.height(0.5F), 0.495, 1e-4, "the height half a tick ago");
    expect_equal(stage.engine.hash(), hash, "the hash after asking for a pose");
    expect(!stage.animation.pose(stage.engine.world().find("statue")),
           "an entity with no animator has no pose");
}

void named_nodes(const OptionsFor& options_for) {
    Rig stage(options_for, "clip = 'Turn'");
    step(stage.engine, 100);
    const DVec3 place = stage.animation.node_transform(stage.entity, "Hand").position;
    expect_near(place.x, 10 + std::sqrt(0.5), 1e-4, "the hand's x in the world");
    expect_near(place.y, std::sqrt(0.5), 1e-4, "the hand's y in the world");

    const std::string cause = expect_refusal(
        [&] { static_cast<void>(stage.animation.node_transform(stage.entity, "Tail")); },
        "find a node that the model lacks");
    expect(cause.find("Hand") != std::string::npos, "the error lists the nodes there are");
}

void poses_rewind(const OptionsFor& options_for) {
    Rig stage(options_for, "");
    step(stage.engine, 30);
    const Engine::Snapshot early = stage.engine.snapshot();
    const float height = stage.height();
    set(stage.engine, "arm/animator.clip=Turn");
    step(stage.engine, 30);
    expect(stage.height() != height, "another clip moves the hand");

    stage.engine.restore(early);
    expect_equal(stage.height(), height, "the height after a restore");
}

constexpr std::array animation_checks{
    Case{"a clip is sampled between its keys, through the hierarchy", sampling},
    Case{"an animator plays at its speed, and loops or holds", playing},
    Case{"a pose can lag, and asking changes nothing", lagging},
    Case{"a node is found in the world by its name", named_nodes},
    Case{"a pose rewinds with the world", poses_rewind, true}};

} // namespace

Suite animation_suite() {
    return {ORR_ANIMATION_ID, animation_checks};
}

} // namespace orrery::conformance
