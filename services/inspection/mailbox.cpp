#include "mailbox.hpp"

#include <utility>

namespace orrery {

void Mailbox::post(Task task) {
    {
        const std::scoped_lock lock(mutex_);
        if (closed_) {
            return;
        }
        tasks_.push_back(std::move(task));
        has_tasks_ = true;
    }
    posted_.notify_one();
}

bool Mailbox::serve(std::chrono::nanoseconds patience) {
    if (just_served_ && patience.count() > 0) {
        linger([this] { return has_tasks_.load(); });
    }
    std::unique_lock lock(mutex_);
    if (patience.count() > 0) {
        posted_.wait_for(lock, patience, [this] { return !tasks_.empty(); });
    }
    const std::vector<Task> tasks = std::exchange(tasks_, {});
    has_tasks_ = false;
    just_served_ = !tasks.empty();
    lock.unlock();
    for (const Task& task : tasks) {
        task();
    }
    return !tasks.empty();
}

void Mailbox::close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    tasks_.clear();
}

bool Mailbox::closed() const {
    const std::scoped_lock lock(mutex_);
    return closed_;
}

} // namespace orrery
