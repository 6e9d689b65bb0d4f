#include "watchdog.hpp"

#include "crash_report.hpp"

#include <pthread.h>

#include <algorithm>

namespace orrery {

Watchdog::Watchdog(std::chrono::milliseconds limit) : limit_(limit) {
    pthread_getcpuclockid(pthread_self(), &clock_);
    thread_ = std::thread([this] { watch(); });
}

Watchdog::~Watchdog() {
    {
        const std::scoped_lock lock(mutex_);
        dismissed_ = true;
    }
    dismissal_.notify_one();
    thread_.join();
}

void Watchdog::start_again(std::chrono::milliseconds limit) {
    const std::scoped_lock lock(mutex_);
    limit_ = limit;
    ++piece_;
}

std::chrono::nanoseconds Watchdog::time_used() const {
    timespec time{};
    clock_gettime(clock_, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

/// A piece is timed from the first nap that finds it, and each nap counts for its planned length.
void Watchdog::watch() {
    using namespace std::chrono_literals;
    std::uint64_t piece = 0;
    std::chrono::nanoseconds used_before{};
    std::chrono::milliseconds waited{};

    std::unique_lock lock(mutex_);
    while (!dismissed_) {
        if (piece != piece_) {
            piece = piece_;
            used_before = time_used();
            waited = {};
        } else if (time_used() - used_before >= limit_ || waited >= patience * limit_) {
            CrashReport::report_hang();
        }
        const auto nap = std::clamp(limit_ / 10, 2ms, 50ms);
        dismissal_.wait_for(lock, nap, [this] { return dismissed_; });
        waited += nap;
    }
}

} // namespace orrery
