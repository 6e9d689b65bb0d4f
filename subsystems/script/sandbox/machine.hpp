// A Lua state with a memory limit and an instruction budget, and the faults that nothing catches.
#pragma once

#include "lua_text.hpp"
#include "sandbox.hpp"

#include <lua.hpp>

#include <algorithm>
#include <optional>

namespace orrery::script {

/// What the sandbox keeps in Lua's registry.
enum class Slot {
    library,   ///< The frozen globals that each file starts with.
    results,   ///< What each file has returned.
    faces,     ///< For each metatable, what `getmetatable` gives for it.
    watched,   ///< The metatables that scripts can still change, and where each was first used.
    key_lists, ///< The keys of the tables that `next` is going through.
    counters,  ///< The thread that holds the budget and the era.
};

void push_slot(lua_State* lua, Slot slot);

/// Pops the value.
void set_slot(lua_State* lua, Slot slot);

void push_weak_keyed_table(lua_State* lua);

class Machine {
public:
    explicit Machine(Limits limits);
    Machine(const Machine&) = delete;
    Machine& operator=(const Machine&) = delete;
    ~Machine();

    static Machine& of(lua_State* lua) {
        void* machine = nullptr;
        lua_getallocf(lua, &machine);
        return *static_cast<Machine*>(machine);
    }

    [[nodiscard]] lua_State* lua() const { return lua_; }

    void refill() {
        owed_ = 0;
        set_budget(limits_.instructions);
    }

    void forget_charges() { owed_ = 0; }
    [[nodiscard]] const Limits& limits() const { return limits_; }

    /// Small charges are gathered, as the budget lies in a Lua variable.
    void charge(std::int64_t instructions) {
        owed_ += std::clamp<std::int64_t>(instructions, 0, std::int64_t{1} << 61U);
        if (owed_ > 128) {
            settle();
        }
    }

    /// For copying or scanning.
    void charge_bytes(std::size_t bytes) { charge(static_cast<std::int64_t>(bytes / 32)); }

    [[noreturn]] void stop_for_budget();

    /// Ends the outermost `enter` with this error, unless it has one already. From now on every
    /// function and loop of a script fails as it starts, and `pcall` passes errors on.
    void doom(const ScriptError& error);
    [[noreturn]] void stop(const ScriptError& error);
    void stop_if_doomed();
    [[nodiscard]] const std::optional<ScriptError>& fault() const { return fault_; }

    /// Forgets the fault, and collects what a runaway has left.
    void recover();

    /// While it lives, there is a new era with a budget of its own.
    class Era {
    public:
        explicit Era(Machine& machine);
        Era(const Era&) = delete;
        Era& operator=(const Era&) = delete;
        ~Era();

    private:
        Machine& machine_;
        std::int64_t outer_era_;
        std::int64_t outer_budget_;
        std::int64_t outer_owed_;
    };

    /// A number of its own for each loading of a file, and 0 for all calls.
    [[nodiscard]] std::int64_t era() const { return era_; }

    /// Makes the translated top level on top of the stack share the budget and the era.
    void join_counters();

    std::vector<std::string> files; ///< All that have begun to load.
    bool has_key_lists = false;     ///< Whether `Slot::key_lists` is of this call.
    bool has_watched = false;       ///< Whether `Slot::watched` is of this `enter`.

private:
    struct Request {
        void* block = nullptr;
        std::size_t size = 0;
        std::int64_t budget = 0;
    };

    static void* allocate(void* self, void* block, std::size_t old_size, std::size_t size) noexcept;
    bool grants(void* block, std::size_t size, std::size_t growth, bool is_object);
    void make_counters();
    void settle();
    void set_era(std::int64_t era);
    [[nodiscard]] std::int64_t budget() const;

    void set_budget(std::int64_t instructions) {
        lua_pushinteger(counters_, fault_ ? -1 : instructions);
        lua_setupvalue(counters_, 1, 1);
    }

    Limits limits_;
    std::size_t used_bytes_ = 0;
    std::size_t allocations_ = 0;
    void* stack_block_ = nullptr;
    std::optional<Request> refused_;
    bool has_skipped_finalisers_ = false;
    std::optional<ScriptError> fault_;
    std::int64_t owed_ = 0;
    std::int64_t era_ = 0;
    std::int64_t eras_ = 0;
    lua_State* counters_ = nullptr; ///< Holds one function, whose upvalues are the two counters.
    lua_State* lua_ = nullptr;
};

} // namespace orrery::script
