#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <vector>

namespace orrery {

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
    bool closed_ = false;
};

} // namespace orrery
