#pragma once

#include "session/session.hpp"

#include <chrono>

namespace orrery {

/// Reloads the modules and the assets whose files change, for `--watch`.
///
/// It polls, and does not ask the kernel for events, so it works on network and container mounts
/// too.
class FileWatch {
public:
    explicit FileWatch(Session& session) : session_(&session) {}

    /// Call it often; it looks ten times a second at most. A reload that fails is logged, and is
    /// tried again when one of its files next changes.
    void poll();

private:
    /// Files, each with its module, or with nothing for an asset.
    using Changed = std::set<std::pair<std::filesystem::path, std::string>>;

    enum class Change : std::uint8_t { none, under_way, done };

    /// A change is done once the file has been left alone between two looks. One that has been
    /// removed for good is no change.
    Change look_at(const std::filesystem::path& file, FileStamp loaded);
    void poll_modules();
    void poll_assets();
    bool was_refused(const std::filesystem::path& file) { return refused_[file] == seen_[file]; }

    /// A failure is logged at that level.
    [[nodiscard]] bool attempt(const Changed& changed, LogLevel level) const;

    Session* session_;
    std::chrono::steady_clock::time_point next_look_;
    FileStamps seen_before_;
    FileStamps seen_;
    FileStamps refused_;
};

} // namespace orrery
