// The field types that have a meaning to the engine, beside numbers, vectors and enums.
#pragma once

#include <orrery/abi/schema.h>
#include <orrery/math.hpp>

#include <array>
#include <bit>
#include <compare>
#include <cstddef>
#include <cstdint>

namespace orrery {

struct Entity {
    std::uint32_t slot = 0;
    std::uint32_t generation = 0;

    /// Whether it names an entity at all. Only the world knows whether that one is alive.
    explicit constexpr operator bool() const { return generation != 0; }

    friend constexpr auto operator<=>(Entity, Entity) = default;
};

constexpr orr_entity to_abi(Entity entity) {
    return {entity.slot, entity.generation};
}

constexpr Entity from_abi(orr_entity entity) {
    return {entity.slot, entity.generation};
}

/// An immutable string. `World::store` makes one and `World::text` reads it.
struct Text {
    orr_blob blob = 0;

    friend constexpr bool operator==(Text, Text) = default;
};

/// The name of a file or a recipe.
struct ResourceName {
    Text name;

    explicit constexpr operator bool() const { return name.blob != 0; }
    friend constexpr bool operator==(ResourceName, ResourceName) = default;
};

/// An immutable array. `World::store` makes one and `World::elements` reads it.
template <class T> struct Array {
    orr_blob blob = 0;
};

/// A resizable run of rows that is freed with the row that holds it. See `Write::resize`.
template <class T> struct Owned {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

/// Fills a gap between fields, so that every byte of a row has a defined value.
template <std::size_t Bytes> struct Padding {
    std::array<std::uint8_t, Bytes> bytes{};
};

/// A value whose type is chosen at run time. Each accessor is for the matching `tag`.
class Tagged {
public:
    constexpr Tagged() = default;
    explicit constexpr Tagged(bool value) : Tagged(ORR_TAG_BOOL, value ? 1U : 0U) {}
    explicit constexpr Tagged(std::int64_t value) : Tagged(ORR_TAG_INTEGER, word(value)) {}
    explicit constexpr Tagged(double value) : Tagged(ORR_TAG_NUMBER, word(value)) {}
    explicit constexpr Tagged(Text value) : Tagged(ORR_TAG_TEXT, value.blob) {}
    explicit constexpr Tagged(Entity value) : Tagged(ORR_TAG_ENTITY, word(value)) {}
    explicit constexpr Tagged(DVec3 value)
        : value_{ORR_TAG_VECTOR, 0, {word(value.x), word(value.y), word(value.z)}} {}

    explicit constexpr Tagged(Quat value)
        : value_{ORR_TAG_ROTATION,
                 0,
                 {word(Vec2{value.x, value.y}), word(Vec2{value.z, value.w}), 0}} {}

    /// <orrery/tagged_table.hpp> reads and writes the entries.
    static constexpr Tagged table(Text entries) { return {ORR_TAG_TABLE, entries.blob}; }

    [[nodiscard]] constexpr std::uint32_t tag() const { return value_.tag; }
    [[nodiscard]] constexpr bool boolean() const { return value_.words[0] != 0; }
    [[nodiscard]] constexpr std::int64_t integer() const { return as<std::int64_t>(0); }
    [[nodiscard]] constexpr double number() const { return as<double>(0); }
    [[nodiscard]] constexpr Text text() const { return as<Text>(0); }
    [[nodiscard]] constexpr Entity entity() const { return as<Entity>(0); }
    [[nodiscard]] constexpr DVec3 vector() const {
        return {as<double>(0), as<double>(1), as<double>(2)};
    }

    [[nodiscard]] constexpr Quat rotation() const {
        return {as<Vec2>(0).x, as<Vec2>(0).y, as<Vec2>(1).x, as<Vec2>(1).y};
    }
    [[nodiscard]] constexpr Text entries() const { return as<Text>(0); }

    /// Whether its first word is a blob.
    [[nodiscard]] constexpr bool names_blob() const {
        return tag() == ORR_TAG_TEXT || tag() == ORR_TAG_TABLE;
    }

private:
    constexpr Tagged(std::uint32_t tag, std::uint64_t first) : value_{tag, 0, {first, 0, 0}} {}

    template <class T> static constexpr std::uint64_t word(T value) {
        return std::bit_cast<std::uint64_t>(value);
    }
    template <class T> [[nodiscard]] constexpr T as(std::size_t index) const {
        return std::bit_cast<T>(value_.words[index]);
    }

    orr_tagged value_{};
};

} // namespace orrery
