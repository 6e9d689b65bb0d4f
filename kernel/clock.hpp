#pragma once

#include <chrono>
#include <cstdint>

namespace orrery {

/// Turns elapsed time into whole ticks. It counts in integers, so no time is lost to rounding and
/// the ticks do not depend on how the time was cut into frames.
class Clock {
public:
    using Duration = std::chrono::nanoseconds;

    /// A longer gap between two frames counts as this, so that a host which was suspended, or which
    /// cannot keep up, slows down and does not fall ever further behind.
    static constexpr Duration longest_catch_up = std::chrono::milliseconds(250);

    static constexpr double slowest = 0.001;
    static constexpr double fastest = 100;

    explicit Clock(std::uint32_t tick_rate) : tick_rate_(tick_rate) {}

    /// Lets wall time pass, and returns the ticks that fall due.
    std::uint64_t advance(Duration elapsed);

    /// Lets exactly 1/`frames_per_second` of a second pass, and returns the ticks that fall due.
    std::uint64_t advance_frame(std::uint32_t frames_per_second);

    /// A paused clock accrues nothing.
    void set_paused(bool paused) { paused_ = paused; }
    [[nodiscard]] bool paused() const { return paused_; }

    /// Rounds to thousandths. Throws unless `speed` is between `slowest` and `fastest`.
    void set_speed(double speed);
    [[nodiscard]] double speed() const { return static_cast<double>(speed_thousandths_) / 1000; }

    /// Where presentation stands between the tick before (0) and the last (1). A paused clock shows
    /// the last.
    [[nodiscard]] float fraction() const;

    /// The wall time until the next tick falls due, if the clock runs.
    [[nodiscard]] Duration until_next_tick() const;

private:
    std::uint64_t accrue(std::uint64_t nanoseconds);

    std::uint32_t tick_rate_;
    std::uint64_t speed_thousandths_ = 1000;
    std::uint64_t accrued_ = 0; ///< In nanoseconds times tick rate times thousandths.
    std::uint64_t frame_remainder_ = 0;
    bool paused_ = false;
};

} // namespace orrery
