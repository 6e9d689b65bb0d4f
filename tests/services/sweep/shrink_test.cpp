// The shrinker, against made-up worlds whose least failing input is known.
#include "sweep/shrink.hpp"

#include <orrery/random.hpp>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <map>

namespace orrery::sweep {
namespace {

using testing::ElementsAre;

constexpr std::uint64_t end_tick = 5000;

/// Presses and releases of eight buttons, two ticks apart.
Script button_noise(std::uint64_t seed, std::uint64_t count) {
    Random random(seed, "noise", 0, 0);
    std::map<std::string, float> values;
    Script input;
    for (std::uint64_t tick = 2; input.size() < count; tick += 2) {
        const std::string action(1, static_cast<char>('a' + random.below(8)));
        values[action] = 1 - values[action];
        input.push_back({tick, SetAction{action, 0, values[action]}});
    }
    return input;
}

/// Fails once these buttons have been pressed in this order, each on a later tick.
Attempt fails_after(const std::string& buttons, const std::string& cause = "the bug") {
    return [=](const Script& input, std::uint64_t last_tick) -> std::optional<Mishap> {
        std::size_t seen = 0;
        std::uint64_t seen_at = 0;
        for (const auto& [tick, command] : input) {
            const auto& set = std::get<SetAction>(command);
            if (tick > seen_at && tick <= last_tick && set.value != 0 &&
                set.action[0] == buttons[seen]) {
                seen_at = tick;
                if (++seen == buttons.size()) {
                    return Mishap{.cause = cause, .tick = tick};
                }
            }
        }
        return std::nullopt;
    };
}

std::vector<std::string> shrunk(const Script& input, const Attempt& attempt) {
    std::vector<std::string> lines;
    const Case least =
        shrink({input, attempt(input, end_tick).value()}, {0, end_tick, 2000}, attempt);
    for (const auto& [tick, command] : least.input) {
        const auto& set = std::get<SetAction>(command);
        lines.push_back(fmt::format("{}: {}={}", tick, set.action, set.value));
    }
    return lines;
}

TEST(Shrink, LeavesOnlyThePressesThatMatterAsEarlyAsTheyCanBe) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        EXPECT_THAT(shrunk(button_noise(seed, 400), fails_after("gbe")),
                    ElementsAre("1: g=1", "2: b=1", "3: e=1"))
            << seed;
    }
}

TEST(Shrink, KeepsTheReleaseBetweenTwoPressesOfOneButton) {
    EXPECT_THAT(shrunk(button_noise(1, 400), fails_after("cc")),
                ElementsAre("1: c=1", "1: c=0", "2: c=1"));
}

TEST(Shrink, DoesNotSlipToAnotherCause) {
    const Attempt two_bugs = [](const Script& input, std::uint64_t last_tick) {
        const std::optional<Mishap> wanted = fails_after("ab")(input, last_tick);
        return wanted ? wanted : Mishap{.cause = "another", .tick = last_tick};
    };
    EXPECT_THAT(shrunk(button_noise(2, 100), two_bugs), ElementsAre("1: a=1", "2: b=1"));
}

TEST(Shrink, MakesValuesAsPlainAsStillFails) {
    const auto fails_between = [](float low, float high) -> Attempt {
        return [=](const Script& input, std::uint64_t /*last_tick*/) -> std::optional<Mishap> {
            const float value = input.empty() ? 0 : std::get<SetAction>(input[0].command).value;
            return value > low && value < high ? std::optional(Mishap{.tick = input[0].tick})
                                               : std::nullopt;
        };
    };
    const Script input{{9, SetAction{"x", 0, -0.4375F}}};
    EXPECT_THAT(shrunk(input, fails_between(-2, 0)), ElementsAre("1: x=-1"));
    EXPECT_THAT(shrunk(input, fails_between(-0.9F, 0)), ElementsAre("1: x=-0.5"));
    EXPECT_THAT(shrunk(input, fails_between(-0.45F, 0)), ElementsAre("1: x=-0.4"));
}

TEST(Shrink, DropsAllInputInOneAttemptIfNoneMatters) {
    int attempts = 0;
    const Attempt always = [&](const Script& /*input*/, std::uint64_t /*last_tick*/) {
        ++attempts;
        return Mishap{.tick = 700};
    };
    EXPECT_TRUE(
        shrink({button_noise(3, 400), {.tick = 700}}, {0, end_tick, 99}, always).input.empty());
    EXPECT_EQ(attempts, 1);
}

TEST(Shrink, StopsAtItsLimitWithAnInputThatStillFails) {
    const Attempt bug = fails_after("abcdefgh");
    const Script input = button_noise(4, 400);
    int attempts = 0;
    const Case found = shrink({input, bug(input, end_tick).value()}, {0, end_tick, 15},
                              [&](const Script& tried, std::uint64_t last_tick) {
                                  ++attempts;
                                  return bug(tried, last_tick);
                              });
    EXPECT_EQ(attempts, 15);
    EXPECT_EQ(bug(found.input, end_tick).value().tick, found.mishap.tick);
}

} // namespace
} // namespace orrery::sweep
