// The world's schemas, in a form that finds a field from a Lua string at the cost of a pointer
// comparison.
#pragma once

#include <orrery/world.hpp>

#include <lua.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::script {

struct Table;

/// A row, a field, an element of an array, or a part of a vector.
struct Place {
    struct Member {
        const void* key; ///< The address of its name as a Lua string.
        std::string_view name;
        std::uint32_t offset;
        const Place* place;
    };

    orr_field field{};
    std::uint32_t id = 0;
    std::string label;           ///< "transform.position.x".
    std::vector<Member> members; ///< Of a struct or a vector.
    const Place* element = nullptr;
    Table* owned = nullptr; ///< Holds the elements of an owned field.
    bool is_part_of_rotation = false;

    [[nodiscard]] bool is_array() const { return element != nullptr; }
    [[nodiscard]] bool is(std::uint32_t type) const { return !is_array() && field.type == type; }
    [[nodiscard]] bool is_real() const { return is(ORR_TYPE_F32) || is(ORR_TYPE_F64); }
    [[nodiscard]] bool is_vector() const {
        return !is_array() && field.type >= ORR_TYPE_VEC2 && field.type <= ORR_TYPE_COLOR;
    }

    /// For the key at `index` of the stack; null if there is none.
    [[nodiscard]] const Member* find(lua_State* lua, int index) const;

    /// The same, but throws an error that suggests a field.
    [[nodiscard]] const Member& member(lua_State* lua, int index) const;

    /// Null unless the key is `euler_degrees`, and there is a rotation for it to stand for.
    [[nodiscard]] const Member* rotation_named_in_degrees(lua_State* lua, int index) const;
};

struct Table {
    orr_table id = 0;
    const orr_schema* schema = nullptr;
    const Place* row = nullptr;
    std::uint32_t last_handle = 0; ///< A hint for `Rows`.
    bool is_guarded = false;       ///< Its rows change only through the functions made for it.

    [[nodiscard]] std::string_view name() const { return view(schema->name); }
    [[nodiscard]] bool is_local() const { return (schema->flags & ORR_TABLE_LOCAL) != 0; }
};

/// Keeps a string alive for as long as the state, and returns its address there.
const void* intern(lua_State* lua, std::string_view text);

/// It holds until a table is added to the world.
class Catalogue {
public:
    /// With no state, it knows no table.
    Catalogue(const orr_state* state, lua_State* lua) : state_(state), lua_(lua) {}

    /// `kind` is one of the ORR_TABLE kinds. Throws an error that suggests a name.
    Table& table(std::string_view name, std::uint32_t kind);
    Table& table(orr_table id);

    /// The component that the string at `index` names.
    Table& component(int index);

    /// Has `recent_component` never find a name, as an entity's own members go before components.
    void reserve(std::string_view name) { reserved_.push_back(name); }
    [[nodiscard]] bool is_reserved(std::string_view name) const {
        return std::ranges::find(reserved_, name) != reserved_.end();
    }

    /// The component if it was asked for lately; else null.
    [[nodiscard]] Table* recent_component(int index) const {
        const void* key = lua_topointer(lua_, index);
        const Recent& recent = recent_[slot_of(key)];
        return recent.key == key ? recent.table : nullptr;
    }

    /// Those of the world, in order of name.
    const std::vector<Table*>& event_tables();

    [[nodiscard]] const Place& place(std::uint32_t id) const { return *by_id_[id]; }

    /// A row of a layout that need not be a table's.
    const Place& describe(const orr_layout& layout, std::string_view label);

    /// A field that need not be in any layout.
    const Place& add_place(const orr_field& field, const std::string& label,
                           bool is_part_of_rotation = false);

private:
    struct Recent {
        const void* key = nullptr;
        Table* table = nullptr;
    };

    static constexpr std::size_t most_recent = 256;
    static std::size_t slot_of(const void* key) {
        return (reinterpret_cast<std::uintptr_t>(key) >> 4U) % most_recent;
    }

    void add_parts(Place& vector);
    [[nodiscard]] std::vector<std::string_view> names_of_kind(std::uint32_t kind) const;

    const orr_state* state_;
    lua_State* lua_;
    std::map<orr_table, Table> tables_;
    std::map<std::pair<const orr_layout*, std::string>, const Place*> described_;
    std::deque<Place> places_;
    std::vector<const Place*> by_id_;
    std::array<Recent, most_recent> recent_{};
    std::vector<Table*> event_tables_;
    std::vector<std::string_view> reserved_;
};

} // namespace orrery::script
