#pragma once

#include "kernel/log.hpp"

#include <cstdint>
#include <deque>
#include <mutex>
#include <string>
#include <utility>

namespace orrery::studio {

/// The newest lines of the log, for the window.
class LogBook {
public:
    struct Line {
        LogLevel level;
        std::string source;
        std::string text;
    };

    static constexpr std::size_t most_lines = 2000;

    /// A sink for any thread, which also passes each line on. It must not outlive this.
    LogSink before(LogSink next) {
        return [this, next = std::move(next)](LogLevel level, std::string_view source,
                                              std::string_view text) {
            next(level, source, text);
            const std::scoped_lock lock(mutex_);
            if (level != LogLevel::debug) {
                arrived_.push_back({level, std::string(source), std::string(text)});
            }
            if (arrived_.size() > most_lines) {
                arrived_.pop_front();
            }
        };
    }

    /// Returns those that have come since the last call, and adds them to `lines`.
    std::deque<Line> collect() {
        const std::scoped_lock lock(mutex_);
        lines_.insert(lines_.end(), arrived_.begin(), arrived_.end());
        while (lines_.size() > most_lines) {
            lines_.pop_front();
        }
        return std::exchange(arrived_, {});
    }

    [[nodiscard]] const std::deque<Line>& lines() const { return lines_; }
    void clear() { lines_.clear(); }

private:
    std::mutex mutex_;
    std::deque<Line> arrived_;
    std::deque<Line> lines_;
};

} // namespace orrery::studio
