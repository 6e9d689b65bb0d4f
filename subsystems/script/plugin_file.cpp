#include "plugin_file.hpp"

#include "module_table.hpp"
#include "sources.hpp"

#include <orrery/suggestion.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <iterator>

namespace orrery::script {
namespace {

namespace fs = std::filesystem;

bool is_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

Phase phase_named(const std::string& name, const std::string& label) {
    const std::vector<std::string_view> known{"startup", "input", "logic",   "animate",
                                              "physics", "react", "observe", "present"};
    const auto found = std::ranges::find(known, name);
    if (found == known.end()) {
        throw Error(
            fmt::format("{} cannot have the phase \"{}\"{}", label, name, suggest(name, known)));
    }
    return static_cast<Phase>(found - known.begin());
}

SystemDeclaration read_system(Runtime& runtime, const std::string& name, int table) {
    lua_State* lua = runtime.lua();
    const std::string label = fmt::format("the system \"{}\"", name);
    check_keys(runtime, table, label,
               {"each", "query", "without", "run", "phase", "before", "after"});
    const std::string phase = with_commas(names_at(runtime, table, "phase", label));
    SystemDeclaration system{
        name,
        phase.empty() ? Phase::logic : phase_named(phase, label),
        with_commas(names_at(runtime, table, "before", label)),
        with_commas(names_at(runtime, table, "after", label)),
        {names_at(runtime, table, "query", label), names_at(runtime, table, "without", label)}};

    const auto& [with, without] = system.query;
    const bool loops = !with.empty();
    if (lua_getfield(lua, table, loops ? "each" : "run") != LUA_TFUNCTION ||
        lua_getfield(lua, table, loops ? "run" : "each") != LUA_TNIL ||
        (!loops && !without.empty())) {
        throw Error(label + " needs a query and the function each, or else the function run alone");
    }
    if (with.size() + without.size() > EachLoop::most_terms) {
        throw Error(fmt::format("{} may name {} components at most", label, EachLoop::most_terms));
    }
    return system;
}

} // namespace

PluginFile::PluginFile(const fs::path& file, fs::path folder)
    : folder_(std::move(folder)),
      name_(fs::absolute(file).lexically_normal().lexically_relative(
          fs::absolute(folder_.empty() ? "." : folder_).lexically_normal())) {
    Runtime runtime(nullptr, [this](const std::string& name) { return read(name); });
    try {
        runtime.sandbox().enter([&] { declare(runtime); });
    } catch (const ScriptError& error) {
        const std::string cause = error.what();
        throw Error(error.file().empty() ? fmt::format("{}: {}", name_, cause) : cause);
    }
}

const std::string& PluginFile::read(const std::string& name) {
    if (const auto known = code_.find(name); known != code_.end()) {
        return known->second;
    }
    std::ifstream stream(folder_ / name, std::ios::binary);
    if (!is_file(folder_ / name) || !stream) {
        throw Error(fmt::format("there is no file {}", (folder_ / name).string()));
    }
    // One byte past the limit is enough to have the file refused.
    std::string content(std::min<std::uintmax_t>(fs::file_size(folder_ / name), largest_source + 1),
                        '\0');
    stream.read(content.data(), std::ssize(content));
    const Translation translation = translate(content, name);
    const std::string& code = code_[name] = translation.code;
    field_names_.insert(translation.field_names.begin(), translation.field_names.end());
    linked_.insert(name);
    std::ranges::copy(linked_files(translation), std::inserter(linked_, linked_.end()));
    // A function may require a file long after the top level has run.
    for (const std::string& module : translation.required) {
        if (const std::string required = file_of_module(module); is_file(folder_ / required)) {
            read(required);
        }
    }
    return code;
}

void PluginFile::declare(Runtime& runtime) {
    lua_State* lua = runtime.lua();
    runtime.sandbox().push_file(name_);
    const int module = lua_gettop(lua);
    if (!lua_istable(lua, module)) {
        throw Error(
            "it must return a table of components and systems; does it end with \"return M\"?");
    }
    for (const char* function : script_functions) {
        if (lua_getfield(lua, module, function) != LUA_TNIL) {
            throw Error(fmt::format("it has {}, which only an entity's script has; give it to a "
                                    "script component, or make that a system",
                                    function));
        }
    }
    check_near_misses(runtime, module, LUA_TTABLE, "it", plugin_parts);
    check_near_misses(runtime, module, LUA_TNUMBER, "it", std::array{"behaviour"});
    if (lua_getfield(lua, module, "behaviour") != LUA_TNIL) {
        behaviour_ = static_cast<std::uint32_t>(need_integer(lua, -1, "behaviour", 1, UINT32_MAX));
    }
    tables_.read(runtime, module);
    if (lua_getfield(lua, module, "systems") == LUA_TTABLE) {
        runtime.each_entry(lua_gettop(lua), [&](int key, int value) {
            systems_.push_back(
                read_system(runtime, std::string(need_text(lua, key, "a system's name")), value));
        });
    } else if (!lua_isnil(lua, -1)) {
        refuse(lua, -1, "systems", "a table");
    }
}

Sandbox::Reader PluginFile::reader() const {
    return [this](const std::string& name) {
        const auto found = code_.find(name);
        if (found == code_.end()) {
            throw Error(fmt::format("there is no file {}; a plugin must require it by a literal "
                                    "name, or at its top level",
                                    name));
        }
        return found->second;
    };
}

} // namespace orrery::script
