#include "field_step.hpp"

#include <orrery/error.hpp>
#include <orrery/suggestion.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace orrery {
namespace {

std::string_view part_names(const orr_field& field) {
    return std::string_view(field.type == ORR_TYPE_COLOR ? "rgba" : "xyzw")
        .substr(0, part_count(field));
}

Place member(const Place& place, const orr_field& field) {
    const std::string name = fmt::format(".{}", view(field.name));
    Place inner{field, place.label + name, place.route + name};
    inner.field.offset += place.field.offset;
    return inner;
}

Place descend_by_name(const Place& place, const std::string& name) {
    std::vector<std::string_view> known;
    if (place.field.type == ORR_TYPE_STRUCT) {
        for (const orr_field& field :
             std::span(place.field.nested->fields, place.field.nested->field_count)) {
            if (field.type == ORR_TYPE_PADDING) {
                continue;
            }
            if (view(field.name) == name) {
                return member(place, field);
            }
            known.push_back(view(field.name));
        }
    }
    for (std::uint32_t i = 0; i < part_count(place.field); ++i) {
        known.push_back(part_names(place.field).substr(i, 1));
        if (known.back() == name) {
            return element(place, i);
        }
    }
    throw Error(fmt::format("{} has no field \"{}\"{}", place.label, name, suggest(name, known)));
}

void add_leaves(const Place& place, std::vector<Place>& found) {
    if (place.field.storage == ORR_STORAGE_FIXED) {
        for (std::uint32_t i = 0; i < place.field.count; ++i) {
            add_leaves(element(place, i), found);
        }
    } else if (!place.is_array() && place.field.type == ORR_TYPE_STRUCT) {
        for (const Place& inner : members(place)) {
            add_leaves(inner, found);
        }
    } else {
        found.push_back(place);
    }
}

} // namespace

Place whole_row(const orr_schema& schema) {
    Place place{.label = std::string(view(schema.name)), .route = std::string(view(schema.name))};
    place.field.type = ORR_TYPE_STRUCT;
    place.field.name = schema.name;
    place.field.nested = schema.layout;
    return place;
}

std::vector<Place> members(const Place& place) {
    std::vector<Place> places;
    for (const orr_field& field :
         std::span(place.field.nested->fields, place.field.nested->field_count)) {
        if (field.type != ORR_TYPE_PADDING) {
            places.push_back(member(place, field));
        }
    }
    return places;
}

std::vector<Place> leaves(const Place& place) {
    std::vector<Place> found;
    add_leaves(place, found);
    return found;
}

std::uint32_t part_count(const orr_field& field) {
    switch (field.type) {
    case ORR_TYPE_VEC2:
        return 2;
    case ORR_TYPE_VEC3:
    case ORR_TYPE_DVEC3:
        return 3;
    case ORR_TYPE_QUAT:
    case ORR_TYPE_COLOR:
        return 4;
    default:
        return 0;
    }
}

Place element(const Place& place, std::uint32_t index) {
    Place inner = place;
    if (place.is_array()) {
        inner.field.storage = ORR_STORAGE_SINGLE;
        inner.label += fmt::format("[{}]", index);
    } else {
        inner.field.type = place.field.type == ORR_TYPE_DVEC3 ? ORR_TYPE_F64 : ORR_TYPE_F32;
        inner.label += fmt::format(".{}", part_names(place.field)[index]);
    }
    inner.field.offset =
        place.is_indirect() ? 0 : place.field.offset + index * orr_element_size(&inner.field);
    return inner;
}

Place descend(const Place& place, const Step& step) {
    if (!step.name.empty()) {
        if (place.is_array()) {
            throw Error(fmt::format("{0} is an array; pick an element, as in {0}[0].{1}",
                                    place.label, step.name));
        }
        return descend_by_name(place, step.name);
    }
    const std::uint32_t count = place.is_array() ? place.field.count : part_count(place.field);
    if (!place.is_indirect() && step.index >= count) {
        throw Error(count == 0 ? fmt::format("{} is not an array", place.label)
                               : fmt::format("{} has {} elements, so none is [{}]", place.label,
                                             count, step.index));
    }
    return element(place, step.index);
}

Place place_at(const orr_schema& schema, std::uint32_t offset) {
    Place place = whole_row(schema);
    while (!place.is_indirect() && (place.is_array() || place.field.type == ORR_TYPE_STRUCT)) {
        if (place.is_array()) {
            place = element(place, (offset - place.field.offset) / orr_element_size(&place.field));
            continue;
        }
        const std::vector<Place> inner = members(place);
        const auto holder = std::ranges::find_if(inner, [offset](const Place& candidate) {
            return offset - candidate.field.offset < orr_field_size(&candidate.field);
        });
        if (holder == inner.end()) {
            break;
        }
        place = *holder;
    }
    return place;
}

std::string type_name(const orr_field& field) {
    constexpr std::array<std::string_view, ORR_TYPE_STRUCT + 1> names{
        "padding", "bool",   "int8",   "uint8",  "int16",    "uint16", "int32", "uint32",
        "int64",   "uint64", "float",  "double", "vec2",     "vec3",   "dvec3", "quaternion",
        "color",   "enum",   "entity", "text",   "resource", "tagged", "struct"};
    std::string name(names.at(field.type));
    if (field.type == ORR_TYPE_ENUM) {
        name += fmt::format("({})", view(field.enumerators));
    }
    if (field.storage == ORR_STORAGE_FIXED) {
        return fmt::format("{}[{}]", name, field.count);
    }
    return field.storage == ORR_STORAGE_SINGLE ? name : name + "[]";
}

} // namespace orrery
