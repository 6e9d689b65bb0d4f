#include "watch.hpp"

#include "protocol/wire_value.hpp"

#include <fmt/core.h>

namespace orrery {
namespace {

constexpr int most_paths = 256;

/// They are all read again after each tick.
constexpr std::uint64_t most_watched_bytes = std::uint64_t{16} << 20U;

/// Of updates as they are sent. Past this, the oldest are dropped.
constexpr std::size_t most_queued_bytes = std::size_t{256} << 10U;

} // namespace

Watch::Watch(const WorldReader& reader, const api::WatchRequest& request) {
    if (request.paths().empty() || request.paths_size() > most_paths) {
        throw Error(fmt::format("a watch has from 1 to {} paths", most_paths));
    }
    std::uint64_t bytes = 0;
    for (const std::string& text : request.paths()) {
        reader.check(paths_.emplace_back(parse_path(text)));
        bytes += bytes_of(reader.find(paths_.back()));
        if (bytes > most_watched_bytes) {
            throw Error(fmt::format("the values take more than a watch's limit of {} MiB",
                                    most_watched_bytes >> 20U));
        }
    }
}

void Watch::publish(const WorldReader& reader, const std::function<api::Status()>& status) {
    Value::Table values;
    for (const Path& path : paths_) {
        values.emplace_back(path.text, reader.find(path));
    }
    const Value now(std::move(values));
    if (published_ && identical(*published_, now)) {
        return;
    }
    published_ = now;

    api::Update update;
    *update.mutable_status() = status();
    for (const auto& [path, value] : *now.as<Value::Table>()) {
        add_member(*update.mutable_values(), path, value);
    }
    {
        const std::scoped_lock lock(mutex_);
        for (; queued_bytes_ > most_queued_bytes; queue_.pop_front(), ++skipped_) {
            queued_bytes_ -= queue_.front().ByteSizeLong();
        }
        queued_bytes_ += update.ByteSizeLong();
        queue_.push_back(std::move(update));
    }
    queued_.notify_one();
}

std::optional<api::Update> Watch::next(std::chrono::milliseconds patience) {
    std::unique_lock lock(mutex_);
    if (!queued_.wait_for(lock, patience, [this] { return !queue_.empty(); })) {
        return std::nullopt;
    }
    api::Update update = std::move(queue_.front());
    queue_.pop_front();
    queued_bytes_ -= update.ByteSizeLong();
    update.set_skipped(std::exchange(skipped_, 0));
    return update;
}

} // namespace orrery
