#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

/// The time spent in each system and in the zones inside it. Simulation thread only.
class Profile {
public:
    using Duration = std::chrono::nanoseconds;

    struct Total {
        std::string name; ///< With the zones around it, as in "physics.step/solve".
        std::uint64_t calls = 0;
        Duration time{};
        Duration longest{};
    };

    /// One run of a system or a zone.
    struct Span {
        std::size_t total; ///< An index into `totals`.
        Duration start;    ///< Since the profile was made.
        Duration time;
    };

    static constexpr std::size_t spans_kept = 65536;

    void begin(std::string_view name);
    void end();

    /// The number of zones that are open.
    [[nodiscard]] std::size_t depth() const { return open_.size(); }

    /// Ends every zone but the outermost `kept`, also those that a failed system left open.
    void end_all(std::size_t kept = 0);

    /// In the order in which each first ran.
    [[nodiscard]] std::vector<Total> totals() const;

    /// The newest, in the order in which they ended.
    [[nodiscard]] const std::deque<Span>& spans() const { return spans_; }

private:
    struct Zone {
        Total total;
        std::map<std::string, std::size_t, std::less<>> children;
    };
    struct OpenZone {
        std::size_t zone;
        std::chrono::steady_clock::time_point start;
    };

    /// The first is the nameless zone around all others.
    std::vector<Zone> zones_{1};
    std::vector<OpenZone> open_;
    std::deque<Span> spans_;
    std::chrono::steady_clock::time_point made_ = std::chrono::steady_clock::now();
};

} // namespace orrery
