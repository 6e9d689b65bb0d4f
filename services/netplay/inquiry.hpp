#pragma once

#include "guest_record.hpp"
#include "mismatch_report.hpp"

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace orrery::netplay {

/// How many ticks of input a mismatch report holds.
inline constexpr std::uint64_t ticks_reported = 600;

/// A mismatch at the host, while the guest's half of the report is on its way.
struct Inquiry {
    std::uint32_t peer = 0;
    Duration began{};
    MismatchReport report;
    std::string answer;

    void note_match(std::uint64_t tick, const wire::Welcome& rules, const InputLog& log,
                    const GuestRecord& guest);

    /// With the last chunk it writes the report, and returns its path. Throws if there can be none.
    std::optional<std::filesystem::path> take(const wire::Chunk& chunk,
                                              const std::filesystem::path& folder);
};

} // namespace orrery::netplay
