#include "kernel/clock.hpp"

#include <orrery/random.hpp>

#include <gtest/gtest.h>

namespace orrery {
namespace {

using namespace std::chrono_literals;

TEST(Clock, GivesTheSameTicksHoweverTimeIsCutIntoFrames) {
    Clock clock(120);
    Random random(1, "frames", 0, 0);
    Clock::Duration total{};
    std::uint64_t ticks = 0;
    for (int frame = 0; frame < 10000; ++frame) {
        const Clock::Duration elapsed(random.below(40'000'000));
        total += elapsed;
        ticks += clock.advance(elapsed);
    }
    EXPECT_EQ(ticks, total * 120 / 1s);
}

TEST(Clock, FixedFramesNeverDrift) {
    for (const std::uint32_t rate : {1U, 30U, 144U, 1000U}) {
        Clock clock(120);
        std::uint64_t ticks = 0;
        for (std::uint64_t frame = 1; frame <= 20000; ++frame) {
            ticks += clock.advance_frame(rate);
            ASSERT_EQ(ticks, frame * 120 / rate) << rate << " frames a second";
        }
    }
}

TEST(Clock, CatchUpAfterAMinuteSuspendedIsBounded) {
    Clock clock(120);
    EXPECT_EQ(clock.advance(1min), 30);
    EXPECT_EQ(clock.advance(0s), 0);
}

TEST(Clock, APauseAccruesNoTime) {
    Clock clock(100);
    clock.advance(5ms);
    clock.set_paused(true);
    EXPECT_EQ(clock.advance(1min), 0);
    EXPECT_EQ(clock.fraction(), 1);

    clock.set_paused(false);
    EXPECT_EQ(clock.fraction(), 0.5);
    EXPECT_EQ(clock.until_next_tick(), 5ms);
    EXPECT_EQ(clock.advance(5ms), 1);
}

TEST(Clock, SpeedScalesTime) {
    Clock clock(100);
    clock.set_speed(0.25);
    EXPECT_EQ(clock.advance(200ms), 5);
    clock.set_speed(100);
    EXPECT_EQ(clock.advance(200ms), 2000);
    EXPECT_THROW(clock.set_speed(0), Error);
}

} // namespace
} // namespace orrery
