#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <ctime>
#include <mutex>
#include <thread>

namespace orrery {

/// Ends the process through `CrashReport::report_hang` if the thread that made it spends too long
/// on one piece of work.
///
/// The limit is on that thread's processor time, so a busy machine does not use it up. A thread
/// that waits for ever is caught after `patience` times as long by the wall, which does not count
/// the time for which the process was stopped.
class Watchdog {
public:
    static constexpr int patience = 20;

    explicit Watchdog(std::chrono::milliseconds limit);
    Watchdog(const Watchdog&) = delete;
    Watchdog& operator=(const Watchdog&) = delete;
    ~Watchdog();

    /// Another piece of work begins. It makes no system call.
    void start_again(std::chrono::milliseconds limit);

private:
    void watch();
    [[nodiscard]] std::chrono::nanoseconds time_used() const;

    clockid_t clock_{};
    std::mutex mutex_;
    std::condition_variable dismissal_;
    std::chrono::milliseconds limit_;
    std::uint64_t piece_ = 1;
    bool dismissed_ = false;
    std::thread thread_;
};

} // namespace orrery
