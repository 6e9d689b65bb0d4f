#include "variables.hpp"

#include "runtime.hpp"
#include "tagged_values.hpp"

#include <fmt/core.h>

namespace orrery::script {
namespace {

/// Each use of a variable searches those before it.
constexpr std::int64_t most_variables = 4096;

std::int64_t count_entries(std::string_view entries) {
    std::int64_t count = 0;
    for (; !entries.empty(); ++count) {
        take_item(entries);
        take_item(entries);
    }
    return count;
}

} // namespace

std::uint64_t Variables::address_of(std::uint32_t row) {
    return std::uint64_t{runtime_->rows()[row].table->id} << 32U | runtime_->rows().number_of(row);
}

Handle Variables::open(std::uint32_t row, std::uint32_t offset) {
    const auto handle = [](std::size_t index) {
        return Handle::of(Handle::Kind::variables, static_cast<std::uint32_t>(index));
    };
    if (count_ != 0) {
        const std::uint64_t address = address_of(row);
        if (open_.front().offset == offset && address_of(open_.front().row) == address) {
            return handle(0);
        }
        for (auto [found, end] = by_row_.equal_range(address); found != end; ++found) {
            if (open_[found->second].offset == offset) {
                return handle(found->second);
            }
        }
        by_row_.emplace(address, count_);
    }
    Open& open = count_ < open_.size() ? open_[count_] : open_.emplace_back();
    open.row = row;
    open.offset = offset;
    open.is_loaded = open.is_changed = false;
    return handle(count_++);
}

Variables::Open& Variables::loaded(Handle handle) {
    Open& open = open_[handle.index()];
    if (!open.is_loaded) {
        const auto tagged = load<Tagged>(runtime_->rows().read(open.row) + open.offset);
        open.entries =
            tagged.tag() == ORR_TAG_TABLE ? runtime_->world().text(tagged.entries()) : "";
        open.is_loaded = true;
        open.count = count_entries(open.entries);
        charge_search(open);
    }
    return open;
}

void Variables::charge_search(const Open& open) {
    if (const std::int64_t work = open.count + std::ssize(open.entries) / 1024; work > 32) {
        runtime_->sandbox().charge(work);
    }
}

void Variables::push_value(Handle handle, int key) {
    lua_State* lua = runtime_->lua();
    Open& open = loaded(handle);
    if (open.tables != LUA_NOREF) {
        lua_rawgeti(lua, LUA_REGISTRYINDEX, open.tables);
        lua_pushvalue(lua, key);
        const bool is_held = lua_rawget(lua, -2) != LUA_TNIL;
        lua_remove(lua, -2);
        if (is_held) {
            return;
        }
        lua_pop(lua, 1);
    }
    const TableItem name = key_item(lua, key, key_);
    charge_search(open);
    push_item(*runtime_, name.tag != ORR_TAG_NIL ? find_entry(open.entries, name) : TableItem{});
    if (lua_istable(lua, -1)) {
        hold(open, key, lua_gettop(lua));
    }
}

void Variables::set(Handle handle, int key, int value) {
    lua_State* lua = runtime_->lua();
    Open& open = loaded(handle);
    runtime_->rows().check_writable(*runtime_->rows()[open.row].table);
    const TableItem item = variable_item(*runtime_, key, value, value_);
    if (open.count >= most_variables && item.tag != ORR_TAG_NIL) {
        check_room(open, key);
    }
    const std::size_t size = open.entries.size();
    set_entry(open.entries, key_item(lua, key, key_), item);
    open.is_changed = true;
    if (open.entries.size() > size) {
        ++open.count;
        check_size(open.entries);
    }
    charge_search(open);

    // Only a script's own table stays tied to the variable. Any other has been copied.
    if (!runtime_->is_own_table(value)) {
        lua_pushnil(lua);
        lua_replace(lua, value);
    }
    if (open.tables != LUA_NOREF || !lua_isnil(lua, value)) {
        hold(open, key, value);
    }
}

void Variables::check_room(Open& open, int key) {
    open.count = count_entries(open.entries);
    if (open.count >= most_variables &&
        find_entry(open.entries, key_item(runtime_->lua(), key, key_)).tag == ORR_TAG_NIL) {
        throw Error(fmt::format("vars may have {} variables at most; keep a collection in a table, "
                                "as in self.vars.seen[key]",
                                most_variables));
    }
}

void Variables::hold(Open& open, int key, int value) {
    lua_State* lua = runtime_->lua();
    if (open.tables == LUA_NOREF) {
        lua_newtable(lua);
        open.tables = luaL_ref(lua, LUA_REGISTRYINDEX);
    }
    lua_rawgeti(lua, LUA_REGISTRYINDEX, open.tables);
    lua_pushvalue(lua, key);
    lua_pushvalue(lua, value);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

void Variables::take_back_tables(Open& open) {
    if (open.tables == LUA_NOREF) {
        return;
    }
    lua_State* lua = runtime_->lua();
    lua_rawgeti(lua, LUA_REGISTRYINDEX, open.tables);
    runtime_->each_entry(lua_gettop(lua), [&](int key, int value) {
        // A table may hold a reference to other variables, and taking those back uses the members.
        std::string bytes;
        const TableItem item = variable_item(*runtime_, key, value, bytes);
        const TableItem name = key_item(lua, key, key_);
        if (const TableItem old = find_entry(open.entries, name);
            old.tag != item.tag || old.content != item.content) {
            runtime_->rows().check_writable(*runtime_->rows()[open.row].table);
            set_entry(open.entries, name, item);
            open.is_changed = true;
        }
    });
    lua_pop(lua, 1);
}

std::string_view Variables::entries(Handle handle) {
    const Runtime::Nesting nesting(*runtime_);
    Open& open = loaded(handle);
    take_back_tables(open);
    return open.entries;
}

void Variables::write(Open& open) {
    if (open.is_loaded && runtime_->rows().find(open.row) != nullptr) {
        take_back_tables(open);
        if (std::exchange(open.is_changed, false)) {
            check_size(open.entries);
            runtime_->quota().count_bytes(open.entries.size());
            store(runtime_->rows().write(open.row) + open.offset,
                  Tagged::table(runtime_->world().store(open.entries)));
        }
    }
}

void Variables::close(Open& open) {
    if (open.tables != LUA_NOREF) {
        luaL_unref(runtime_->lua(), LUA_REGISTRYINDEX, std::exchange(open.tables, LUA_NOREF));
    }
    open.is_loaded = open.is_changed = false;
}

std::vector<std::uint32_t> Variables::open_in(std::uint32_t row) {
    std::vector<std::uint32_t> found;
    if (count_ == 0) {
        return found;
    }
    const std::uint64_t address = address_of(row);
    if (address_of(open_.front().row) == address) {
        found.push_back(0);
    }
    for (auto [entry, end] = by_row_.equal_range(address); entry != end; ++entry) {
        found.push_back(entry->second);
    }
    std::ranges::sort(found);
    return found;
}

void Variables::store_in(std::uint32_t row) {
    const Runtime::Nesting nesting(*runtime_);
    for (const std::uint32_t index : open_in(row)) {
        write(open_[index]);
    }
}

void Variables::replaced(std::uint32_t row, std::optional<std::uint32_t> offset,
                         std::optional<std::string_view> merged) {
    lua_State* lua = runtime_->lua();
    for (const std::uint32_t index : open_in(row)) {
        Open& open = open_[index];
        if (offset && open.offset != *offset) {
            continue;
        }
        if (!merged || open.tables == LUA_NOREF) {
            close(open);
            continue;
        }
        for (std::string_view rest = *merged; !rest.empty(); take_item(rest)) {
            push_item(*runtime_, take_item(rest));
            lua_pushnil(lua);
            hold(open, lua_gettop(lua) - 1, lua_gettop(lua));
            lua_pop(lua, 2);
        }
        open.is_loaded = false;
        loaded(Handle::of(Handle::Kind::variables, index));
    }
}

void Variables::store_and_forget() {
    // NOLINTNEXTLINE(modernize-loop-convert): only the first `count_` are open, and more may open.
    for (std::size_t index = 0; index < count_; ++index) {
        write(open_[index]);
    }
    for (std::size_t index = 0; index < count_; ++index) {
        close(open_[index]);
    }
    if (std::exchange(count_, 0) > 1) {
        by_row_.clear();
    }
}

void Variables::discard() {
    for (Open& open : std::ranges::subrange(open_.begin(),
                                            open_.begin() + static_cast<std::ptrdiff_t>(count_))) {
        close(open);
    }
    count_ = 0;
    by_row_.clear();
}

} // namespace orrery::script
