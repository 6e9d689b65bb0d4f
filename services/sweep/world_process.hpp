#pragma once

#include "findings.hpp"

#include "verification/crash_report.hpp"
#include "verification/watchdog.hpp"

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <variant>

namespace orrery::sweep {

/// A file that exists only in memory, and that forked processes share.
class MemoryFile {
public:
    MemoryFile();
    MemoryFile(const MemoryFile&) = delete;
    MemoryFile& operator=(const MemoryFile&) = delete;
    ~MemoryFile();

    [[nodiscard]] int descriptor() const { return descriptor_; }
    [[nodiscard]] std::filesystem::path path() const;

private:
    int descriptor_;
};

/// Watches over the engine of a world's own process.
class Warden {
public:
    /// A world has so many times a tick's limit to start in.
    static constexpr int start_allowance = 10;

    Warden(std::chrono::milliseconds tick_limit, int answer_descriptor, int tick_descriptor);

    EngineOptions watching(EngineOptions options) {
        return crash_report_.watching(std::move(options));
    }

    void before_tick(std::uint64_t tick);

    /// Ends the process, with no time spent on stopping modules.
    [[noreturn]] void answer(const std::string& line);

private:
    std::chrono::milliseconds tick_limit_;
    int answer_descriptor_;
    std::uint64_t* shared_tick_;
    CrashReport crash_report_;
    std::optional<Watchdog> watchdog_;
};

/// Runs `body` in a fork of this process, which must have one thread. So a world starts with the
/// libraries loaded and the scene read, and nothing that it does can reach the next one. Returns
/// the line that it answered with, or how it crashed or hung.
std::variant<std::string, Mishap> in_own_process(std::chrono::milliseconds tick_limit,
                                                 const std::function<void(Warden&)>& body);

} // namespace orrery::sweep
