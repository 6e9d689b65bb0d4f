#include "file_watch.hpp"

#include "kernel/library_file.hpp"

#include <algorithm>

namespace orrery {
namespace {

constexpr auto interval = std::chrono::milliseconds(100);

} // namespace

void FileWatch::poll() {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_look_ || session_->engine().mid_tick()) {
        return;
    }
    next_look_ = now + interval;
    poll_modules();
    poll_assets();
}

FileWatch::Change FileWatch::look_at(const std::filesystem::path& file, FileStamp loaded) {
    const FileStamp now = stamp_of(file);
    if (now == loaded) {
        return Change::none;
    }
    const bool steady = std::exchange(seen_[file], now) == now;
    if (steady && now == FileStamp{}) {
        return Change::none;
    }
    return steady && !is_being_written(file) ? Change::done : Change::under_way;
}

/// Modules that are built together may share a header, so they are reloaded together.
void FileWatch::poll_modules() {
    Reload reload;
    std::vector<std::filesystem::path> files;
    bool waits = false;
    for (const auto& module : session_->engine().modules().all()) {
        const Library& library = module->library();
        if (library.file().empty() || lists(module->descriptor().provides, ORR_STATE_ID)) {
            continue;
        }
        const Change change = look_at(library.file(), library.stamp());
        waits = waits || change == Change::under_way;
        if (change == Change::done) {
            reload.modules.emplace_back(module->name());
            files.push_back(library.file());
        }
    }
    if (!waits) {
        attempt(reload, files);
    }
}

void FileWatch::poll_assets() {
    for (const auto& [file, loaded] : session_->engine().kernel().resources.files()) {
        if (look_at(file, loaded) == Change::done) {
            attempt({.files = {file}}, {file});
        }
    }
}

void FileWatch::attempt(const Reload& reload, const std::vector<std::filesystem::path>& files) {
    if (std::ranges::all_of(files,
                            [this](const auto& file) { return refused_[file] == seen_[file]; })) {
        return;
    }
    try {
        session_->reload(reload);
    } catch (const Error& error) {
        for (const std::filesystem::path& file : files) {
            refused_[file] = seen_[file];
        }
        session_->engine().kernel().log.write(LogLevel::error, "", error.what());
    }
}

} // namespace orrery
