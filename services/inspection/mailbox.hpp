#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace orrery {

/// Yields until `ready` holds, for a moment at most. Waking a thread that sleeps takes longer than
/// most requests do, so each side of a quick exchange lingers before it sleeps.
template <class Ready> void linger(const Ready& ready) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
    while (!ready() && std::chrono::steady_clock::now() < deadline) {
        std::this_thread::yield();
    }
}

/// Carries work from the service's threads to the simulation thread.
class Mailbox {
public:
    using Task = std::function<void()>;

    /// Any thread. A task that will never run is destroyed.
    void post(Task task);

    /// Runs the tasks that are waiting, and none that come meanwhile, so that clients cannot starve
    /// the world. If there are none, waits up to `patience` for one.
    /// Returns whether it ran any.
    bool serve(std::chrono::nanoseconds patience);

    void close();
    [[nodiscard]] bool closed() const;

private:
    mutable std::mutex mutex_;
    std::condition_variable posted_;
    std::vector<Task> tasks_;
    std::atomic<bool> has_tasks_ = false;
    bool just_served_ = false;
    bool closed_ = false;
};

} // namespace orrery
