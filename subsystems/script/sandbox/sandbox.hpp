// A Lua state in which the same calls give the same results on every machine, and in which nothing
// that a call does outlasts it. It knows nothing of the world.
#pragma once

#include <orrery/error.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct lua_State;

namespace orrery::script {

/// Its message starts with "FILE:LINE: ".
class ScriptError : public Error {
public:
    ScriptError(const std::string& message, std::string file, std::string traceback)
        : Error(message), file_(std::move(file)), traceback_(std::move(traceback)) {}

    [[nodiscard]] const std::string& file() const { return file_; }
    [[nodiscard]] const std::string& traceback() const { return traceback_; }

private:
    std::string file_;
    std::string traceback_;
};

/// A file as the sandbox runs it, with the same line numbers.
struct Translation {
    std::string code;

    /// Each once, in order: its string literals, the names that follow a "." or a ":", and the
    /// literals that it gives to `require`.
    std::vector<std::string> literals;
    std::vector<std::string> field_names;
    std::vector<std::string> required;
};

/// In bytes. Translating takes up to a hundred times as many.
inline constexpr std::size_t largest_source = std::size_t{4} << 20U;

/// Takes a file's bytes, in UTF-8 or in UTF-16 with a byte order mark. Any thread. Throws a
/// `ScriptError` for all that would keep it from compiling.
Translation translate(std::string_view content, const std::string& file);

/// "lib/util.lua" for "lib.util". Throws unless that is below the root.
std::string file_of_module(std::string_view module);

struct Limits {
    std::int64_t instructions = 50'000'000; ///< For one call, and for loading one file.
    std::size_t bytes = std::size_t{256} << 20U;
};

class Sandbox {
public:
    /// Returns the translated code of a file. It throws if there is none.
    using Reader = std::function<std::string(const std::string& file)>;

    /// A table whose metatable has this field is closed to `rawset`.
    static constexpr const char* sealed_mark = "__sealed";

    Sandbox(Reader reader, Limits limits);
    Sandbox(const Sandbox&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;
    ~Sandbox();

    /// Its extra space (`lua_getextraspace`) is the caller's.
    [[nodiscard]] lua_State* lua() const;

    /// Runs `body` in Lua's protected mode and in the C locale. All use of `lua()` happens inside.
    /// Whatever fails in there, a C++ exception too, leaves as a `ScriptError` with the traceback
    /// of that moment, and the sandbox can be used again.
    void enter(const std::function<void()>& body);

    /// Gives the next call a whole budget. It is cheap enough to call for each entity.
    void refill();

    /// The same in two halves, which is faster for a trusted loop. The loop runs the statement, and
    /// C calls `refill_rest`. `share_budget` readies the loop's function, on top of the stack; the
    /// chunk that made it must begin with `budget_declaration`.
    static constexpr std::string_view budget_declaration = "local __orr_budget ";
    [[nodiscard]] std::string refill_statement() const;
    void share_budget();
    void refill_rest();

    /// Counts work that a C function does for a script. Past the budget it raises an error that
    /// `pcall` cannot catch.
    void charge(std::int64_t instructions);

    /// Raises such an error for another cause, such as one that depends on the disk.
    [[noreturn]] void stop(std::string_view message);

    /// Before any file is loaded. Pops a value, and makes it a global that nothing can change.
    ///
    /// A name such as "math.random" adds to a library. Until the first file loads, `lua_getglobal`
    /// gives the library's tables unfrozen. Scripts get frozen views, so a table that is given here
    /// still serves as a metatable, though the tables inside it are replaced by views.
    void add_global(const char* name);

    /// Pushes the value that a file returns. It is run once, and all that it made is then frozen.
    void push_file(const std::string& file);

    /// Pushes the function of a chunk of our own, which is neither translated nor metered, and sees
    /// no globals. Tracebacks leave it out.
    void push_trusted(std::string_view code);

    /// Whether a file's top level is running.
    [[nodiscard]] bool is_loading() const;

    /// Replaces the table at `index`, if it is frozen, by one with its contents, for raw reading.
    /// That one has the metatable which the table had, and must not reach a script.
    void unwrap(int index) const;

    /// Pushes a list of the keys of the unwrapped table at `index`, in the order of `pairs`: false,
    /// true, numbers, strings by their bytes, then light userdata by value. Any other key raises an
    /// error, and so does light userdata whose top bit is set.
    void push_keys(int index) const;

    /// A script's `tostring`. Lua's `luaL_tolstring` shows addresses.
    std::string_view push_text(int index) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace orrery::script
