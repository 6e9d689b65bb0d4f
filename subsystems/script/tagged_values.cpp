#include "tagged_values.hpp"

#include "runtime.hpp"

#include <fmt/core.h>

#include <cmath>

namespace orrery::script {
namespace {

constexpr std::size_t most_bytes = std::size_t{16} << 20U;

/// Gains a step of its path from each table that it leaves.
struct Unstorable {
    std::string path;
    std::string cause;
};

std::string step_for(lua_State* lua, int key) {
    return lua_type(lua, key) == LUA_TSTRING && describe(lua, key).starts_with('"')
               ? fmt::format(".{}", text_at(lua, key))
               : fmt::format("[{}]", describe(lua, key));
}

template <class T> TableItem kept(std::uint32_t tag, const T& value, std::string& bytes) {
    bytes = TableItem::of(tag, value).content;
    return {tag, bytes};
}

TableItem need_key(lua_State* lua, int key, std::string& bytes) {
    const TableItem item = key_item(lua, key, bytes);
    if (item.tag == ORR_TAG_NIL) {
        refuse(lua, key, "a stored key", "a boolean, a whole number, a string or an entity");
    }
    if (item.tag == ORR_TAG_TEXT) {
        need_text(lua, key, "a stored key");
    }
    return item;
}

TableItem to_item(Runtime& runtime, int index, std::string& bytes, int depth);

TableItem table_item(Runtime& runtime, int index, std::string& bytes, int depth) {
    lua_State* lua = runtime.lua();
    if (runtime.is_vector(index)) {
        return kept(ORR_TAG_VECTOR, runtime.need_vector(index, "it"), bytes);
    }
    if (runtime.is_rotation(index)) {
        return kept(ORR_TAG_ROTATION, runtime.need_rotation(index, "it"), bytes);
    }
    if (depth >= ORR_MAX_TABLE_DEPTH) {
        throw Error(
            fmt::format("tables nest over {} deep; does one hold itself?", +ORR_MAX_TABLE_DEPTH));
    }
    bytes.clear();
    std::string part;
    runtime.each_entry(index, [&](int key, int value) {
        append_item(bytes, need_key(lua, key, part));
        try {
            append_item(bytes, to_item(runtime, value, part, depth + 1));
        } catch (Unstorable& unstorable) {
            unstorable.path.insert(0, step_for(lua, key));
            throw;
        }
        check_size(bytes);
    });
    return {ORR_TAG_TABLE, bytes};
}

TableItem reference_item(Runtime& runtime, int index, std::string& bytes, int depth) {
    runtime.push_copy(index);
    const TableItem item = to_item(runtime, lua_gettop(runtime.lua()), bytes, depth);
    lua_pop(runtime.lua(), 1);
    return item;
}

TableItem to_item(Runtime& runtime, int index, std::string& bytes, int depth) {
    lua_State* lua = runtime.lua();
    try {
        switch (lua_type(lua, index)) {
        case LUA_TNONE:
        case LUA_TNIL:
            return {};
        case LUA_TBOOLEAN:
            return key_item(lua, index, bytes);
        case LUA_TNUMBER:
            return lua_isinteger(lua, index) != 0
                       ? key_item(lua, index, bytes)
                       : kept(ORR_TAG_NUMBER, need_number(lua, index, "it"), bytes);
        case LUA_TSTRING:
            return {ORR_TAG_TEXT, need_text(lua, index, "it")};
        case LUA_TLIGHTUSERDATA:
            return is_entity(lua, index) ? key_item(lua, index, bytes)
                                         : reference_item(runtime, index, bytes, depth);
        case LUA_TTABLE:
            return runtime.is_mirror(index) ? reference_item(runtime, index, bytes, depth)
                                            : table_item(runtime, index, bytes, depth);
        default:
            throw Error(fmt::format("it is {}", describe(lua, index)));
        }
    } catch (const Error& error) {
        throw Unstorable{"", error.what()};
    }
}

[[noreturn]] void refuse_to_store(std::string_view what, const Unstorable& unstorable) {
    constexpr std::size_t longest_path = 80;
    throw Error(fmt::format("{}{}{} cannot be stored: {}", what,
                            unstorable.path.substr(0, longest_path),
                            unstorable.path.size() > longest_path ? "..." : "", unstorable.cause));
}

void push_table(Runtime& runtime, std::string_view entries) {
    lua_State* lua = runtime.lua();
    luaL_checkstack(lua, 8, nullptr);
    lua_newtable(lua);
    std::int64_t count = 0;
    for (; !entries.empty(); ++count) {
        push_item(runtime, take_item(entries));
        push_item(runtime, take_item(entries));
        lua_rawset(lua, -3);
    }
    runtime.sandbox().charge(4 * count);
}

} // namespace

void push_item(Runtime& runtime, const TableItem& item) {
    lua_State* lua = runtime.lua();
    // clang-format off
    switch (item.tag) {
    case ORR_TAG_BOOL: lua_pushboolean(lua, item.as<std::uint8_t>()); break;
    case ORR_TAG_INTEGER: lua_pushinteger(lua, item.as<std::int64_t>()); break;
    case ORR_TAG_NUMBER: lua_pushnumber(lua, item.as<double>()); break;
    case ORR_TAG_TEXT: push(lua, item.content); break;
    case ORR_TAG_ENTITY: push(lua, Handle::of(item.as<Entity>())); break;
    case ORR_TAG_VECTOR: runtime.push_vector(item.as<DVec3>()); break;
    case ORR_TAG_ROTATION: runtime.push_rotation(item.as<Quat>()); break;
    case ORR_TAG_TABLE: push_table(runtime, item.content); break;
    default: lua_pushnil(lua);
    }
    // clang-format on
}

void push_tagged(Runtime& runtime, const Tagged& tagged) {
    const auto raw = std::bit_cast<orr_tagged>(tagged);
    push_item(runtime, tagged.names_blob() ? TableItem{raw.tag, runtime.world().text(tagged.text())}
                                           : TableItem::of(raw.tag, raw.words));
}

TableItem key_item(lua_State* lua, int index, std::string& bytes) {
    int is_whole = 0;
    switch (lua_type(lua, index)) {
    case LUA_TSTRING:
        return {ORR_TAG_TEXT, text_at(lua, index)};
    case LUA_TBOOLEAN:
        return kept(ORR_TAG_BOOL, lua_toboolean(lua, index) != 0, bytes);
    case LUA_TNUMBER:
        if (const std::int64_t number = lua_tointegerx(lua, index, &is_whole); is_whole != 0) {
            return kept(ORR_TAG_INTEGER, number, bytes);
        }
        return {};
    default:
        return is_entity(lua, index) ? kept(ORR_TAG_ENTITY, Handle::at(lua, index).entity(), bytes)
                                     : TableItem{};
    }
}

TableItem variable_item(Runtime& runtime, int key, int value, std::string& bytes) {
    need_key(runtime.lua(), key, bytes);
    try {
        return to_item(runtime, value, bytes, 1);
    } catch (const Unstorable& unstorable) {
        refuse_to_store("vars" + step_for(runtime.lua(), key), unstorable);
    }
}

Tagged to_tagged(Runtime& runtime, int index, std::string_view what) {
    std::string bytes;
    TableItem item;
    try {
        item = to_item(runtime, index, bytes, 0);
    } catch (const Unstorable& unstorable) {
        refuse_to_store(what, unstorable);
    }
    orr_tagged raw{.tag = item.tag};
    if (item.has_size()) {
        raw.words[0] = runtime.keep(item.content).blob;
    } else {
        item.content.copy(reinterpret_cast<char*>(raw.words), sizeof raw.words);
    }
    return std::bit_cast<Tagged>(raw);
}

void check_size(std::string_view entries) {
    if (entries.size() > most_bytes) {
        throw Error(fmt::format("a stored table may take {} MiB at most", most_bytes >> 20U));
    }
}

} // namespace orrery::script
