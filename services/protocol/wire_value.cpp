#include "wire_value.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

namespace orrery {
namespace {

/// A table takes three levels of messages, and Protocol Buffers refuses more than a hundred.
constexpr int most_levels = 30;

/// The size of the UTF-8 character that `text` starts with; zero if it starts with none.
std::size_t character_size(std::string_view text) {
    const auto byte = [text](std::size_t at) { return static_cast<unsigned char>(text[at]); };
    const auto size = static_cast<std::size_t>(std::countl_one(byte(0)));
    if (size < 2 || size > 4 || size > text.size()) {
        return size == 0 ? 1 : 0;
    }
    std::uint32_t code = byte(0) & (0x7fU >> size);
    for (std::size_t at = 1; at < size; ++at) {
        if (std::countl_one(byte(at)) != 1) {
            return 0;
        }
        code = code << 6U | (byte(at) & 0x3fU);
    }
    constexpr std::array<std::uint32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
    return code >= least.at(size) && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? size
                                                                                          : 0;
}

v1::Value& add_named(WireMembers& members, std::string_view name, Fidelity fidelity) {
    v1::Member& member = *members.Add();
    if (std::string text = as_utf8(name); fidelity == Fidelity::readable || text == name) {
        member.set_name(std::move(text));
    } else {
        member.set_raw_name(std::string(name));
    }
    return *member.mutable_value();
}

struct WireWriter {
    v1::Value* wire;
    Fidelity fidelity;
    int level = 0;

    void operator()(std::monostate /*nothing*/) const { wire->Clear(); }
    void operator()(bool value) const { wire->set_boolean(value); }
    void operator()(std::int64_t value) const { wire->set_integer(value); }
    void operator()(std::uint64_t value) const { wire->set_natural(value); }
    void operator()(float value) const { wire->set_single(value); }
    void operator()(double value) const { wire->set_number(value); }

    void operator()(const std::string& value) const {
        std::string text = as_utf8(value);
        if (fidelity == Fidelity::exact && text != value) {
            wire->set_raw_text(value);
        } else {
            wire->set_text(std::move(text));
        }
    }

    void operator()(const Value::List& list) const {
        if (level == most_levels && fidelity == Fidelity::readable) {
            (*this)(to_text(list));
            return;
        }
        v1::List& items = *wire->mutable_list();
        for (const Value& item : list) {
            std::visit(WireWriter{items.add_items(), fidelity, level + 1}, item.data());
        }
    }

    void operator()(const Value::Table& table) const {
        if (level == most_levels && fidelity == Fidelity::readable) {
            (*this)(to_text(table));
            return;
        }
        WireMembers& members = *wire->mutable_table()->mutable_members();
        for (const auto& [name, item] : table) {
            std::visit(WireWriter{&add_named(members, name, fidelity), fidelity, level + 1},
                       item.data());
        }
    }
};

} // namespace

std::string as_utf8(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const std::size_t size = character_size(text);
        if (size == 0) {
            result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
        }
        result += text.substr(0, size);
        text.remove_prefix(std::max<std::size_t>(size, 1));
    }
    return result;
}

void to_wire(const Value& value, v1::Value& wire, Fidelity fidelity) {
    std::visit(WireWriter{&wire, fidelity}, value.data());
}

void add_member(WireMembers& members, std::string_view name, const Value& value,
                Fidelity fidelity) {
    to_wire(value, add_named(members, name, fidelity), fidelity);
}

Value from_wire(const v1::Value& wire) {
    switch (wire.kind_case()) {
    case v1::Value::kBoolean:
        return wire.boolean();
    case v1::Value::kInteger:
        return wire.integer();
    case v1::Value::kNatural:
        return wire.natural();
    case v1::Value::kSingle:
        return wire.single();
    case v1::Value::kNumber:
        return wire.number();
    case v1::Value::kText:
        return wire.text();
    case v1::Value::kRawText:
        return wire.raw_text();
    case v1::Value::kTable:
        return from_wire(wire.table().members());
    case v1::Value::kList: {
        Value::List list;
        for (const v1::Value& item : wire.list().items()) {
            list.push_back(from_wire(item));
        }
        return list;
    }
    default:
        return {};
    }
}

Value::Table from_wire(const WireMembers& members) {
    Value::Table table;
    for (const v1::Member& member : members) {
        table.emplace_back(member.raw_name().empty() ? member.name() : member.raw_name(),
                           from_wire(member.value()));
    }
    return table;
}

} // namespace orrery
