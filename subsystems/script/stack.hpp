// Puts plain values on Lua's stack, and takes them off with errors that name what was wanted.
#pragma once

#include "script_sandbox/lua_text.hpp"

#include <orrery/fields.hpp>

#include <lua.hpp>

#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace orrery::script {

/// Lua keeps one copy of each string that is no longer than this.
inline constexpr std::size_t longest_interned = 40;

/// What a script holds of the world. It is light userdata, so it costs no allocation, and an entity
/// is equal to itself. All but an entity ends with the call that the engine made.
struct Handle {
    enum class Kind : std::uint8_t { entity = 0, place = 4, variables = 5, world = 6 };

    std::uint64_t bits = 0;

    static Handle of(Entity entity) {
        return {std::uint64_t{entity.slot} << 32U | entity.generation};
    }
    static Handle of(Kind kind, std::uint32_t index = 0, std::uint32_t place = 0,
                     std::uint32_t offset = 0) {
        return {static_cast<std::uint64_t>(kind) << 61U | std::uint64_t{index} << 36U |
                std::uint64_t{place} << 16U | offset};
    }
    static Handle at(lua_State* lua, int index) {
        return {reinterpret_cast<std::uintptr_t>(lua_touserdata(lua, index))};
    }

    [[nodiscard]] Kind kind() const {
        return bits >> 63U == 0 ? Kind::entity : static_cast<Kind>(bits >> 61U);
    }
    [[nodiscard]] Entity entity() const {
        return {static_cast<std::uint32_t>(bits >> 32U), static_cast<std::uint32_t>(bits)};
    }

    /// Among the open rows, or the open variables.
    [[nodiscard]] std::uint32_t index() const { return (bits >> 36U) & 0x1ffffffU; }
    [[nodiscard]] std::uint32_t place() const { return (bits >> 16U) & 0xfffffU; }
    [[nodiscard]] std::uint32_t offset() const { return bits & 0xffffU; }
};

template <class T> T load(const std::byte* bytes) {
    T value;
    std::memcpy(static_cast<void*>(&value), bytes, sizeof value);
    return value;
}

template <class T> void store(std::byte* bytes, const T& value) {
    std::memcpy(bytes, &value, sizeof value);
}

inline void push(lua_State* lua, Handle handle) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Lua never follows it.
    lua_pushlightuserdata(lua, reinterpret_cast<void*>(handle.bits));
}

/// No entity is nil.
inline void push(lua_State* lua, Entity entity) {
    entity ? push(lua, Handle::of(entity)) : lua_pushnil(lua);
}

inline bool is_entity(lua_State* lua, int index) {
    return lua_islightuserdata(lua, index) && Handle::at(lua, index).kind() == Handle::Kind::entity;
}

/// For a message: `3`, `"left"`, `a table`.
std::string describe(lua_State* lua, int index);

/// Throws "WHAT must be WANTED, not ...".
[[noreturn]] void refuse(lua_State* lua, int index, std::string_view what, std::string_view wanted);

/// A string in UTF-8.
std::string_view need_text(lua_State* lua, int index, std::string_view what);

/// A finite number.
double need_number(lua_State* lua, int index, std::string_view what);

std::int64_t need_integer(lua_State* lua, int index, std::string_view what, std::int64_t low,
                          std::int64_t high);

Entity need_entity(lua_State* lua, int index, std::string_view what);

} // namespace orrery::script
