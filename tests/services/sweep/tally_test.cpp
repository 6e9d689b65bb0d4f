// How failures are told apart, and counted.
#include "sweep/tally.hpp"

#include <gmock/gmock.h>

namespace orrery::sweep {
namespace {

std::string cause_of(std::uint64_t tick, const std::string& entity, const std::string& error) {
    const std::string message = "tick " + std::to_string(tick) +
                                ": system script.tick failed: " + error + ", in entity \"" +
                                entity + "\"\nstack of " + entity;
    return Mishap::of_fault(Fault(message, ORR_VIOLATION_NONE, {.tick = tick, .entity = entity}))
        .cause;
}

TEST(Mishap, OneBugHasOneCauseWhateverTheTickTheEntityAndTheNumbers) {
    const std::string cause = cause_of(7, "blue", "hero2.lua:12: \"x\" is -1.5e-3 of 12v3");
    EXPECT_EQ(cause, "system script.tick failed: hero2.lua:12: \"...\" is N of N");
    EXPECT_EQ(cause_of(900, "4v1", "hero2.lua:12: \"yy\" is 8 of 0x1f"), cause);
    EXPECT_NE(cause_of(7, "blue", "hero2.lua:13: \"x\" is 1 of 2"), cause);
    EXPECT_NE(cause_of(7, "blue", "hero3.lua:12: \"x\" is 1 of 2"), cause);
}

TEST(Tally, CountsInTheOrderOfSeedsWhicheverComesFirst) {
    const Plan plan{.seeds = {10, 13}, .keep = 1};
    Tally tally(plan);
    tally.add(Verdict{13, std::nullopt, Mishap{.cause = "b"}});
    tally.add(Verdict{12, std::nullopt, Mishap{.cause = "a"}});
    tally.add(Verdict{11, std::nullopt, Mishap{.cause = "b"}});
    EXPECT_FALSE(tally.next_to_keep());

    tally.add(Verdict{10, 77});
    tally.add(Verdict{10, 78});
    EXPECT_EQ(tally.runs(), 4U);
    EXPECT_EQ(tally.hashes().front(), 77U);
    EXPECT_THAT(tally.causes().front().seeds, testing::ElementsAre(11U, 13U));
    EXPECT_EQ(tally.next_to_keep().value().seed, 11U);
    EXPECT_EQ(tally.next_to_keep().value().seed, 12U);
    EXPECT_FALSE(tally.next_to_keep());

    tally.add(Exhibit{.seed = 12});
    EXPECT_FALSE(tally.is_complete());
    tally.add(Exhibit{.seed = 11});
    EXPECT_TRUE(tally.is_complete());
}

TEST(Tally, PastItsLimitTheFailuresOfAKindAreOneCause) {
    const Plan plan{.seeds = {1, 500}};
    Tally tally(plan);
    for (std::uint64_t seed = 1; seed <= 500; ++seed) {
        tally.add(Verdict{seed, std::nullopt, Mishap{"crash", std::to_string(seed)}});
    }
    ASSERT_EQ(tally.causes().size(), 101U);
    EXPECT_EQ(tally.causes().back().first.cause, "any other crash, past the first 100 causes");
    EXPECT_EQ(tally.causes().back().seeds.size(), 400U);
}

} // namespace
} // namespace orrery::sweep
