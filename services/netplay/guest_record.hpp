#pragma once

#include "input_log.hpp"
#include "pacing.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace orrery::netplay {

/// The most ticks that a guest may be behind the host.
inline constexpr std::uint64_t longest_lag = 1U << 16U;

/// A guest that fetches and loads the world, or sends its own, gets this many timeouts.
inline constexpr int patience_for_files = 6;

/// What the host knows of one guest.
struct GuestRecord {
    enum class Stage : std::uint8_t { connected, greeted, loading, ready };

    Stage stage = Stage::connected;
    bool watches = false;
    std::optional<std::uint32_t> player;
    std::optional<std::uint64_t> first_tick; ///< Of its own input.

    std::vector<std::uint64_t> known; ///< For each seat, how much input it has.
    std::uint64_t agreed = 0;         ///< The last tick whose hash was the host's.
    std::uint64_t tick = 0;
    Pacing pacing;
    Duration heard_at{};

    /// When it last owed no input or hash, or paid something of what it owed.
    Duration useful_at{};
    std::uint64_t paid = 0;

    [[nodiscard]] std::string name() const;

    /// A guest gives only its own seat's input, no further ahead than an honest one could be, and
    /// takes that seat only once.
    [[nodiscard]] bool may_send(const wire::Update& update, const InputLog& log,
                                const wire::Welcome& rules) const;

    /// Takes note of an update that it may send, once its input is in the log.
    void hear(const wire::Update& update, const InputLog& log, Duration now);

    /// Call it once a turn. Throws the reason to dismiss the guest, if there is one.
    void check_patience(const InputLog& log, std::uint64_t confirmed, Duration now,
                        Duration timeout);
};

} // namespace orrery::netplay
