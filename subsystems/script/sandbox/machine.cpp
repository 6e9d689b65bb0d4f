#include "machine.hpp"

#include "faults.hpp"
#include "translator.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdlib>
#include <new>
#include <utility>

namespace orrery::script {
namespace {

/// Their addresses are the keys.
constexpr std::array<char, static_cast<std::size_t>(Slot::counters) + 1> slot_keys{};

std::string size_in_words(std::size_t bytes) {
    constexpr std::size_t mebibyte = std::size_t{1} << 20U;
    return bytes % mebibyte == 0 ? fmt::format("{} MiB", bytes / mebibyte)
                                 : fmt::format("{} bytes", bytes);
}

} // namespace

void push_slot(lua_State* lua, Slot slot) {
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &slot_keys[static_cast<std::size_t>(slot)]);
}

void set_slot(lua_State* lua, Slot slot) {
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &slot_keys[static_cast<std::size_t>(slot)]);
}

void push_weak_keyed_table(lua_State* lua) {
    lua_newtable(lua);
    lua_createtable(lua, 0, 1);
    lua_pushliteral(lua, "k");
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
}

Machine::Machine(Limits limits) : limits_(limits), lua_(lua_newstate(&allocate, this)) {
    if (lua_ == nullptr) {
        throw std::bad_alloc();
    }
    lua_pushcfunction(lua_, [](lua_State* lua) {
        of(lua).make_counters();
        return 0;
    });
    if (lua_pcall(lua_, 0, 0, 0) != LUA_OK) {
        lua_close(lua_);
        throw std::bad_alloc();
    }
    refill();
}

Machine::~Machine() {
    counters_ = nullptr;
    lua_close(lua_);
}

void Machine::make_counters() {
    lua_State* thread = lua_newthread(lua_);
    set_slot(lua_, Slot::counters);
    luaL_loadstring(lua_, "local budget, era = 0, 0 return function() return budget, era end");
    lua_call(lua_, 0, 1);
    lua_xmove(lua_, thread, 1);
    counters_ = thread;
}

void* Machine::allocate(void* self, void* block, std::size_t old_size, std::size_t size) noexcept {
    Machine& machine = *static_cast<Machine*>(self);

    // For a new object, Lua gives its type in place of the old size.
    const bool is_object = block == nullptr && old_size != 0;
    old_size = block == nullptr ? 0 : old_size;
    if (size > old_size && !machine.grants(block, size, size - old_size, is_object)) {
        return nullptr;
    }

    // A new state asks for itself, and then for its stack.
    const bool is_stack =
        ++machine.allocations_ == 2 || (block != nullptr && block == machine.stack_block_);
    void* result = nullptr;
    if (size == 0) {
        std::free(block);
    } else {
        result = std::realloc(block, size);
    }
    if (result != nullptr || size == 0) {
        machine.used_bytes_ += size - old_size;
        machine.stack_block_ = is_stack ? result : machine.stack_block_;
    }
    return result;
}

/// After a refusal Lua collects all garbage and asks once more. So garbage may take an eighth more
/// than the limit, which keeps those collections apart, and a refusal dooms the call unless the
/// same request then fits within the limit. The buffers of Lua's library give up at the first
/// refusal, and look like its other blocks that are not objects, so all of those get more room.
bool Machine::grants(void* block, std::size_t size, std::size_t growth, bool is_object) {
    const auto fits = [&](std::size_t slack) {
        const std::size_t room = limits_.bytes + std::min(slack, SIZE_MAX - limits_.bytes);
        return used_bytes_ <= room && growth <= room - used_bytes_;
    };
    if (refused_) {
        const Request first = *refused_;
        refused_.reset();
        if (first.block == block && first.size == size) {
            if (fits(0)) {
                fault_.reset();
                set_budget(first.budget);
                has_skipped_finalisers_ = true;
            }
            return fits(0);
        }
    }
    if (fits(limits_.bytes / (is_object ? 8 : 2)) || counters_ == nullptr) {
        return true;
    }
    if (!fault_) {
        refused_ = Request{block, size, budget()};
        const std::string message = fmt::format("out of memory: scripts have a memory limit of {}",
                                                size_in_words(limits_.bytes));

        // The calls cannot be read while Lua moves their stack.
        const bool moves_stack = block != nullptr && block == stack_block_;
        doom(moves_stack ? ScriptError(message, "", "") : error_here(lua_, message));
    }
    return false;
}

std::int64_t Machine::budget() const {
    lua_getupvalue(counters_, 1, 1);
    const std::int64_t left = lua_tointeger(counters_, -1);
    lua_pop(counters_, 1);
    return left;
}

void Machine::settle() {
    const std::int64_t left = budget() - owed_;
    owed_ = 0;
    set_budget(left);
    if (left < 0) {
        stop_for_budget();
    }

    // Lua's buffers have finalisers, so the collection after a refusal cannot free their remains.
    if (std::exchange(has_skipped_finalisers_, false)) {
        lua_gc(lua_, LUA_GCCOLLECT);
    }
}

void Machine::stop_for_budget() {
    stop_if_doomed();
    stop(error_here(
        lua_, fmt::format("{} went over its budget of {} instructions; is a loop endless?",
                          era_ == 0 ? "the call" : "loading the file", limits_.instructions)));
}

void Machine::doom(const ScriptError& error) {
    if (!fault_) {
        fault_ = error;
        set_budget(-1);
    }
}

void Machine::stop(const ScriptError& error) {
    doom(error);
    stop_if_doomed();
    std::abort();
}

void Machine::stop_if_doomed() {
    if (fault_) {
        refused_.reset();
        lua_pushstring(lua_, fault_->what());
        lua_error(lua_);
    }
}

void Machine::recover() {
    lua_gc(lua_, LUA_GCCOLLECT);
    refused_.reset();
    fault_.reset();
    refill();
}

void Machine::set_era(std::int64_t era) {
    era_ = era;
    lua_pushinteger(counters_, era);
    lua_setupvalue(counters_, 1, 2);
}

Machine::Era::Era(Machine& machine)
    : machine_(machine), outer_era_(machine.era_), outer_budget_(machine.budget()),
      outer_owed_(machine.owed_) {
    machine.set_era(++machine.eras_);
    machine.refill();
}

Machine::Era::~Era() {
    machine_.set_era(outer_era_);
    machine_.set_budget(outer_budget_);
    machine_.owed_ = outer_owed_;
}

void Machine::join_counters() {
    lua_pushvalue(counters_, 1);
    lua_xmove(counters_, lua_, 1);
    for (int index = 1; lua_upvalueid(lua_, -2, index) != nullptr; ++index) {
        const char* name = lua_getupvalue(lua_, -2, index);
        lua_pop(lua_, 1);
        if (name == budget_name || name == era_name) {
            lua_upvaluejoin(lua_, -2, index, -1, name == budget_name ? 1 : 2);
        }
    }
    lua_pop(lua_, 1);
}

} // namespace orrery::script
