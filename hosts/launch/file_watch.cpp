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
    seen_before_ = seen_;
    poll_modules();
    poll_assets();
}

FileWatch::Change FileWatch::look_at(const std::filesystem::path& file, FileStamp loaded) {
    const FileStamp now = stamp_of(file);
    if (now == loaded) {
        return Change::none;
    }
    seen_[file] = now;
    const bool steady = seen_before_[file] == now;
    if (steady && now == FileStamp{}) {
        return Change::none;
    }
    return steady && !is_being_written(file) ? Change::done : Change::under_way;
}

/// Modules that are built together may share a header, so they are reloaded together.
void FileWatch::poll_modules() {
    Changed changed;
    bool waits = false;
    for (const auto& module : session_->engine().modules().all()) {
        if (lists(module->descriptor().provides, ORR_STATE_ID)) {
            continue;
        }
        for (const auto& [file, loaded] : module->library().sources()) {
            const Change change = look_at(file, loaded);
            waits = waits || change == Change::under_way;
            if (change == Change::done) {
                changed.emplace(file, module->name());
            }
        }
    }
    const auto fresh = std::ranges::count_if(
        changed, [this](const auto& entry) { return !was_refused(entry.first); });
    if (waits || fresh == 0) {
        return;
    }

    // One that was refused may have been waiting for these, and if not, must not hold them up.
    if (std::cmp_less(fresh, changed.size()) && attempt(changed, LogLevel::debug)) {
        return;
    }
    std::erase_if(changed, [this](const auto& entry) { return was_refused(entry.first); });
    if (!attempt(changed, LogLevel::error)) {
        for (const auto& [file, module] : changed) {
            refused_[file] = seen_[file];
        }
    }
}

void FileWatch::poll_assets() {
    for (const auto& [file, loaded] : session_->engine().kernel().resources.files()) {
        if (look_at(file, loaded) == Change::done && !was_refused(file) &&
            !attempt({{file, ""}}, LogLevel::error)) {
            refused_[file] = seen_[file];
        }
    }
}

bool FileWatch::attempt(const Changed& changed, LogLevel level) const {
    Reload reload;
    for (const auto& [file, module] : changed) {
        if (module.empty()) {
            reload.files.insert(file);
        } else if (std::ranges::count(reload.modules, module) == 0) {
            reload.modules.push_back(module);
        }
    }
    try {
        session_->reload(reload);
        return true;
    } catch (const Error& error) {
        session_->engine().kernel().log.write(level, "", error.what());
        return false;
    }
}

} // namespace orrery
