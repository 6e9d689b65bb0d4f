#include "references.hpp"

namespace orrery::studio {
namespace {

Value redirected(const Value& value, const Redirect& redirect) {
    const auto* text = value.as<std::string>();
    const std::optional<Entity> entity = text != nullptr ? parse_entity_id(*text) : std::nullopt;
    return entity || value.is_null() ? redirect(entity.value_or(Entity{})) : value;
}

bool is_tagged(const Place& place) {
    return place.field.type == ORR_TYPE_TAGGED && !place.is_array();
}

Value walk(const Place& place, const Value& value, const Redirect& redirect) {
    if (place.field.type == ORR_TYPE_ENTITY && !place.is_array()) {
        return redirected(value, redirect);
    }
    if (const auto* list = value.as<Value::List>();
        list != nullptr && (place.is_array() || is_tagged(place))) {
        const Place inner = place.is_array() ? element(place, 0) : place;
        Value::List items;
        for (const Value& item : *list) {
            items.push_back(walk(inner, item, redirect));
        }
        return items;
    }
    const auto* table = value.as<Value::Table>();
    if (table != nullptr && is_tagged(place)) {
        Value::Table entries;
        for (const auto& [key, entry] : *table) {
            entries.emplace_back(key, key == "entity" && table->size() == 1
                                          ? redirected(entry, redirect)
                                          : walk(place, entry, redirect));
        }
        return entries;
    }
    if (place.field.type != ORR_TYPE_STRUCT || place.is_array() || value.is_null()) {
        return value;
    }
    const std::vector<Place> fields = members(place);
    if (table == nullptr) {
        return fields.size() == 1 ? walk(fields.front(), value, redirect) : value;
    }
    Value result = value;
    for (const Place& field : fields) {
        if (const Value* member = value.find(view(field.field.name))) {
            result.set(view(field.field.name), walk(field, *member, redirect));
        }
    }
    return result;
}

} // namespace

Value with_references(World world, const std::string& path, const Value& value,
                      const Redirect& redirect) {
    const Path parsed = parse_path(path);
    const TableInfo table = WorldReader(world).find_table(parsed.table);
    if (table.schema == nullptr) {
        return value;
    }
    Place place = whole_row(*table.schema);
    for (const Step& step : parsed.steps) {
        if (is_tagged(place)) {
            return parsed.steps.back().name == "entity" && value.as<std::string>() != nullptr
                       ? redirected(value, redirect)
                       : walk(place, value, redirect);
        }
        try {
            place = descend(place, step);
        } catch (const Error&) {
            return value; // It is no field, as `euler_degrees` and an option are not.
        }
    }
    return walk(place, value, redirect);
}

} // namespace orrery::studio
