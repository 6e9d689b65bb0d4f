#include "scene_vocabulary.hpp"

#include "value_merge.hpp"

#include "reflection/world_reader.hpp"

#include <algorithm>

namespace orrery {
namespace {

/// An array has the shape of its elements.
Value shape_of(const Place& place) {
    if (place.is_array()) {
        return shape_of(element(place, 0));
    }
    if (place.field.type != ORR_TYPE_STRUCT) {
        return place.field.type == ORR_TYPE_TAGGED ? Value()
                                                   : Value(place.field.type == ORR_TYPE_ENTITY);
    }
    Value::Table fields;
    for (const Place& member : members(place)) {
        fields.emplace_back(view(member.field.name), shape_of(member));
    }
    return fields;
}

Value renamed(const Value& value, const Value& shape, const SceneVocabulary::Renamer& rename) {
    const auto* fields = shape.as<Value::Table>();
    if (const auto* table = value.as<Value::Table>()) {
        Value::Table result;
        for (const auto& [key, member] : *table) {
            const Value* known = shape.find(key);
            const bool is_tagged_entity = shape.is_null() && key == "entity" &&
                                          table->size() == 1 && member.as<std::string>() != nullptr;
            const Value guessed = is_tagged_entity ? Value(true) : Value();
            result.emplace_back(key, renamed(member, known != nullptr ? *known : guessed, rename));
        }
        return result;
    }
    if (const auto* list = value.as<Value::List>()) {
        Value::List result;
        for (const Value& item : *list) {
            result.push_back(renamed(item, shape, rename));
        }
        return result;
    }
    if (fields != nullptr && fields->size() == 1) {
        return renamed(value, fields->front().second, rename);
    }
    const auto* name = value.as<std::string>();
    return name != nullptr && identical(shape, true) ? Value(rename(*name)) : value;
}

/// Whether a field would get the same bits from either. Only a tagged value tells 1 from 1.0, and
/// it holds no float, and no integers in a vector.
bool is_same(const Value& a, const Value& b, bool in_vector) {
    if (a.number() && b.number()) {
        if (a.as<float>() != nullptr || b.as<float>() != nullptr) {
            return identical(static_cast<float>(*a.number()), static_cast<float>(*b.number()));
        }
        if (in_vector || a.as<double>() != nullptr || b.as<double>() != nullptr) {
            return in_vector ? identical(*a.number(), *b.number()) : identical(a, b);
        }
        return a.signed_integer() == b.signed_integer() &&
               a.unsigned_integer() == b.unsigned_integer();
    }
    const auto* ours = a.as<Value::List>();
    const auto* theirs = b.as<Value::List>();
    if (ours == nullptr || theirs == nullptr) {
        return identical(a, b);
    }
    return std::ranges::equal(*ours, *theirs, [&](const Value& x, const Value& y) {
        return is_same(x, y, ours->size() == 3);
    });
}

} // namespace

SceneVocabulary::SceneVocabulary(const WorldReader& reader) {
    for (const TableInfo& table : reader.tables()) {
        if (table.schema->kind == ORR_TABLE_COMPONENT ||
            table.schema->kind == ORR_TABLE_SINGLETON) {
            const Place row = whole_row(*table.schema);
            const auto* defaults = static_cast<const std::byte*>(table.schema->layout->defaults);
            tables_.emplace(table.name(),
                            Table{read_place(reader.world(), row, defaults), shape_of(row)});
        }
    }
}

Value SceneVocabulary::defaults(std::string_view table) const {
    const auto found = tables_.find(table);
    return found != tables_.end() ? found->second.defaults : Value();
}

Value SceneVocabulary::with_references(const Value& tables, const Renamer& rename) const {
    if (tables.as<Value::Table>() == nullptr) {
        return tables;
    }
    Value::Table result = *tables.as<Value::Table>();
    for (auto& [key, value] : result) {
        const auto known = tables_.find(key);
        if (key == "children" && value.as<Value::Table>() != nullptr) {
            for (const auto& [child, overrides] : Value::Table(*value.as<Value::Table>())) {
                value.set(child, with_references(overrides, rename));
            }
        } else if (key == "parent") {
            value = renamed(value, Value::Table{{"entity", true}}, rename);
        } else {
            value = renamed(value, known != tables_.end() ? known->second.shape : Value(), rename);
        }
    }
    return result;
}

std::optional<Value> without_implied(const Value& value, const Value& touched,
                                     const Value& implied) {
    const auto* table = value.as<Value::Table>();
    if (table == nullptr || implied.as<Value::Table>() == nullptr) {
        // A table over nothing is something, even if it is empty.
        const Value whole = implied.as<Value::List>() != nullptr ? merged(implied, value) : value;
        return is_same(whole, implied, false) ? std::nullopt : std::optional(value);
    }
    Value::Table left;
    for (const auto& [key, member] : *table) {
        const Value* part = touched.find(key);
        const Value* theirs = implied.find(key);
        if (part == nullptr || theirs == nullptr) {
            left.emplace_back(key, member);
        } else if (std::optional<Value> kept = without_implied(member, *part, *theirs)) {
            left.emplace_back(key, std::move(*kept));
        }
    }
    return left.empty() ? std::nullopt : std::optional(Value(std::move(left)));
}

Value in_order(const Value& value, const Value& defaults) {
    const auto* fields = defaults.as<Value::Table>();
    if (value.as<Value::Table>() == nullptr || fields == nullptr) {
        return value;
    }
    Value::Table table = *value.as<Value::Table>();
    for (auto& [key, member] : table) {
        if (const Value* inner = defaults.find(key)) {
            member = in_order(member, *inner);
        }
    }
    std::ranges::stable_sort(table, {}, [&](const Value::Member& member) {
        const std::string_view rival = rival_of(member.first);
        const bool stands_in = !rival.empty() && defaults.find(member.first) == nullptr;
        return std::ranges::find(*fields, stands_in ? rival : member.first, &Value::Member::first);
    });
    return table;
}

} // namespace orrery
