#include "sandbox.hpp"

#include "faults.hpp"
#include "frozen.hpp"
#include "key_order.hpp"
#include "libraries.hpp"
#include "lua_function.hpp"
#include "machine.hpp"
#include "operators.hpp"
#include "translator.hpp"

#include <fmt/format.h>

#include <clocale>

namespace orrery::script {
namespace {

/// Lua compares strings, and reads and writes numbers, in the locale of the thread.
class CLocale {
public:
    CLocale() : locale_(newlocale(LC_ALL_MASK, "C", nullptr)), outer_(uselocale(locale_)) {}
    CLocale(const CLocale&) = delete;
    CLocale& operator=(const CLocale&) = delete;
    ~CLocale() {
        uselocale(outer_);
        freelocale(locale_);
    }

private:
    locale_t locale_;
    locale_t outer_;
};

/// One call of `enter`.
struct Entry {
    const std::function<void()>& body;
    bool is_outermost = false;
    std::optional<ScriptError> error;
};

/// The error of an exception, with the traceback of this moment.
ScriptError error_of_exception(lua_State* lua, const std::exception& exception) {
    ScriptError here = error_here(lua, exception.what());
    const auto* placed = dynamic_cast<const ScriptError*>(&exception);
    if (placed == nullptr || placed->file().empty()) {
        return here;
    }
    const bool has_traceback = !placed->traceback().empty();
    return {placed->what(), placed->file(), (has_traceback ? *placed : here).traceback()};
}

int run_entry(lua_State* lua) {
    Entry& entry = *static_cast<Entry*>(lua_touserdata(lua, 1));
    lua_pop(lua, 1);
    luaL_checkstack(lua, 64, nullptr);
    if (entry.is_outermost) {
        Machine::of(lua).has_watched = false;
    }
    try {
        entry.body();
        check_metatables(lua);
        return 0;
    } catch (const std::exception& exception) {
        entry.error = error_of_exception(lua, exception);
    }
    lua_settop(lua, 0);
    lua_pushlightuserdata(lua, &entry);
    return lua_error(lua);
}

/// The message handler of `enter`. The entry is its upvalue.
int note_error(lua_State* lua) {
    auto* entry = static_cast<Entry*>(lua_touserdata(lua, lua_upvalueindex(1)));
    inspect_error(lua);
    if (!Machine::of(lua).fault() && lua_touserdata(lua, 1) != entry) {
        entry->error = error_of_value(lua, 1);
    }
    return 1;
}

/// Making the handler takes memory, so it too happens in protected mode.
int protect_entry(lua_State* lua) {
    lua_pushvalue(lua, 1);
    lua_pushcclosure(lua, note_error, 1);
    lua_pushcfunction(lua, run_entry);
    lua_pushvalue(lua, 1);
    return lua_pcall(lua, 1, 0, 2) == LUA_OK ? 0 : 1;
}

/// The message handler of a file's top level. No script can catch its failure: whether a cycle or a
/// missing file is met, and by whom, depends on the disk and on the order of loading.
int doom_by_error(lua_State* lua) {
    inspect_error(lua);
    if (!Machine::of(lua).fault()) {
        Machine::of(lua).doom(error_of_value(lua, 1));
    }
    return 1;
}

/// Pushes a new table with the fields of the one on top, in its place.
void copy_table(lua_State* lua) {
    lua_createtable(lua, 0, 64);
    for (lua_pushnil(lua); lua_next(lua, -3) != 0;) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, -4);
    }
    lua_remove(lua, -2);
}

/// Pushes the globals of a new file. Translation guards them, so they can be a plain table.
void push_globals(lua_State* lua) {
    push_slot(lua, Slot::library);
    if (lua_isnil(lua, -1)) {
        lua_pop(lua, 1);
        lua_pushglobaltable(lua);
        copy_table(lua);
        make_view(lua);
        unwrap(lua, -1);
        lua_pushvalue(lua, -1);
        set_slot(lua, Slot::library);
    }
    copy_table(lua);
}

/// Freezes the result on top, and all that it and the globals below it lead to.
void freeze_file(lua_State* lua) {
    const int result = lua_gettop(lua);
    lua_newtable(lua);
    lua_Integer count = 0;
    lua_pushvalue(lua, result);
    lua_rawseti(lua, result + 1, ++count);
    for (lua_pushnil(lua); lua_next(lua, result - 1) != 0;) {
        lua_rawseti(lua, result + 1, ++count);
    }
    freeze_all(lua, result + 1);
    lua_pop(lua, 1);
}

} // namespace

struct Sandbox::State {
    State(Reader given_reader, Limits limits) : machine(limits), reader(std::move(given_reader)) {}

    static State& of_upvalue(lua_State* lua) {
        return *static_cast<State*>(lua_touserdata(lua, lua_upvalueindex(1)));
    }

    static int require(lua_State* lua) {
        of_upvalue(lua).push_file(file_of_module(text_at(lua, 1)));
        return 1;
    }

    /// Returns the frozen result of the last file in `loading`.
    static int load(lua_State* lua) {
        State& state = of_upvalue(lua);
        const std::string file = state.loading.back();
        luaL_checkstack(lua, 64, nullptr);
        push_globals(lua);
        state.push_top_level(file);
        lua_call(lua, 0, 1);
        state.machine.stop_if_doomed();
        if (lua_isnil(lua, -1)) {
            lua_pop(lua, 1);
            lua_pushboolean(lua, 1);
        }
        check_metatables(lua);
        freeze_file(lua);
        return 1;
    }

    /// It gets the globals on top.
    void push_top_level(const std::string& file) {
        lua_State* lua = machine.lua();
        std::string code;
        try {
            code = reader(file);
        } catch (const std::exception& exception) {
            const ScriptError error = error_of_exception(lua, exception);
            machine.stop(
                {error.what(), error.file().empty() ? file : error.file(), error.traceback()});
        }
        if (luaL_loadbufferx(lua, code.data(), code.size(), ("@" + file).c_str(), "t") != LUA_OK) {
            lua_error(lua);
        }
        lua_pushvalue(lua, -2);
        lua_setupvalue(lua, -2, 1);
        lua_call(lua, push_helpers(lua), 1);
        machine.join_counters();
    }

    void refuse_cycle(const std::string& file) {
        std::string cycle;
        for (auto at = std::ranges::find(loading, file); at != loading.end(); ++at) {
            cycle += *at + " -> ";
        }
        if (!cycle.empty()) {
            machine.stop(error_here(machine.lua(),
                                    "these files require each other in a cycle: " + cycle + file));
        }
    }

    void push_file(const std::string& file) {
        lua_State* lua = machine.lua();
        luaL_checkstack(lua, 8, nullptr);
        push_slot(lua, Slot::results);
        if (lua_getfield(lua, -1, file.c_str()) == LUA_TNIL) {
            lua_pop(lua, 1);
            refuse_cycle(file);
            push_new_file(file);
            lua_pushvalue(lua, -1);
            lua_setfield(lua, -3, file.c_str());
        }
        lua_remove(lua, -2);
    }

    void push_new_file(const std::string& file) {
        lua_State* lua = machine.lua();
        if (std::ranges::find(machine.files, file) == machine.files.end()) {
            machine.files.push_back(file);
        }
        lua_pushcfunction(lua, doom_by_error);
        lua_pushlightuserdata(lua, this);
        lua_pushcclosure(lua, lua_function<&load>, 1);

        const Machine::Era era(machine);
        loading.push_back(file);
        const int status = lua_pcall(lua, 0, 1, -2);
        loading.pop_back();
        if (status != LUA_OK) {
            machine.stop(error_at(file, 1, "the file could not be loaded"));
        }
        lua_remove(lua, -2);
    }

    Machine machine;
    Reader reader;
    std::vector<std::string> loading; ///< Outermost first.
    int entries = 0;
};

Sandbox::Sandbox(Reader reader, Limits limits)
    : state_(std::make_unique<State>(std::move(reader), limits)) {
    enter([this] {
        lua_State* state = lua();
        lua_newtable(state);
        set_slot(state, Slot::results);
        push_weak_keyed_table(state);
        set_slot(state, Slot::faces);

        open_base_library(state);
        open_math_library(state);
        open_string_libraries(state);
        open_table_library(state);
        lua_pushlightuserdata(state, state_.get());
        lua_pushcclosure(state, lua_function<&State::require>, 1);
        add_global("require");
    });
}

Sandbox::~Sandbox() = default;

lua_State* Sandbox::lua() const {
    return state_->machine.lua();
}

void Sandbox::enter(const std::function<void()>& body) {
    const CLocale locale;
    Machine& machine = state_->machine;
    const bool is_outermost = state_->entries == 0;
    if (is_outermost) {
        refill();
    }
    if (lua_checkstack(lua(), 2) == 0) {
        throw error_here(lua(), "stack overflow");
    }
    const int top = lua_gettop(lua());
    Entry entry{body, is_outermost};
    ++state_->entries;
    lua_pushcfunction(lua(), protect_entry);
    lua_pushlightuserdata(lua(), &entry);
    const bool has_failed =
        lua_pcall(lua(), 1, LUA_MULTRET, 0) != LUA_OK || lua_gettop(lua()) > top;
    lua_settop(lua(), top);
    --state_->entries;

    if (machine.fault()) {
        const ScriptError fault = *machine.fault();
        if (is_outermost) {
            machine.recover();
        }
        throw ScriptError(fault);
    }
    if (has_failed) {
        throw entry.error.value_or(ScriptError("a script failed and gave no reason", "", ""));
    }
}

void Sandbox::refill() {
    state_->machine.refill();
    state_->machine.has_key_lists = false;
}

std::string Sandbox::refill_statement() const {
    return fmt::format("{} = {}", budget_name, state_->machine.limits().instructions);
}

void Sandbox::share_budget() {
    state_->machine.join_counters();
}

void Sandbox::refill_rest() {
    state_->machine.forget_charges();
    state_->machine.has_key_lists = false;
}

void Sandbox::charge(std::int64_t instructions) {
    state_->machine.charge(instructions);
}

void Sandbox::stop(std::string_view message) {
    state_->machine.stop(error_here(lua(), message));
}

void Sandbox::add_global(const char* name) {
    if (!state_->machine.files.empty()) {
        throw Error(fmt::format("the global \"{}\" was added after a file had loaded", name));
    }
    const std::string_view path = name;
    const std::size_t dot = path.find('.');
    if (dot == std::string_view::npos) {
        lua_setglobal(lua(), name);
        return;
    }
    lua_getglobal(lua(), std::string(path.substr(0, dot)).c_str());
    lua_insert(lua(), -2);
    lua_setfield(lua(), -2, name + dot + 1);
    lua_pop(lua(), 1);
}

void Sandbox::push_file(const std::string& file) {
    state_->push_file(file);
}

void Sandbox::push_trusted(std::string_view code) {
    lua_State* state = state_->machine.lua();
    if (luaL_loadbufferx(state, code.data(), code.size(), trusted_chunk, "t") != LUA_OK) {
        throw Error(lua_tostring(state, -1));
    }
    lua_pushnil(state);
    lua_setupvalue(state, -2, 1);
}

bool Sandbox::is_loading() const {
    return !state_->loading.empty();
}

void Sandbox::unwrap(int index) const {
    script::unwrap(lua(), index);
}

void Sandbox::push_keys(int index) const {
    script::push_keys(lua(), index);
}

std::string_view Sandbox::push_text(int index) const {
    return script::push_text(lua(), index);
}

} // namespace orrery::script
