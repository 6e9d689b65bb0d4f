// Animators: time, fades, blends, machines and events.
#include "puppet.hpp"

namespace orrery::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;

TEST(Playback, LoopsOrHoldsAtItsSpeedInEitherDirection) {
    const auto x_after = [](const std::string& fields, std::uint64_t ticks) {
        Puppet puppet("animator = { " + fields + " }");
        puppet.step(ticks);
        return puppet.at(root).x;
    };
    EXPECT_NEAR(x_after("", 250), 0.5, 1e-5);
    EXPECT_NEAR(x_after("speed = 3", 50), 1.5, 1e-5);
    EXPECT_NEAR(x_after("speed = -1", 250), 1.5, 1e-5);
    EXPECT_NEAR(x_after("start = 0.25", 10), 0.6, 1e-5);
    EXPECT_NEAR(x_after("speed = -1, loop = false", 50), 1.5, 1e-5);
    EXPECT_EQ(x_after("speed = -1, loop = false", 250), 0);
    EXPECT_EQ(x_after("loop = false", 250), 2);
    EXPECT_EQ(x_after("speed = 3e38, loop = false", 1), 2);
    EXPECT_EQ(x_after("clip = '6'", 50), 0);
}

TEST(Playback, FadesEvenlyToANewClipWhileTheOldOneGoesOn) {
    Puppet puppet("animator = { clip = 'Slide', fade = 0.4 }");
    puppet.step(100);
    puppet.set("animator.clip=Rise");
    puppet.step(10);
    EXPECT_THAT(puppet.at(root), is_at(0.75 * 1.1, 0.25 * 0.1, 0));
    puppet.step(32);
    EXPECT_THAT(puppet.at(root), is_at(0, 0.42, 0));
    EXPECT_THAT(*puppet.engine.get("puppet/playback.tracks").as<Value::List>(), SizeIs(1));
}

TEST(Playback, FadesRotationsHalfWayAtHalfTime) {
    Puppet puppet("animator = { clip = 'Swing', start = 0.6, speed = 0 }");
    puppet.set("animator.clip='6'");
    puppet.step(10);
    EXPECT_THAT(puppet.at(hand), is_at(0.9 * std::cos(0.9), 2 + 0.9 * std::sin(0.9), 0));
}

TEST(Playback, NeverJumpsHoweverOftenAFadeIsInterrupted) {
    Puppet puppet("animator = { clip = 'Slide', fade = 0.5, loop = false }");
    const std::array<std::string, 3> clips{"Away", "Rise", "Slide"};
    Random random(1, "interruptions", 0, 0);
    float farthest = 0;
    for (std::size_t tick = 0, next = 0; tick < 600; ++tick) {
        if (random.between(0, 1) < (tick < 300 ? 0.05F : 0.9F)) {
            puppet.set("animator.clip=" + clips.at(next++ % 3));
        }
        const Vec3 before = puppet.at(root);
        puppet.step();
        farthest = std::max(farthest, length(puppet.at(root) - before));
    }
    // A tick covers a fiftieth of the at most 3.61 m between two clips, and 0.01 m within one.
    EXPECT_LT(farthest, 3.61 / 50 + 0.01);
    EXPECT_GT(farthest, 0.03);
}

TEST(Playback, RestartsOnceWhenAsked) {
    Puppet puppet("animator = { loop = false, fade = 0 }");
    puppet.step(300);
    EXPECT_TRUE(*puppet.engine.get("puppet/playback.ended").as<bool>());
    puppet.set("animator.restart=true");
    puppet.step(30);
    EXPECT_THAT(puppet.at(root), is_at(0.3, 0, 0));
    EXPECT_FALSE(*puppet.engine.get("puppet/playback.ended").as<bool>());
}

constexpr std::string_view blending = R"(
    animator = { clip = 'Mix' }
    animation_parameters = [{ name = 'other' }, { name = 'lift', value = 1.5 }]
    clip_markers = [{ clip = 'Slide', time = 1, name = 'slide' },
                    { clip = 'Rise', time = 0.5, name = 'rise' }]
    [[entity.animation_blends]]
    name = 'Mix'
    parameter = 'lift'
    points = [{ clip = 'Away', at = 0 }, { clip = 'Slide', at = 1 }, { clip = 'Rise', at = 3 }])";

TEST(Blends, KeepTheirClipsAtOnePhase) {
    // A quarter of Rise makes a cycle of 1.75 s.
    Puppet puppet(blending);
    puppet.step(70);
    EXPECT_THAT(puppet.at(root), is_at(0.75 * 0.8, 0.25 * 0.4, 0));

    puppet.set("animation_parameters.list[1].value=99");
    puppet.step(20);
    EXPECT_THAT(puppet.at(root), is_at(0, 0.6, 0));

    puppet.set("animation_parameters.list[1].value=-99");
    puppet.step();
    EXPECT_THAT(puppet.at(root), is_at(0, 0, 3));
}

TEST(Blends, GiveOnlyTheHeavierClipsEvents) {
    Puppet puppet(blending);
    puppet.step(175);
    EXPECT_THAT(puppet.events, ElementsAre("88 slide"));
}

TEST(ClipEvents, AreEachSeenOnceInEveryLoop) {
    const auto events_at = [](const std::string& fields, std::uint64_t ticks) {
        Puppet puppet("animator = { clip = 'Rise', " + fields + R"( }
            clip_markers = [{ clip = 'Rise', name = 'start' },
                            { clip = 'Rise', time = 0.255, name = 'early' },
                            { clip = 'Rise', time = 1, name = 'end' },
                            { clip = 'Slide', time = 0.5, name = 'never' }])");
        puppet.step(ticks);
        return puppet.events;
    };
    EXPECT_THAT(events_at("loop = false", 300),
                ElementsAre("1 start", "26 early", testing::AnyOf("100 end", "101 end")));
    EXPECT_THAT(events_at("loop = false, speed = -2", 300),
                ElementsAre("1 end", "38 early", testing::AnyOf("50 start", "51 start")));
    EXPECT_THAT(events_at("speed = 0", 10), SizeIs(0));

    // Ticks that land exactly on markers, and ticks that hold several loops.
    EXPECT_THAT(events_at("speed = 25", 42), SizeIs(3 * 11));
    EXPECT_THAT(events_at("speed = 1", 1050), SizeIs(3 * 11));
    EXPECT_THAT(events_at("speed = 350", 3), SizeIs(3 * 11));
    EXPECT_THAT(events_at("speed = -350", 3), SizeIs(3 * 10));
}

constexpr std::string_view machine = R"(
    animation_parameters = [{ name = 'speed' }, { name = 'jump' }]
    [entity.animation_machine]
    states = [{ name = 'rest', clip = 'Away' }, { name = 'Slide', speed = 2 },
              { name = 'leap', clip = 'Rise', loop = false }]
    transitions = [{ to = 'leap', trigger = 'jump', fade = 0 },
                   { from = 'leap', to = 'rest', at_end = true },
                   { from = 'rest', to = 'Slide', parameter = 'speed', above = 1, fade = 0.1 },
                   { from = 'Slide', to = 'rest', parameter = 'speed', below = 0.5 }])";

TEST(Machines, FollowAParameterPastItsThresholds) {
    Puppet puppet(machine);
    const auto state_at = [&](const std::string& speed) {
        puppet.set("animation_parameters.list[0].value=" + speed);
        puppet.step(20);
        return puppet.text("animation_machine.state");
    };
    EXPECT_THAT(puppet.at(root), is_at(0, 0, 3));
    EXPECT_EQ(state_at("1"), "rest");
    EXPECT_EQ(state_at("1.5"), "Slide");
    EXPECT_THAT(puppet.at(root), is_at(0.4, 0, 0));
    EXPECT_EQ(state_at("0.7"), "Slide");
    EXPECT_EQ(state_at("0.2"), "rest");
}

TEST(Machines, UseUpATriggerAndLeaveWhenTheClipEnds) {
    Puppet puppet(machine);
    puppet.set("animation_parameters.list[1].value=1");
    puppet.step(99);
    EXPECT_EQ(puppet.number("animation_parameters.list[1].value"), 0);
    EXPECT_THAT(puppet.at(root), is_at(0, 0.99, 0));
    puppet.step(3);
    EXPECT_EQ(puppet.text("animation_machine.state"), "rest");

    puppet.set("animation_machine.state=Slide");
    puppet.step();
    EXPECT_EQ(puppet.text("animator.clip"), "Slide");
}

TEST(Playback, RewoundThroughACrossFadeGivesTheSamePoseBitsWithOrWithoutDerivedData) {
    Puppet puppet("limb_ik = [{ joint = 'Hand', position = [0.3, 2.2, 0.4], weight = 0.5 }]\n"
                  "animation_layers = [{ clip = 'Swing', weight = 0.3 }]" +
                  std::string(blending));
    puppet.step(30);
    const Engine::Snapshot before = puppet.engine.snapshot();
    std::vector<std::pair<std::uint64_t, std::vector<std::uint32_t>>> seen;
    for (int tick = 0; tick < 50; ++tick) {
        if (tick == 5 || tick == 12) {
            puppet.set(tick == 5 ? "animator.clip=Curves" : "animator.clip=Arc");
        }
        puppet.step();
        seen.emplace_back(puppet.engine.hash(), puppet.bits(0.5F));
    }
    EXPECT_NE(seen[10].second, seen[11].second);

    puppet.engine.restore(before);
    for (const auto& [hash, bits] : seen) {
        puppet.engine.drop_derived();
        puppet.step();
        ASSERT_EQ(puppet.bits(0.5F), bits);
        ASSERT_EQ(puppet.engine.hash(), hash);
    }
}

TEST(Playback, ComesAndGoesWithTheAnimator) {
    Puppet puppet("");
    const Write<Animator> animators(puppet.engine.world());
    const Read<Playback> playbacks(puppet.engine.world());
    edit(puppet.engine, [&] { animators.attach(puppet.entity, {.start = 0.5F}); });
    EXPECT_THAT(puppet.at(root), is_at(1, 0, 0));
    puppet.step(10);
    EXPECT_THAT(puppet.at(root), is_at(1.1, 0, 0));

    edit(puppet.engine, [&] { animators.detach(puppet.entity); });
    puppet.step();
    EXPECT_FALSE(puppet.pose());
    EXPECT_EQ(playbacks.size(), 0);
    EXPECT_EQ(playbacks.owned(&Playback::tracks).size(), 0);
}

TEST(Playback, LeavesAWorldWithNothingAnimatedAsItWouldBeWithoutTheSubsystem) {
    const std::string scene = "[[entity]]\nvelocity = { linear = [1, 0, 0] }\ntransform = {}";
    Engine with(options_for(scene));
    Engine without(options_for("use = { animation = 'none' }\n" + scene));
    step(with, 5);
    step(without, 5);
    EXPECT_EQ(without.find<orr_animation>(), nullptr);
    EXPECT_EQ(with.hash(), without.hash());
}

TEST(Playback, ReportsAnUnknownClipInTheNextTickAndCanBePosedUntilThen) {
    Puppet puppet("animator = {}");
    puppet.set("animator.clip=Wlak");
    EXPECT_THAT(puppet.at(root), is_at(0, 0, 0));
    EXPECT_THAT(error_of([&] { puppet.step(); }),
                HasSubstr(R"(entity "puppet": it has no clip "Wlak"; its clips are Slide, Rise, )"
                          "Away, Swing, Curves, Arc, 6"));
}

TEST(AnimatedScenes, AreRefusedWithTheEntityAndTheMistake) {
    const std::string playing = "animator = {}\n";
    const std::string blend = playing + "animation_parameters = [{ name = 'p' }]\n"
                                        "animation_blends = [{ name = 'b', parameter = ";
    const std::string states = "animation_machine = { states = [{ name = 'Rise' }], transitions = ";
    const std::vector<std::pair<std::string, std::string>> cases{
        {"animator = { clip = '7' }", R"(no clip "7"; its clips are Slide,)"},
        {playing + "animation_layers = [{ mask = 'Arm' }]", R"(no joint "Arm"; its joints are)"},
        {playing + "clip_markers = [{ time = 2.1, name = 'x' }]", R"("x" lies past the end)"},
        {playing + "root_motion = {}", R"(no joint "")"},
        {playing + "limb_ik = [{ joint = 'Head' }]", R"("Head" ends no limb)"},
        {playing + "look_ik = [{ joint = 'Eye' }]", R"(no joint "Eye")"},
        {"look_ik = [{ joint = 'Head' }]", "its look_ik needs an animator"},
        {"attachment = { joint = 'Head' }", "its attachment needs a parent"},
        {blend + "'q' }]", R"(no parameter "q"; its parameters are p)"},
        {blend + "'p' }]", R"(blend "b" needs points)"},
        {blend + "'p', points = [{ at = 1 }, { at = 1 }] }]", "each with a higher"},
        {states + "[{ to = 'Fall' }] }", R"(no state "Fall"; its states are Rise)"},
        {states + "[{ to = 'Rise', trigger = 'go' }] }", R"(no parameter "go"; it has none)"},
        {states + "[{ to = 'Rise', above = 1 }] }", R"(must give "parameter")"},
    };
    for (const auto& [components, mistake] : cases) {
        const std::string error = error_of([&] { const Puppet puppet(components); });
        EXPECT_THAT(error, HasSubstr(R"(entity "puppet": )")) << components;
        EXPECT_THAT(error, HasSubstr(mistake));
    }
    EXPECT_THAT(error_of([] { const Engine engine(options_for("[[entity]]\nanimator = {}")); }),
                HasSubstr("its animator needs a model with a file"));
}

} // namespace
} // namespace orrery::test
