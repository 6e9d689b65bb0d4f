#include "fields.hpp"

#include "runtime.hpp"
#include "tagged_values.hpp"

#include <orrery/name_list.hpp>
#include <orrery/suggestion.hpp>
#include <orrery/value_rules.hpp>

#include <fmt/core.h>

#include <cmath>
#include <limits>

namespace orrery::script {
namespace {

void check_range(const Place& place, double number) {
    if (const std::optional<Bound> bound = broken_bound(place.field, number)) {
        throw Error(fmt::format("{} must be {} {}, not {}", place.label, bound->relation,
                                bound->limit, number));
    }
}

class Writer {
public:
    explicit Writer(Runtime& runtime) : runtime_(&runtime), lua_(runtime.lua()) {}

    /// Within a struct, a table of variables changes only the keys that it names, as in a prefab. A
    /// struct keeps the fields that a table does not name, unless that `replaces` it.
    void write(const Place& place, Destination to, int index, bool is_in_struct = false,
               bool replaces = false) {
        const bool has_parts = place.is_array() || place.is_vector() || place.is(ORR_TYPE_STRUCT);
        if (!has_parts) {
            place.is(ORR_TYPE_TAGGED) ? write_tagged(place, to, index, is_in_struct)
                                      : write_scalar(place, to, index);
            return;
        }
        luaL_checkstack(lua_, 8, nullptr);
        // The value may refer to what is about to change.
        place.is_vector() ? runtime_->push_copy(index) : runtime_->push_deep_copy(index);
        const int value = lua_gettop(lua_);
        const bool is_reference = lua_islightuserdata(lua_, index) && !is_entity(lua_, index);
        if ((replaces || is_reference) && place.is(ORR_TYPE_STRUCT) && !place.members.empty()) {
            reset(place, to, static_cast<const std::byte*>(place.field.nested->defaults));
        }
        if (place.is_array()) {
            write_array(place, to, value);
        } else if (place.is(ORR_TYPE_QUAT)) {
            put(to, runtime_->need_rotation(value, place.label));
        } else if (place.is(ORR_TYPE_COLOR) && runtime_->is_vector(value)) {
            const DVec3 color = runtime_->need_vector(value, place.label);
            for (std::size_t part = 0; const double number : {color.x, color.y, color.z}) {
                const Place::Member& member = place.members[part++];
                store_real(*member.place, bytes(to + member.offset), number);
            }
        } else {
            write_members(place, to, value);
        }
        lua_settop(lua_, value - 1);
    }

    /// As in a scene, a rotation may be given in degrees.
    void write_member(const Place& place, Destination to, int key, int value, bool is_in_struct) {
        if (const Place::Member* rotation = place.rotation_named_in_degrees(lua_, key)) {
            const Quat turn = from_degrees(runtime_->need_vector(value, degrees_field));
            put(to + rotation->offset, unit_rotation(turn, degrees_field));
        } else {
            const Place::Member& member = place.member(lua_, key);
            write(*member.place, to + member.offset, value, is_in_struct);
        }
    }

    void write_element(const Place& array, Destination to, std::uint32_t element, int index) {
        const std::uint32_t length = array_length(*runtime_, array, bytes(to));
        const bool is_fixed = array.field.storage == ORR_STORAGE_FIXED;
        if (!is_fixed && lua_isnil(lua_, index) && element + 1 >= length) {
            resize(array, to, std::min(element, length));
            return;
        }
        if (element > length || (is_fixed && element == length)) {
            throw Error(fmt::format("{} has {} elements, so [{}] cannot be set", array.label,
                                    length, element + 1));
        }
        if (element == length) {
            resize(array, to, length + 1);
        }
        write_elements(array, to, element, 1, [&](std::uint32_t) { lua_pushvalue(lua_, index); });
    }

private:
    std::byte* bytes(Destination to) {
        return (to.memory != nullptr ? to.memory : runtime_->rows().write(to.row)) + to.offset;
    }

    template <class T> void put(Destination to, const T& value) { store(bytes(to), value); }

    template <class T> void put_integer(const Place& place, Destination to, int index) {
        constexpr bool is_wide = sizeof(T) == 8;
        const auto number = static_cast<T>(need_integer(
            lua_, index, place.label,
            is_wide ? INT64_MIN : std::int64_t{std::numeric_limits<T>::min()},
            is_wide ? INT64_MAX : static_cast<std::int64_t>(std::numeric_limits<T>::max())));
        check_range(place, static_cast<double>(number));
        put(to, number);
    }

    std::uint32_t to_enum(const Place& place, int index) {
        const std::string_view name = need_text(lua_, index, place.label);
        const std::vector<std::string_view> names = split_names(view(place.field.enumerators));
        const auto found = std::ranges::find(names, name);
        if (found == names.end()) {
            throw Error(
                fmt::format("{} cannot be \"{}\"{}", place.label, name, suggest(name, names)));
        }
        return static_cast<std::uint32_t>(found - names.begin());
    }

    bool to_bool(const Place& place, int index) {
        if (!lua_isboolean(lua_, index)) {
            refuse(lua_, index, place.label, "true or false");
        }
        return lua_toboolean(lua_, index) != 0;
    }

    void write_scalar(const Place& place, Destination to, int index) {
        // clang-format off
        switch (place.field.type) {
        case ORR_TYPE_F32:
        case ORR_TYPE_F64: store_real(place, bytes(to), need_number(lua_, index, place.label)); break;
        case ORR_TYPE_BOOL: put(to, to_bool(place, index)); break;
        case ORR_TYPE_I8: put_integer<std::int8_t>(place, to, index); break;
        case ORR_TYPE_U8: put_integer<std::uint8_t>(place, to, index); break;
        case ORR_TYPE_I16: put_integer<std::int16_t>(place, to, index); break;
        case ORR_TYPE_U16: put_integer<std::uint16_t>(place, to, index); break;
        case ORR_TYPE_I32: put_integer<std::int32_t>(place, to, index); break;
        case ORR_TYPE_U32: put_integer<std::uint32_t>(place, to, index); break;
        case ORR_TYPE_I64: put_integer<std::int64_t>(place, to, index); break;
        case ORR_TYPE_U64: put_integer<std::uint64_t>(place, to, index); break;
        case ORR_TYPE_ENUM: put(to, to_enum(place, index)); break;
        case ORR_TYPE_ENTITY:
            put(to, lua_toboolean(lua_, index) != 0 ? need_entity(lua_, index, place.label) : Entity{});
            break;
        default: put(to, runtime_->keep(need_text(lua_, index, place.label)));
        }
        // clang-format on
    }

    void write_tagged(const Place& place, Destination to, int index, bool merges) {
        Tagged tagged = to_tagged(*runtime_, index, place.label);
        if (to.memory == nullptr) {
            runtime_->variables().store_in(to.row);
        }
        std::optional<std::string_view> merged;
        if (const auto old = load<Tagged>(bytes(to));
            merges && old.tag() == ORR_TAG_TABLE && tagged.tag() == ORR_TAG_TABLE) {
            std::string entries(runtime_->world().text(old.entries()));
            merged = runtime_->world().text(tagged.entries());
            for (std::string_view rest = *merged; !rest.empty();) {
                const TableItem key = take_item(rest);
                set_entry(entries, key, take_item(rest));
                runtime_->sandbox().charge(std::ssize(entries) / 64);
            }
            check_size(entries);
            tagged = Tagged::table(runtime_->keep(entries));
        }
        put(to, tagged);
        if (to.memory == nullptr) {
            runtime_->variables().replaced(to.row, to.offset, merged);
        }
    }

    /// Gives a struct its defaults.
    void reset(const Place& place, Destination to, const std::byte* defaults) {
        if (place.is(ORR_TYPE_STRUCT)) {
            for (const Place::Member& member : place.members) {
                reset(*member.place, to + member.offset, defaults + member.offset);
            }
        } else if (place.owned != nullptr) {
            resize(place, to, 0);
        } else {
            std::memcpy(bytes(to), defaults, orr_field_size(&place.field));
            if (to.memory == nullptr && place.is(ORR_TYPE_TAGGED)) {
                runtime_->variables().replaced(to.row, to.offset);
            }
        }
    }

    void write_members(const Place& place, Destination to, int value) {
        if (!lua_istable(lua_, value)) {
            // A struct of one field may be given as that field, as in a scene.
            if (place.members.size() != 1) {
                refuse(lua_, value, place.label,
                       place.is_vector() ? "a vector" : "a table of fields");
            }
            write(*place.members.front().place, to + place.members.front().offset, value);
            return;
        }
        runtime_->each_entry(value, [&](int key, int member_value) {
            const bool is_list = lua_type(lua_, key) == LUA_TNUMBER && place.members.size() == 1 &&
                                 place.members.front().place->is_array();
            if (is_list) {
                if (lua_tointeger(lua_, key) == 1) {
                    write(*place.members.front().place, to + place.members.front().offset, value);
                }
                return;
            }
            write_member(place, to, key, member_value, true);
        });
    }

    /// A key that the list would drop is refused.
    std::uint32_t list_length(const Place& array, int value) {
        runtime_->sandbox().unwrap(value);
        std::uint32_t length = 0;
        runtime_->each_entry(value, [&](int key, int /*element*/) {
            if (lua_isinteger(lua_, key) == 0 || lua_tointeger(lua_, key) != ++length) {
                throw Error(
                    fmt::format("{} must be a list from 1 without holes, and has the key {}",
                                array.label, describe(lua_, key)));
            }
        });
        return length;
    }

    void write_array(const Place& array, Destination to, int value) {
        if (!lua_istable(lua_, value)) {
            refuse(lua_, value, array.label, "a list");
        }
        const std::uint32_t length = list_length(array, value);
        if (array.field.storage != ORR_STORAGE_FIXED) {
            resize(array, to, 0);
            resize(array, to, length);
        } else if (length != array.field.count) {
            throw Error(fmt::format("{} must be a list of {}, not of {}", array.label,
                                    array.field.count, length));
        }
        write_elements(array, to, 0, length,
                       [&](std::uint32_t element) { lua_rawgeti(lua_, value, element + 1); });
    }

    template <class Push>
    void write_elements(const Place& array, Destination to, std::uint32_t first,
                        std::uint32_t count, const Push& push_value) {
        runtime_->sandbox().charge(std::int64_t{4} * count);
        const bool is_blob = array.field.storage == ORR_STORAGE_BLOB;
        std::string content(is_blob ? runtime_->world().text(load<Text>(bytes(to))) : "");
        const Destination start =
            is_blob ? Destination{.memory = reinterpret_cast<std::byte*>(content.data())} : to;
        for (std::uint32_t element = first; element < first + count; ++element) {
            push_value(element);
            write(*array.element,
                  array.owned != nullptr
                      ? Destination{runtime_->rows().open_owned(array, to.row, to.offset, element)}
                      : start + element * orr_element_size(&array.field),
                  lua_gettop(lua_), false, true);
            lua_pop(lua_, 1);
        }
        if (is_blob) {
            put(to, runtime_->keep(content));
        }
    }

    void resize(const Place& array, Destination to, std::uint32_t length) {
        const std::byte* field = bytes(to);
        if (array.owned == nullptr) {
            resize_blob(array, to, load<Text>(field), length);
            return;
        }
        if (to.memory != nullptr) {
            throw Error(fmt::format("{} cannot be given here", array.label));
        }
        Rows& rows = runtime_->rows();
        const auto before = load<orr_run>(field);
        const std::uint32_t growth = length - std::min(length, before.count);
        runtime_->quota().count_bytes(std::uint64_t{growth} * array.owned->schema->layout->size);
        call(runtime_->world().abi(), &orr_state::resize_owned, rows[to.row].table->id,
             rows.number_of(to.row), to.offset, length);
        rows.moved();

        const bool has_moved = load<orr_run>(bytes(to)).first != before.first;
        runtime_->sandbox().charge(32 + std::int64_t{has_moved ? length : growth} / 4);
    }

    void resize_blob(const Place& array, Destination to, Text old, std::uint32_t length) {
        const std::size_t size = orr_element_size(&array.field);
        std::string content(runtime_->world().text(old).substr(0, length * size));
        std::string fresh(size, '\0');
        if (array.field.type == ORR_TYPE_STRUCT) {
            std::memcpy(fresh.data(), array.field.nested->defaults, size);
        }
        runtime_->sandbox().charge(static_cast<std::int64_t>(length * size / 4));
        while (content.size() < length * size) {
            content += fresh;
        }
        put(to, runtime_->keep(content));
    }

    Runtime* runtime_;
    lua_State* lua_;
};

} // namespace

void store_real(const Place& place, std::byte* bytes, double number) {
    const bool is_double = place.field.type == ORR_TYPE_F64;
    const double stored = is_double ? number : static_cast<float>(number);
    if (!std::isfinite(stored)) {
        throw Error(
            fmt::format("{} must be {}", place.label,
                        std::isfinite(number) ? "small enough for a float" : "a finite number"));
    }
    if (place.field.range != 0) {
        check_range(place, stored == 0 ? 0 : number);
    }
    is_double ? store(bytes, number) : store(bytes, static_cast<float>(number));
}

Quat unit_rotation(Quat rotation, std::string_view what) {
    const std::optional<Quat> unit = as_rotation(rotation);
    if (!unit) {
        throw Error(fmt::format("{} must be a rotation; none at all is quat()", what));
    }
    return *unit;
}

void write_field(Runtime& runtime, const Place& place, Destination to, int index) {
    Writer(runtime).write(place, to, index);
}

void write_member(Runtime& runtime, const Place& place, Destination to, int key, int value) {
    if (place.is(ORR_TYPE_QUAT)) {
        throw Error(fmt::format("{} cannot be set alone; set the whole rotation",
                                place.member(runtime.lua(), key).place->label));
    }
    Writer(runtime).write_member(place, to, key, value, false);
}

void write_element(Runtime& runtime, const Place& array, Destination to, std::uint32_t element,
                   int index) {
    Writer(runtime).write_element(array, to, element, index);
}

} // namespace orrery::script
