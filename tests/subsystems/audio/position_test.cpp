// Where a sound is, and what lies around it, measured from the samples against formulas.
#include "booth.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

namespace orrery::test {
namespace {

double level(const std::string& scene) {
    return Booth(scene).steady().rms();
}

std::vector<double> levels(const std::string& scene, Speakers speakers) {
    std::vector<double> levels;
    for (const Signal& channel : Booth(scene, speakers).channels(24)) {
        levels.push_back(channel.after(0.1).rms());
    }
    return levels;
}

TEST(Panning, MakesASourceOnTheRightLouderOnTheRight) {
    for (const Speakers speakers : {Speakers::stereo, Speakers::headphones}) {
        const std::vector right = levels(tone_at("[2, 0, 0]"), speakers);
        const std::vector left = levels(tone_at("[-2, 0, 0]"), speakers);
        const std::vector ahead = levels(tone_at("[0, 0, -2]"), speakers);
        EXPECT_GT(decibels(right[1] / right[0]), 4);
        EXPECT_GT(decibels(left[0] / left[1]), 4);
        EXPECT_NEAR(decibels(ahead[0] / ahead[1]), 0, 0.5);
    }
}

TEST(Panning, TurnsWithTheListenerFarFromTheOrigin) {
    const std::vector sides = levels(tone_at("[1e9, 0, -2]") + R"(
        [[entity]]
        transform = { position = [1e9, 0, 0], euler_degrees = [0, 90, 0] }
        listener = {})",
                                     Speakers::stereo);
    const std::vector near_origin = levels(tone_at("[2, 0, 0]"), Speakers::stereo);
    EXPECT_NEAR(sides[0], near_origin[0], 1e-3);
    EXPECT_NEAR(sides[1], near_origin[1], 1e-3);
}

TEST(Panning, ChoosesTheNearestSpeakerOfASurroundLayout) {
    const auto loudest = [](const std::string& position, Speakers speakers) {
        const std::vector all = levels(tone_at(position), speakers);
        return std::ranges::max_element(all) - all.begin();
    };
    EXPECT_EQ(loudest("[-2, 0, -2]", Speakers::quad), 0);
    EXPECT_EQ(loudest("[2, 0, 2]", Speakers::quad), 3);
    EXPECT_EQ(loudest("[-2, 0, 1]", Speakers::five_one), 4);
    EXPECT_EQ(loudest("[1, 0, 2]", Speakers::seven_one), 5);
    EXPECT_EQ(loudest("[2, 0, 0]", Speakers::seven_one), 7);
}

TEST(Headphones, ReachTheFarEarLaterByTheWidthOfAHead) {
    const std::string click =
        "[[entity]]\ntransform.position = [1, 0, 0]\n"
        "sound = { file = 'recipe:synth?wave=noise&decay=0.01', start_tick = 6 }";
    const std::vector ears = Booth(click, Speakers::headphones).channels(12);
    const double lag = ears[0].onset(ears[0].peak() / 4) - ears[1].onset(ears[1].peak() / 4);
    // Woodworth's formula gives 0.66 ms for a head of radius 8.75 cm.
    EXPECT_NEAR(lag, 0.00066, 0.0002);
}

TEST(Listener, IsThePlayersOwnThenTheScenesThenACamera) {
    Booth booth(tone_at("[0, 0, 0]") + R"(
        [[entity]]
        transform.position = [0, 0, 8]
        camera = {}
        [[entity]]
        name = "ears"
        transform.position = [0, 0, 4]
        listener = {}
        [[entity]]
        name = "player"
        transform.position = [0, 0, 2])");
    const double at_four = booth.steady().rms();
    set(booth.engine, "local_audio.listener='player'");
    EXPECT_NEAR(booth.steady().rms() / at_four, 2, 0.02);
    booth.engine.submit(DespawnEntity{"player"});
    booth.engine.submit(DespawnEntity{"ears"});
    EXPECT_NEAR(booth.steady().rms() / at_four, 0.5, 0.005);
}

TEST(Distance, LowersTheLevelAsTheModelSays) {
    const double nearest = level(tone_at("[0, 0, -0.5]"));
    for (const auto& [radius, rolloff] :
         {std::pair{1.0, 1.0}, {3.0, 1.0}, {2.0, 0.5}, {1.0, 0.0}}) {
        for (const double distance : {0.7, 2.0, 10.0, 200.0}) {
            const double gain = radius / (radius + rolloff * (std::max(distance, radius) - radius));
            const double heard = level(
                tone_at(fmt::format("[0, 0, {}]", -distance),
                        fmt::format("sound.radius = {}\nsound.rolloff = {}", radius, rolloff)));
            EXPECT_NEAR(decibels(heard / nearest), decibels(gain), 0.1)
                << distance << " m, radius " << radius << ", rolloff " << rolloff;
        }
    }
}

TEST(Cone, LowersTheLevelAwayFromItsAxis) {
    const auto turned_by = [](int degrees) {
        return level(tone_at(
            "[0, 0, 1]",
            fmt::format(
                "transform.euler_degrees = [0, {}, 0]\n"
                "sound.cone = {{ inner_angle = 0.5236, outer_angle = 1.5708, outer_volume = 0.2 }}",
                degrees)));
    };
    const double plain = level(tone_at("[0, 0, 1]"));
    EXPECT_NEAR(turned_by(25) / plain, 1, 0.01);
    EXPECT_NEAR(turned_by(60) / plain, 0.6, 0.01);
    EXPECT_NEAR(turned_by(180) / plain, 0.2, 0.01);
}

double pitch_of(const std::string& scene) {
    return Booth(scene).steady().frequency();
}

TEST(Doppler, RaisesAToneThatApproachesAtATenthOfTheSpeedOfSoundTo1111) {
    EXPECT_NEAR(pitch_of(tone_at("[0, 0, -40]", "velocity.linear = [0, 0, 34.3]")), 1111.1,
                1111.1 * 0.003);
}

TEST(Doppler, FollowsTheListenerAnAncestorAndTheSettings) {
    EXPECT_NEAR(pitch_of(tone_at("[0, 0, -4]", "velocity.linear = [0, 0, -34.3]")), 909.1, 1);
    EXPECT_NEAR(pitch_of(tone_at("[0, 0, -40]") + "[[entity]]\ntransform = {}\nlistener = {}\n"
                                                  "velocity.linear = [0, 0, -34.3]"),
                1100, 1);
    EXPECT_NEAR(
        pitch_of("[[entity]]\nname = 'train'\ntransform = {}\nvelocity.linear = [0, 0, 34.3]" +
                 tone_at("[0, 0, -40]", "parent = 'train'")),
        1111.1, 1);
    EXPECT_NEAR(pitch_of("settings.audio.doppler = 0" +
                         tone_at("[0, 0, -40]", "velocity.linear = [0, 0, 34.3]")),
                1000, 1);
    EXPECT_NEAR(pitch_of("settings.audio.speed_of_sound = 171.5" +
                         tone_at("[0, 0, -40]", "velocity.linear = [0, 0, 34.3]")),
                1250, 1);
}

const std::string low_and_high = R"(
    [[entity]]
    name = "radio"
    transform.position = [0, 0, -4]
    sound.file = "recipe:synth?wave=sine&frequency=200&wave=sine&frequency=5000"
    sound.loop = true
)";

std::string wall(const std::string& more = "", double z = -2) {
    return fmt::format("[[entity]]\ntransform.position = [0, 0, {}]\ncollider.shape = 'box'\n"
                       "collider.half_extents = [2, 2, 0.1]\n{}\n",
                       z, more);
}

double brightness(const Signal& signal) {
    return decibels(signal.amplitude_at(5000) / signal.amplitude_at(200));
}

TEST(Wall, LowersTheHighsMoreThanTheLows) {
    const Signal open = Booth(low_and_high).steady();
    const Signal behind = Booth(low_and_high + wall()).steady();
    const Signal behind_two = Booth(low_and_high + wall() + wall("", -3)).steady();
    EXPECT_NEAR(brightness(open), 0, 0.1);
    EXPECT_NEAR(decibels(behind.amplitude_at(200) / open.amplitude_at(200)), -5, 0.2);
    EXPECT_NEAR(decibels(behind.amplitude_at(5000) / open.amplitude_at(5000)), -20, 0.5);
    EXPECT_LT(brightness(behind_two), brightness(behind) - 8);
}

TEST(Wall, IsNoSensorNoOtherLayerAndNeitherEndsOwnCollider) {
    for (const std::string& scene :
         {low_and_high + wall("collider.sensor = true"), low_and_high + wall("", -6),
          "settings.audio.walls = 1" + low_and_high + wall("collider.layer = 2"),
          low_and_high +
              "collider.radius = 1\n[[entity]]\ntransform = {}\nlistener = {}\ncollider = {}"}) {
        EXPECT_NEAR(brightness(Booth(scene).steady()), 0, 0.1) << scene;
    }
}

TEST(Wall, LetsTheHighsBackWhenItGoes) {
    Booth booth(low_and_high + wall("name = 'door'"));
    EXPECT_LT(brightness(booth.steady()), -10);
    booth.engine.submit(DespawnEntity{"door"});
    booth.hear(30);
    EXPECT_NEAR(brightness(booth.steady()), 0, 0.1);
}

const std::string clap = R"(
    [[entity]]
    transform.position = [0, 0, -2]
    sound.file = "recipe:synth?wave=noise&seconds=0.05&low_pass=800"
)";

std::string zone(double decay, const std::string& position = "[0, 0, 0]", double half = 5) {
    return fmt::format("[[entity]]\ntransform.position = {0}\nreverb_zone = {{ decay = {1}, "
                       "damping = 0, fade = 0.5, half_extents = [{2}, {2}, {2}] }}\n",
                       position, decay, half);
}

TEST(ReverbZone, LeavesATailThatFallsBy60DecibelsInItsDecay) {
    EXPECT_EQ(Booth(clap).hear(60).after(0.1).peak(), 0);
    for (const double decay : {1.0, 3.0}) {
        const Signal heard = Booth(clap + zone(decay)).hear(150);
        EXPECT_GT(heard.between(0.2, 0.4).rms(), 1e-4);
        const double fall = decibels(heard.between(0.3, 0.6).rms() / heard.between(0.8, 1.1).rms());
        EXPECT_NEAR(fall, 60 * 0.5 / decay, 6 / decay + 1) << decay;
    }
}

TEST(ReverbZone, IsWeakerFromFarOutsideAsTheDistanceModelSays) {
    const auto tail_from = [](int metres) {
        return Booth(clap + zone(10) +
                     fmt::format("[[entity]]\ntransform.position = [{}, 0, 0]\nlistener = {{}}",
                                 5 + metres))
            .hear(60)
            .after(0.3)
            .rms();
    };
    EXPECT_NEAR(decibels(tail_from(100) / tail_from(10)), -20, 1);
}

TEST(ReverbZone, RingsForASoundOrAListenerInsideItAndForNoOther) {
    const auto tail = [](const std::string& scene) {
        return Booth(scene).hear(48).after(0.2).rms();
    };
    EXPECT_GT(tail(clap + zone(2, "[0, 0, -2]", 0.5)), 1e-4);
    EXPECT_GT(tail(clap + zone(2, "[0, 0, 0]", 0.5)), 1e-4);
    EXPECT_EQ(tail(clap + zone(2, "[9, 0, 0]", 0.5)), 0);
    EXPECT_EQ(tail(clap + "sound.spatial = false\n" + zone(2)), 0);

    std::string far_zones;
    for (int index = 0; index < 6; ++index) {
        far_zones += zone(2, fmt::format("[{}, 0, 0]", 20 + index), 1);
    }
    EXPECT_GT(tail(clap + far_zones + zone(2)), 1e-4);
}

} // namespace
} // namespace orrery::test
