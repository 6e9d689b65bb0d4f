// The tables of variables that the running call has touched, such as `self.vars`.
//
// A variable that is a plain value is read and written in the table's bytes. One that Lua holds as
// a table is made once, so that it can be changed in place, and is stored again when the call ends.
#pragma once

#include "stack.hpp"

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace orrery::script {

class Runtime;
struct Table;

class Variables {
public:
    explicit Variables(Runtime& runtime) : runtime_(&runtime) {}

    /// For the tagged field at `offset` of an open row.
    Handle open(std::uint32_t row, std::uint32_t offset);

    /// `key` and `value` are on the stack.
    void push_value(Handle handle, int key);
    void set(Handle handle, int key, int value);

    /// As they would be stored now. They live until the next change.
    std::string_view entries(Handle handle);

    /// Stores those of a row that is about to be read or written whole.
    void store_in(std::uint32_t row);

    /// After such a write to a field, or the row's removal. The tables that Lua holds for the keys
    /// of `merged`, or with none for all keys, are no longer variables.
    void replaced(std::uint32_t row, std::optional<std::uint32_t> offset,
                  std::optional<std::string_view> merged = {});

    void store_all() {
        if (count_ != 0) {
            store_and_forget();
        }
    }

    /// After a call that failed.
    void discard();

private:
    struct Open {
        std::uint32_t row = 0;
        std::uint32_t offset = 0;
        bool is_loaded = false;
        bool is_changed = false;
        int tables = LUA_NOREF; ///< In the registry: the variables that Lua holds as tables.
        std::string entries;
        std::int64_t count = 0; ///< No fewer than there are entries.
    };

    Open& loaded(Handle handle);
    void charge_search(const Open& open);
    void check_room(Open& open, int key);
    void hold(Open& open, int key, int value);
    void take_back_tables(Open& open);
    void write(Open& open);
    void close(Open& open);
    std::vector<std::uint32_t> open_in(std::uint32_t row);
    void store_and_forget();
    [[nodiscard]] std::uint64_t address_of(std::uint32_t row);

    Runtime* runtime_;
    std::deque<Open> open_; ///< Those past `count_` are kept for their memory.
    std::size_t count_ = 0;
    std::unordered_multimap<std::uint64_t, std::uint32_t> by_row_; ///< All but the first.
    std::string key_;
    std::string value_;
};

} // namespace orrery::script
