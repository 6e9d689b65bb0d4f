#include "faults.hpp"

#include "lua_function.hpp"
#include "machine.hpp"
#include "operators.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <new>

namespace orrery::script {
namespace {

constexpr std::size_t longest_traceback = 24;

struct Frame {
    std::string file;
    std::string short_file; ///< Lua's messages cut a long name.
    int line = 0;
    std::string function;
};

/// The calls in scripts, innermost first.
std::vector<Frame> script_frames(lua_State* lua, std::size_t most) {
    std::vector<Frame> frames;
    lua_Debug call{};
    for (int level = 0; frames.size() < most && lua_getstack(lua, level, &call) != 0; ++level) {
        lua_getinfo(lua, "Slnu", &call);
        if (call.source[0] != '@') {
            continue;
        }
        const std::string file = call.source + 1;
        std::string function = fmt::format("function <{}:{}>", file, call.linedefined);
        if (call.name != nullptr) {
            function = fmt::format("function '{}'", call.name);
        } else if (call.linedefined == 1 && call.isvararg != 0) {
            function = "the top level";
        }
        frames.push_back({file, call.short_src, call.currentline, std::move(function)});
    }
    return frames;
}

/// The size of the "FILE:LINE: " that `message` starts with, or 0.
std::size_t place_size(std::string_view message, std::string_view file) {
    if (!message.starts_with(file) || !message.substr(file.size()).starts_with(':')) {
        return 0;
    }
    const std::size_t end = message.find_first_not_of("0123456789", file.size() + 1);
    const bool has_line = end < message.size() && end > file.size() + 1;
    return has_line && message.substr(end).starts_with(": ") ? end + 2 : 0;
}

std::string traceback(const std::vector<Frame>& frames) {
    std::string text;
    for (std::size_t index = 0; index < frames.size(); ++index) {
        const Frame& frame = frames[index];
        text += index == 0 ? "stack traceback:\n  " : "\n  ";
        text += index < longest_traceback
                    ? fmt::format("{}:{}: in {}", frame.file, frame.line, frame.function)
                    : "...";
    }
    return text;
}

} // namespace

ScriptError error_at(const std::string& file, int line, std::string_view message) {
    return {fmt::format("{}:{}: {}", file, line, message), file, ""};
}

std::string nearest_place(lua_State* lua) {
    const std::vector<Frame> frames = script_frames(lua, 1);
    return frames.empty() ? "" : fmt::format("{}:{}: ", frames[0].file, frames[0].line);
}

ScriptError error_here(lua_State* lua, std::string_view message) {
    const std::vector<Frame> frames = script_frames(lua, longest_traceback + 1);
    for (const Frame& frame : frames) {
        if (place_size(message, frame.short_file) != 0) {
            const std::string_view rest = message.substr(frame.short_file.size());
            return {frame.file + std::string(rest), frame.file, traceback(frames)};
        }
    }
    for (const std::string& file : Machine::of(lua).files) {
        if (place_size(message, file) != 0) {
            return {std::string(message), file, traceback(frames)};
        }
    }
    return {nearest_place(lua) + std::string(message), frames.empty() ? "" : frames[0].file,
            traceback(frames)};
}

ScriptError error_of_value(lua_State* lua, int index) {
    index = lua_absindex(lua, index);
    const bool has_text =
        lua_isstring(lua, index) != 0 || luaL_getmetafield(lua, index, "__tostring") != LUA_TNIL;
    if (!has_text) {
        return error_here(lua, fmt::format("the error is a {} value", luaL_typename(lua, index)));
    }
    return error_here(lua, push_text(lua, index));
}

void raise(lua_State* lua, std::string_view message) {
    push(lua, nearest_place(lua) + std::string(message));
    lua_error(lua);
    std::abort();
}

const char* why_absent(std::string_view name) {
    constexpr const char* outside = "what lies outside the world differs between runs";
    constexpr const char* unchecked = "code comes only from the project's files, through require";
    constexpr const char* collector = "the collector runs at other moments in a replay";
    constexpr std::array<std::pair<std::string_view, const char*>, 13> reasons{{
        {"io", outside},
        {"os", outside},
        {"debug", "it would get around the rules that keep scripts deterministic"},
        {"coroutine", "a paused function cannot be saved or rewound; keep its step in self.vars"},
        {"_G", "globals are frozen once a file has loaded; keep what changes in self.vars"},
        {"load", unchecked},
        {"loadfile", unchecked},
        {"dofile", unchecked},
        {"package", unchecked},
        {"string.dump", "bytecode cannot be loaded, and differs between machines"},
        {"collectgarbage", collector},
        {"__gc", collector},
        {"__mode", collector},
    }};
    for (const auto& [absent, reason] : reasons) {
        if (absent == name) {
            return reason;
        }
    }
    return nullptr;
}

void raise_absent(lua_State* lua, std::string_view name) {
    raise(lua, fmt::format("'{}' is not available to scripts: {}", name, why_absent(name)));
}

void inspect_error(lua_State* lua) {
    if (lua_type(lua, -1) != LUA_TSTRING) {
        return;
    }
    if (const std::size_t size = place_size(text_at(lua, -1), trusted_chunk + 1); size != 0) {
        push(lua, nearest_place(lua) + std::string(text_at(lua, -1).substr(size)));
        lua_remove(lua, -2);
    }
    const std::string_view message = text_at(lua, -1);
    if (message.ends_with("stack overflow") || message.find("stack overflow (") < message.size()) {
        Machine::of(lua).doom(error_here(lua, message));
    }
}

void push_exception(lua_State* lua, const std::exception& exception) {
    if (dynamic_cast<const std::bad_alloc*>(&exception) != nullptr) {
        Machine::of(lua).doom(error_here(lua, "the machine is out of memory"));
    }
    const auto* placed = dynamic_cast<const ScriptError*>(&exception);
    const bool has_place = placed != nullptr && !placed->file().empty();
    push(lua, (has_place ? "" : nearest_place(lua)) + exception.what());
}

} // namespace orrery::script
