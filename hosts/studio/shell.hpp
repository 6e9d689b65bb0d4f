#pragma once

#include "window.hpp"

#include "session/session.hpp"

#include <orrery/shell.hpp>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::studio {

/// Where this user's saves and bindings for a game lie. It need not exist. Empty if the user has no
/// home.
std::filesystem::path user_folder(const std::string& game);

/// Implements `orr_shell`.
class Shell {
public:
    Shell(Window& window, std::filesystem::path saves);
    Shell(const Shell&) = delete;
    Shell& operator=(const Shell&) = delete;
    ~Shell() = default;

    [[nodiscard]] const orr_shell& abi() const { return table_; }

    void set_folder(std::filesystem::path saves) { saves_ = std::move(saves); }

    /// Does what has been asked for, in order, unless a tick is under way. Failures are logged.
    void serve(Session& session);

private:
    struct Request {
        enum class Kind : std::uint8_t { save, load, quit } kind;
        std::filesystem::path file;
    };

    void quit() { requests_.push_back({Request::Kind::quit}); }
    void save(std::string_view slot);
    void load(std::string_view slot);
    [[nodiscard]] bool has_save(std::string_view slot) const;
    void set_full_screen(bool full) { wants_full_screen_ = full; }
    [[nodiscard]] bool is_full_screen() const;

    [[nodiscard]] std::filesystem::path file_of(std::string_view slot) const;
    static void carry_out(const Request& request, Session& session);

    Window* window_;
    std::filesystem::path saves_;
    std::vector<Request> requests_;
    std::optional<bool> wants_full_screen_;
    orr_shell table_ = table_for<orr_shell>(*this);
};

} // namespace orrery::studio
