#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace orrery {

/// Shows on standard error how far a long job is: as a bar on a terminal, and elsewhere as a plain
/// line now and then. The bar is wiped when this goes.
class ProgressBar {
public:
    /// `unit` is what is counted, in the plural.
    ProgressBar(std::uint64_t total, std::string unit);
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    /// Call it as often as you like. What the first call gives as done is no part of the rate.
    void update(std::uint64_t done, std::string_view remark);

    /// A line that stays.
    void say(std::string_view line);

private:
    using WallClock = std::chrono::steady_clock;

    [[nodiscard]] std::string figures(std::uint64_t done, std::string_view remark) const;
    void wipe();

    std::uint64_t total_;
    std::string unit_;
    bool on_terminal_;
    bool is_drawn_ = false;
    std::optional<std::uint64_t> done_at_first_;
    WallClock::time_point first_;
    WallClock::time_point next_;
};

} // namespace orrery
