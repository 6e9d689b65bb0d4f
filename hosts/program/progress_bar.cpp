#include "progress_bar.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace orrery {
namespace {

constexpr std::chrono::milliseconds between_bars{100};
constexpr std::chrono::milliseconds between_lines{10'000};
constexpr std::uint64_t bar_cells = 24;

bool is_terminal() {
    const char* kind = std::getenv("TERM");
    return isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

std::size_t terminal_columns() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0 ? size.ws_col : 80;
}

std::string as_duration(std::uint64_t seconds) {
    return seconds < 3600
               ? fmt::format("{}:{:02}", seconds / 60, seconds % 60)
               : fmt::format("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
}

} // namespace

ProgressBar::ProgressBar(std::uint64_t total, std::string unit)
    : total_(total), unit_(std::move(unit)), on_terminal_(is_terminal()) {}

ProgressBar::~ProgressBar() {
    wipe();
}

void ProgressBar::update(std::uint64_t done, std::string_view remark) {
    const WallClock::time_point now = WallClock::now();
    if (!done_at_first_) {
        done_at_first_ = done;
        first_ = now;
        next_ = on_terminal_ ? now : now + between_lines;
    }
    if (now < next_) {
        return;
    }
    next_ = now + (on_terminal_ ? between_bars : between_lines);
    if (!on_terminal_) {
        say(figures(done, remark));
        return;
    }
    const std::string filled(bar_cells * done / std::max<std::uint64_t>(total_, 1), '#');
    const std::string line = fmt::format("[{:.<{}}] {}", filled, bar_cells, figures(done, remark));
    // A line that wrapped could not be drawn over.
    fmt::print(stderr, "\r{:.{}}\x1b[K", line, terminal_columns() - 1);
    is_drawn_ = true;
}

void ProgressBar::say(std::string_view line) {
    wipe();
    fmt::print(stderr, "{}\n", line);
}

std::string ProgressBar::figures(std::uint64_t done, std::string_view remark) const {
    std::string text = fmt::format("{} of {} {}, {}", done, total_, unit_, remark);
    const double seconds = std::chrono::duration<double>(WallClock::now() - first_).count();
    if (done > *done_at_first_ && done < total_ && seconds >= 1) {
        const double each = seconds / static_cast<double>(done - *done_at_first_);
        const auto left = static_cast<std::uint64_t>(each * static_cast<double>(total_ - done));
        text += fmt::format(", {} left", as_duration(left + 1));
    }
    return text;
}

void ProgressBar::wipe() {
    if (std::exchange(is_drawn_, false)) {
        fmt::print(stderr, "\r\x1b[K");
    }
}

} // namespace orrery
