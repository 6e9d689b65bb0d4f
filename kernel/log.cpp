#include "log.hpp"

#include <cstdio>
#include <string>

namespace orrery {

LogSink standard_error_sink(LogLevel least) {
    return [least](LogLevel level, std::string_view source, std::string_view text) {
        if (level < least) {
            return;
        }
        std::string line;
        if (level >= LogLevel::warning) {
            line = level == LogLevel::warning ? "warning: " : "error: ";
        }
        line.append(source).append(source.empty() ? "" : ": ").append(text).append("\n");
        std::fwrite(line.data(), 1, line.size(), stderr);
    };
}

} // namespace orrery
