#include "wire_value.hpp"

namespace orrery {
namespace {

struct WireWriter {
    v1::Value* wire;

    void operator()(std::monostate /*nothing*/) const { wire->Clear(); }
    void operator()(bool value) const { wire->set_boolean(value); }
    void operator()(std::int64_t value) const { wire->set_integer(value); }
    void operator()(std::uint64_t value) const { wire->set_natural(value); }
    void operator()(float value) const { wire->set_single(value); }
    void operator()(double value) const { wire->set_number(value); }
    void operator()(const std::string& value) const { wire->set_text(value); }

    void operator()(const Value::List& list) const {
        v1::List& items = *wire->mutable_list();
        for (const Value& item : list) {
            to_wire(item, *items.add_items());
        }
    }

    void operator()(const Value::Table& table) const {
        WireMembers& members = *wire->mutable_table()->mutable_members();
        for (const auto& [name, member] : table) {
            add_member(members, name, member);
        }
    }
};

} // namespace

void to_wire(const Value& value, v1::Value& wire) {
    std::visit(WireWriter{&wire}, value.data());
}

void add_member(WireMembers& members, std::string_view name, const Value& value) {
    v1::Member& member = *members.Add();
    member.set_name(std::string(name));
    to_wire(value, *member.mutable_value());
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
        table.emplace_back(member.name(), from_wire(member.value()));
    }
    return table;
}

} // namespace orrery
