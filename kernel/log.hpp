#pragma once

#include <orrery/abi/module.h>

#include <cstdint>
#include <functional>
#include <mutex>
#include <string_view>

namespace orrery {

enum class LogLevel : std::uint32_t { debug = ORR_LOG_DEBUG, info, warning, error };

/// Gets one message at a time. `source` is a module's name, or empty for the engine.
using LogSink = std::function<void(LogLevel level, std::string_view source, std::string_view text)>;

/// Writes the messages of level `least` and above to standard error.
LogSink standard_error_sink(LogLevel least = LogLevel::info);

/// The one sink of an engine and all its modules.
class Log {
public:
    explicit Log(LogSink sink) : sink_(std::move(sink)) {}

    /// Any thread.
    void write(LogLevel level, std::string_view source, std::string_view text) {
        const std::scoped_lock lock(mutex_);
        sink_(level, source, text);
    }

private:
    std::mutex mutex_;
    LogSink sink_;
};

} // namespace orrery
