// Reads and writes the entries of a table in a tagged value. <orrery/abi/schema.h> has the format.
#pragma once

#include <orrery/error.hpp>
#include <orrery/fields.hpp>

#include <cmath>
#include <compare>
#include <cstring>
#include <string>
#include <string_view>

namespace orrery {

/// A key or a value. It points into the bytes that it was read from.
struct TableItem {
    std::uint32_t tag = ORR_TAG_NIL;

    /// A text, a table's entries, or the bytes of any other value.
    std::string_view content;

    /// `T` is the type of the tag: bool, std::int64_t, double, Entity, DVec3 or Quat.
    template <class T> [[nodiscard]] T as() const {
        T value;
        std::memcpy(static_cast<void*>(&value), content.data(), sizeof value);
        return value;
    }

    /// Points at `value`.
    template <class T> static TableItem of(std::uint32_t tag, const T& value) {
        return {tag, {reinterpret_cast<const char*>(&value), sizeof value}};
    }

    [[nodiscard]] bool has_size() const { return tag == ORR_TAG_TEXT || tag == ORR_TAG_TABLE; }
};

inline std::strong_ordering compare_keys(const TableItem& a, const TableItem& b) {
    if (a.tag != b.tag) {
        return a.tag <=> b.tag;
    }
    if (a.tag == ORR_TAG_INTEGER) {
        return a.as<std::int64_t>() <=> b.as<std::int64_t>();
    }
    return a.tag == ORR_TAG_ENTITY ? a.as<Entity>() <=> b.as<Entity>() : a.content <=> b.content;
}

/// Takes the first item off `entries`. Throws if there is no whole one.
inline TableItem take_item(std::string_view& entries) {
    const auto take = [&](std::size_t size) {
        if (size > entries.size()) {
            throw Error("a table in a tagged value is cut short");
        }
        const std::string_view taken = entries.substr(0, size);
        entries.remove_prefix(size);
        return taken;
    };
    constexpr std::array<std::uint8_t, ORR_TAG_TABLE + 1> sizes{0, 1, 8, 8, 4, 8, 24, 16, 4};
    TableItem item{static_cast<std::uint8_t>(take(1).front()), {}};
    if (item.tag == ORR_TAG_NIL || item.tag >= sizes.size()) {
        throw Error("a table in a tagged value has an unknown tag");
    }
    item.content = take(sizes[item.tag]);
    if (item.has_size()) {
        item.content = take(item.as<std::uint32_t>());
    }
    return item;
}

/// The caller keeps the keys in order.
inline void append_item(std::string& entries, const TableItem& item) {
    entries += static_cast<char>(item.tag);
    if (item.has_size()) {
        const auto size = static_cast<std::uint32_t>(item.content.size());
        entries += TableItem::of(item.tag, size).content;
    }
    entries += item.content;
}

/// The value of a key; nil if there is none.
inline TableItem find_entry(std::string_view entries, const TableItem& key) {
    while (!entries.empty()) {
        const TableItem candidate = take_item(entries);
        const TableItem value = take_item(entries);
        if (candidate.tag == key.tag && candidate.content == key.content) {
            return value;
        }
    }
    return {};
}

/// Adds or replaces an entry, or with a nil value removes it. Neither item points into `entries`.
inline void set_entry(std::string& entries, const TableItem& key, const TableItem& value) {
    std::size_t place = 0;
    std::size_t old_size = 0;
    for (std::string_view rest = entries; !rest.empty(); place = entries.size() - rest.size()) {
        const std::strong_ordering order = compare_keys(take_item(rest), key);
        const TableItem old = take_item(rest);
        if (std::is_lt(order)) {
            continue;
        }
        if (std::is_eq(order) && old.tag == value.tag &&
            old.content.size() == value.content.size()) {
            value.content.copy(entries.data() + (old.content.data() - entries.data()),
                               value.content.size());
            return;
        }
        old_size = std::is_eq(order) ? entries.size() - rest.size() - place : 0;
        break;
    }
    std::string entry;
    if (value.tag != ORR_TAG_NIL) {
        append_item(entry, key);
        append_item(entry, value);
    }
    entries.replace(place, old_size, entry);
}

/// Whether none of the numbers of an item that is no table is a NaN or an infinity.
inline bool is_finite(const TableItem& item) {
    const auto all = [&]<class T>(T number) {
        bool finite = true;
        for (std::size_t at = 0; at < item.content.size(); at += sizeof number) {
            std::memcpy(&number, item.content.data() + at, sizeof number);
            finite = finite && std::isfinite(number);
        }
        return finite;
    };
    if (item.tag == ORR_TAG_ROTATION) {
        return all(0.0F);
    }
    return (item.tag != ORR_TAG_NUMBER && item.tag != ORR_TAG_VECTOR) || all(0.0);
}

/// Throws unless any bytes at all are a table in the format, to its full depth. Returns whether its
/// numbers are all finite.
[[nodiscard]] inline bool check_table(std::string_view entries, int depth = 1) {
    if (depth > ORR_MAX_TABLE_DEPTH) {
        throw Error("a table in a tagged value nests more than " +
                    std::to_string(ORR_MAX_TABLE_DEPTH) + " deep");
    }
    bool finite = true;
    for (TableItem previous; !entries.empty();) {
        const TableItem key = take_item(entries);
        const TableItem value = take_item(entries);
        if (key.tag == ORR_TAG_NUMBER || key.tag > ORR_TAG_ENTITY) {
            throw Error("a table in a tagged value has a key of a kind that cannot be one");
        }
        if (std::is_gteq(compare_keys(previous, key))) {
            throw Error("a table in a tagged value has keys that do not ascend");
        }
        for (const TableItem* item : {&key, &value}) {
            if (item->tag == ORR_TAG_BOOL && item->as<std::uint8_t>() > 1) {
                throw Error("a table in a tagged value has a truth value that is not 0 or 1");
            }
        }
        finite &=
            value.tag == ORR_TAG_TABLE ? check_table(value.content, depth + 1) : is_finite(value);
        previous = key;
    }
    return finite;
}

} // namespace orrery
