// Turns a struct and a list of its fields into a schema, at compile time.
//
//     ORRERY_ENUM(Mood, calm, angry);
//     ORRERY_COMPONENT(Bee, "acme_bee", mood, (speed, .min = 0, .formerly = "pace"));
//
// List every field, in order; one in brackets takes `FieldOptions`. Use the macros in the namespace
// of the type.
#pragma once

#include <orrery/fields.hpp>
#include <orrery/interface.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace orrery {

/// The bounds hold for scenes and edits, and for each part of a vector.
struct FieldOptions {
    static constexpr double unbounded = std::numeric_limits<double>::infinity();

    double min = -unbounded;
    double above = -unbounded;
    double max = unbounded;
    std::string_view formerly;
};

namespace detail {

template <std::size_t Count> struct Reflection {
    std::string_view name;
    std::uint32_t kind;
    std::uint32_t flags;
    std::array<orr_field, Count> fields;
};

template <class... Fields>
constexpr Reflection<sizeof...(Fields)> reflection(std::string_view name, std::uint32_t kind,
                                                   std::uint32_t flags, Fields... fields) {
    return {name, kind, flags, {fields...}};
}

template <class T, class... Types> constexpr std::uint32_t index_among() {
    std::uint32_t index = 0;
    (void)((!std::is_same_v<T, Types> && (++index, true)) && ...);
    return index;
}

/// The types are in the order of the ORR_TYPE constants. Any other is a nested struct.
template <class T>
constexpr std::uint32_t type_code =
    index_among<T, void, bool, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                std::uint32_t, std::int64_t, std::uint64_t, float, double, Vec2, Vec3, DVec3, Quat,
                Color, void, Entity, Text, ResourceName, Tagged>();

template <class T> struct Described;

template <class T> constexpr void describe(orr_field& field, Tag<T> /*type*/) {
    if constexpr (std::is_enum_v<T>) {
        static_assert(sizeof(T) == 4, "an enum in a row must be based on std::uint32_t");
        field.type = ORR_TYPE_ENUM;
        field.enumerators = to_abi(orrery_enumerators(Tag<T>{}));
    } else {
        field.type = type_code<T>;
        if constexpr (type_code<T> == ORR_TYPE_STRUCT) {
            field.nested = &Described<T>::layout;
        }
    }
}

template <std::size_t Bytes>
constexpr void describe(orr_field& field, Tag<Padding<Bytes>> /*type*/) {
    field.type = ORR_TYPE_PADDING;
    field.storage = ORR_STORAGE_FIXED;
    field.count = Bytes;
}

template <class T, std::size_t Count>
constexpr void describe(orr_field& field, Tag<std::array<T, Count>> /*type*/) {
    describe<T>(field, Tag<T>{});
    field.storage = ORR_STORAGE_FIXED;
    field.count = Count;
}

template <class T> constexpr void describe(orr_field& field, Tag<Array<T>> /*type*/) {
    describe<T>(field, Tag<T>{});
    field.storage = ORR_STORAGE_BLOB;
}

template <class T> constexpr void describe(orr_field& field, Tag<Owned<T>> /*type*/) {
    static_assert(type_code<T> == ORR_TYPE_STRUCT, "owned rows are structs: see ORRERY_STRUCT");
    describe<T>(field, Tag<T>{});
    field.storage = ORR_STORAGE_OWNED;
}

template <class T>
constexpr orr_field field(std::string_view name, std::size_t offset, FieldOptions options) {
    orr_field field{};
    field.struct_size = sizeof field;
    field.name = to_abi(name);
    field.offset = static_cast<std::uint32_t>(offset);
    field.former_names = to_abi(options.formerly);
    if (options.above > -FieldOptions::unbounded) {
        field.range |= ORR_RANGE_ABOVE_MIN;
        field.min = options.above;
    } else if (options.min > -FieldOptions::unbounded) {
        field.range |= ORR_RANGE_MIN;
        field.min = options.min;
    }
    if (options.max < FieldOptions::unbounded) {
        field.range |= ORR_RANGE_MAX;
        field.max = options.max;
    }
    describe(field, Tag<T>{});
    return field;
}

template <class T> struct Described {
    static_assert(std::is_trivially_copyable_v<T> && std::is_standard_layout_v<T>,
                  "a row must be a plain struct");

    static constexpr auto reflected = orrery_reflect(Tag<T>{});
    static constexpr T defaults{};
    static constexpr orr_layout layout{sizeof(orr_layout),
                                       std::is_empty_v<T> ? 0 : sizeof(T),
                                       reflected.fields.data(),
                                       reflected.fields.size(),
                                       0,
                                       &defaults};
    static constexpr orr_schema schema{
        sizeof(orr_schema), reflected.kind, to_abi(reflected.name), reflected.flags, 0, &layout};
};

/// The tables that this library declares. It is filled while the library loads, and never after.
///
/// Nothing static here has a destructor: the C library keeps a slot for each, which a reload leaks.
struct DeclaredTables {
    static constexpr std::size_t most = 256;

    std::array<const orr_schema*, most> list{};
    std::size_t count = 0;

    bool add(const orr_schema& schema) {
        list.at(count++) = &schema;
        return true;
    }
    [[nodiscard]] std::span<const orr_schema* const> all() const { return {list.data(), count}; }
};
inline constinit DeclaredTables declared_tables;

template <class T> inline const bool declared = declared_tables.add(Described<T>::schema);

template <class Enum, std::size_t Count>
constexpr bool counts_from_zero(const std::array<Enum, Count>& values) {
    for (std::size_t i = 0; i < Count; ++i) {
        if (static_cast<std::size_t>(values[i]) != i) {
            return false;
        }
    }
    return true;
}

} // namespace detail

template <class T> constexpr const orr_schema& schema_of = detail::Described<T>::schema;

} // namespace orrery

// NOLINTBEGIN(bugprone-macro-parentheses): these arguments are types and names.

// ORRERY_EACH(M, T, a, b) is M(T, a) M(T, b), for up to 64 arguments.
#define ORRERY_EACH(M, T, ...) __VA_OPT__(ORRERY_SCAN_64(ORRERY_EACH_STEP(M, T, __VA_ARGS__)))
#define ORRERY_EACH_STEP(M, T, first, ...)                                                         \
    M(T, first) __VA_OPT__(ORRERY_EACH_AGAIN ORRERY_BRACKETS(M, T, __VA_ARGS__))
#define ORRERY_EACH_AGAIN() ORRERY_EACH_STEP
#define ORRERY_BRACKETS ()
#define ORRERY_SCAN_64(...)                                                                        \
    ORRERY_SCAN_16(ORRERY_SCAN_16(ORRERY_SCAN_16(ORRERY_SCAN_16(__VA_ARGS__))))
#define ORRERY_SCAN_16(...) ORRERY_SCAN_4(ORRERY_SCAN_4(ORRERY_SCAN_4(ORRERY_SCAN_4(__VA_ARGS__))))
#define ORRERY_SCAN_4(...) ORRERY_SCAN(ORRERY_SCAN(ORRERY_SCAN(ORRERY_SCAN(__VA_ARGS__))))
#define ORRERY_SCAN(...) __VA_ARGS__

// ORRERY_UNWRAP(x) takes the brackets off x, if it has any.
#define ORRERY_UNWRAP(x) ORRERY_UNWRAP_JOIN(ORRERY_WRAPPED x)
#define ORRERY_WRAPPED(...) ORRERY_WRAPPED __VA_ARGS__
#define ORRERY_UNWRAP_JOIN(...) ORRERY_UNWRAP_PASTE(__VA_ARGS__)
#define ORRERY_UNWRAP_PASTE(...) ORRERY_DROP_##__VA_ARGS__
#define ORRERY_DROP_ORRERY_WRAPPED
#define ORRERY_APPLY(M, ...) M(__VA_ARGS__)

#define ORRERY_FIELD(T, entry) , ORRERY_APPLY(ORRERY_FIELD_OF, T, ORRERY_UNWRAP(entry))
#define ORRERY_FIELD_OF(T, member, ...)                                                            \
    ::orrery::detail::field<decltype(T::member)>(#member, offsetof(T, member), {__VA_ARGS__})
#define ORRERY_SIZE(T, entry) +ORRERY_APPLY(ORRERY_SIZE_OF, T, ORRERY_UNWRAP(entry))
#define ORRERY_SIZE_OF(T, member, ...) sizeof(T::member)
#define ORRERY_ENUMERATOR(T, name) T::name,

/// Describes a table without declaring it as the module's own.
#define ORRERY_REFLECT(T, name, kind, flags, ...)                                                  \
    constexpr auto orrery_reflect(::orrery::Tag<T>) {                                              \
        return ::orrery::detail::reflection(name, kind,                                            \
                                            flags ORRERY_EACH(ORRERY_FIELD, T, __VA_ARGS__));      \
    }                                                                                              \
    static_assert(std::is_empty_v<T> || sizeof(T) == 0 ORRERY_EACH(ORRERY_SIZE, T, __VA_ARGS__),   \
                  "list every field of " #T ", and fill its gaps with orrery::Padding")

/// Lists a table that ORRERY_REFLECT described in the descriptor of the module that this code is
/// linked into.
#define ORRERY_DECLARE(T)                                                                          \
    [[maybe_unused]] inline const bool* const orrery_declared_##T = &::orrery::detail::declared<T>

#define ORRERY_TABLE(T, name, kind, flags, ...)                                                    \
    ORRERY_REFLECT(T, name, kind, flags, __VA_ARGS__);                                             \
    ORRERY_DECLARE(T)

#define ORRERY_COMPONENT(T, name, ...) ORRERY_TABLE(T, name, ORR_TABLE_COMPONENT, 0, __VA_ARGS__)
#define ORRERY_SINGLETON(T, name, ...) ORRERY_TABLE(T, name, ORR_TABLE_SINGLETON, 0, __VA_ARGS__)
#define ORRERY_ROWS(T, name, ...) ORRERY_TABLE(T, name, ORR_TABLE_ROWS, 0, __VA_ARGS__)
#define ORRERY_EVENT(T, name, ...) ORRERY_TABLE(T, name, ORR_TABLE_EVENT, 0, __VA_ARGS__)
#define ORRERY_LOCAL_COMPONENT(T, name, ...)                                                       \
    ORRERY_TABLE(T, name, ORR_TABLE_COMPONENT, ORR_TABLE_LOCAL, __VA_ARGS__)
#define ORRERY_LOCAL_SINGLETON(T, name, ...)                                                       \
    ORRERY_TABLE(T, name, ORR_TABLE_SINGLETON, ORR_TABLE_LOCAL, __VA_ARGS__)

/// Describes a struct that lies inside rows, in arrays or in owned runs.
#define ORRERY_STRUCT(T, ...) ORRERY_REFLECT(T, #T, ORR_TABLE_OWNED, 0, __VA_ARGS__)

#define ORRERY_ENUM(T, ...)                                                                        \
    constexpr std::string_view orrery_enumerators(::orrery::Tag<T>) {                              \
        return #__VA_ARGS__;                                                                       \
    }                                                                                              \
    static_assert(::orrery::detail::counts_from_zero(                                              \
                      std::array{ORRERY_EACH(ORRERY_ENUMERATOR, T, __VA_ARGS__)}),                 \
                  "list the enumerators of " #T " in order, from zero")

// NOLINTEND(bugprone-macro-parentheses)
