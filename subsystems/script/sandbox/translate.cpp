#include "faults.hpp"
#include "sandbox.hpp"
#include "source_text.hpp"
#include "translator.hpp"

#include <fmt/format.h>
#include <lua.hpp>

#include <algorithm>
#include <new>

namespace orrery::script {
namespace {

/// Lua's complaint about `code`, or nothing. It starts with ":LINE:" where Lua knows the line.
std::string complaint(std::string_view code) {
    const std::unique_ptr<lua_State, decltype(&lua_close)> lua(luaL_newstate(), &lua_close);
    if (!lua) {
        throw std::bad_alloc();
    }
    const bool compiles = luaL_loadbufferx(lua.get(), code.data(), code.size(), "=", "t") == LUA_OK;
    return compiles ? "" : lua_tostring(lua.get(), -1);
}

} // namespace

Translation translate(std::string_view content, const std::string& file) {
    const std::string source = source_text(content, file);
    std::string mistake = complaint(source);
    Translation translation;

    // Lua gives no line for nesting that is too deep, and our parser does.
    if (!mistake.starts_with(':')) {
        translation = rewrite(source, file);
        mistake = complaint(translation.code);
    }
    if (mistake.starts_with(':')) {
        // Lua shows a byte that is not ASCII by its number.
        const bool is_foreign = mistake.find("near '<\\") != std::string::npos;
        const char* hint = "; outside strings and comments, a script is plain ASCII, with no "
                           "accent, curly quote, long dash or no-break space";
        throw ScriptError(file + mistake + (is_foreign ? hint : ""), file, "");
    }
    if (!mistake.empty()) {
        throw error_at(file, 1, "the file is too large or too deeply nested: " + mistake);
    }
    return translation;
}

std::string file_of_module(std::string_view module) {
    if (module.ends_with(".lua")) {
        throw Error(fmt::format("cannot require \"{}\": leave out \".lua\"", module));
    }
    std::string path(module);
    std::ranges::replace(path, '.', '/');
    const bool has_empty_part = ("/" + path + "/").find("//") != std::string::npos;
    const bool has_odd_character = std::ranges::any_of(
        path, [](char c) { return c == '\\' || c == ':' || static_cast<unsigned char>(c) < ' '; });
    if (has_empty_part || has_odd_character) {
        throw Error(fmt::format("cannot require \"{}\": name a file inside the project's folder, "
                                "such as \"lib.util\" for lib/util.lua",
                                module));
    }
    return path + ".lua";
}

} // namespace orrery::script
