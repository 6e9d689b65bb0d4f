#pragma once

#include "reflection/world_reader.hpp"
#include "remote/client.hpp"

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

namespace orrery {

/// The updates for one client, on their way from the simulation thread to the call's own.
class Watch {
public:
    /// Throws if a path could never lead to a value.
    Watch(const WorldReader& reader, const api::WatchRequest& request);

    /// Simulation thread. Queues an update if a value has changed, and never waits for the client.
    void publish(const WorldReader& reader, const std::function<api::Status()>& status);

    /// The call's thread. None if `patience` passes first.
    std::optional<api::Update> next(std::chrono::milliseconds patience);

private:
    std::vector<Path> paths_;
    std::optional<Value> published_;

    std::mutex mutex_;
    std::condition_variable queued_;
    std::deque<api::Update> queue_;
    std::size_t queued_bytes_ = 0;
    std::uint64_t skipped_ = 0;
};

} // namespace orrery
