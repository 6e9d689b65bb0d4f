#include "clock.hpp"

#include <orrery/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

constexpr std::uint64_t second_in_nanoseconds = 1'000'000'000;
constexpr std::uint64_t one_tick = second_in_nanoseconds * 1000;

} // namespace

std::uint64_t Clock::advance(Duration elapsed) {
    return accrue(
        static_cast<std::uint64_t>(std::clamp(elapsed, Duration{}, longest_catch_up).count()));
}

std::uint64_t Clock::advance_frame(std::uint32_t frames_per_second) {
    // Whole nanoseconds are handed out rounded up, so that a tick which is due is never late.
    const std::uint64_t nanoseconds =
        (second_in_nanoseconds - frame_remainder_ + frames_per_second - 1) / frames_per_second;
    frame_remainder_ = frame_remainder_ + nanoseconds * frames_per_second - second_in_nanoseconds;
    return accrue(nanoseconds);
}

std::uint64_t Clock::accrue(std::uint64_t nanoseconds) {
    if (paused_) {
        return 0;
    }
    accrued_ += nanoseconds * tick_rate_ * speed_thousandths_;
    const std::uint64_t ticks = accrued_ / one_tick;
    accrued_ %= one_tick;
    return ticks;
}

void Clock::set_speed(double speed) {
    if (std::isnan(speed) || speed < slowest || speed > fastest) {
        throw Error(
            fmt::format("the speed must be from {} to {}, not {}", slowest, fastest, speed));
    }
    speed_thousandths_ = static_cast<std::uint64_t>(std::llround(speed * 1000));
}

float Clock::fraction() const {
    return paused_ ? 1 : static_cast<float>(static_cast<double>(accrued_) / one_tick);
}

Clock::Duration Clock::until_next_tick() const {
    const std::uint64_t rate = tick_rate_ * speed_thousandths_;
    return Duration((one_tick - accrued_ + rate - 1) / rate);
}

} // namespace orrery
