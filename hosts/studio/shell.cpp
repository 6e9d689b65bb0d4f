#include "shell.hpp"

#include "timeline/save.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace orrery::studio {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_slot_name = 64;

bool is_slot_name(std::string_view name) {
    return !name.empty() && name.size() <= longest_slot_name &&
           std::ranges::all_of(name, [](char c) {
               return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
                      c == '_' || c == '-';
           });
}

/// The specification has a relative path ignored.
fs::path folder_in(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && *value == '/' ? value : "";
}

} // namespace

fs::path user_folder(const std::string& game) {
    if (const fs::path data = folder_in("XDG_DATA_HOME"); !data.empty()) {
        return data / "orrery" / game;
    }
    const fs::path home = folder_in("HOME");
    return home.empty() ? home : home / ".local" / "share" / "orrery" / game;
}

Shell::Shell(Window& window, fs::path saves) : window_(&window), saves_(std::move(saves)) {
    table_.quit = method<&Shell::quit>;
    table_.save = method<&Shell::save>;
    table_.load = method<&Shell::load>;
    table_.has_save = method<&Shell::has_save>;
    table_.set_full_screen = method<&Shell::set_full_screen>;
    table_.is_full_screen = method<&Shell::is_full_screen>;
}

fs::path Shell::file_of(std::string_view slot) const {
    if (!is_slot_name(slot)) {
        throw Error(
            fmt::format(R"("{}" is no name for a save; use 1 to {} letters, digits, "_" and "-")",
                        slot, longest_slot_name));
    }
    return saves_ / fmt::format("{}.orsave", slot);
}

void Shell::save(std::string_view slot) {
    requests_.push_back({Request::Kind::save, file_of(slot)});
}

void Shell::load(std::string_view slot) {
    const fs::path file = file_of(slot);
    if (!has_save(slot)) {
        throw Error(fmt::format("there is no save \"{}\"", slot));
    }
    requests_.push_back({Request::Kind::load, file});
}

bool Shell::has_save(std::string_view slot) const {
    if (!is_slot_name(slot) || saves_.empty()) {
        return false;
    }
    const fs::path file = file_of(slot);
    std::error_code ignored;
    return fs::is_regular_file(file, ignored) ||
           std::ranges::count(requests_, file, &Request::file) != 0;
}

bool Shell::is_full_screen() const {
    return wants_full_screen_.value_or(window_->is_full_screen());
}

void Shell::serve(Session& session) {
    if (const std::optional<bool> full = std::exchange(wants_full_screen_, std::nullopt)) {
        window_->set_full_screen(*full);
    }
    if (session.engine().mid_tick()) {
        return;
    }
    for (const Request& request : std::exchange(requests_, {})) {
        try {
            carry_out(request, session);
        } catch (const Error& error) {
            session.engine().kernel().log.write(LogLevel::error, "", error.what());
        }
    }
}

void Shell::carry_out(const Request& request, Session& session) {
    if (request.kind == Request::Kind::quit) {
        session.quit();
    } else if (request.kind == Request::Kind::load) {
        const Save save = read_save(request.file);
        about(request.file.string(), [&] { session.load(save); });
        session.resume();
    } else if (request.file.has_parent_path()) {
        std::error_code ignored; // Writing the file then says what is wrong.
        fs::create_directories(request.file.parent_path(), ignored);
        write_save(session.engine(), request.file);
    } else {
        throw Error("there is nowhere to save: neither XDG_DATA_HOME nor HOME is set");
    }
}

} // namespace orrery::studio
