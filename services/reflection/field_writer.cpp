#include "field_writer.hpp"

#include "tagged_value.hpp"

#include <orrery/name_list.hpp>
#include <orrery/suggestion.hpp>
#include <orrery/value_rules.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace orrery {
namespace {

template <class T> void store(std::byte* bytes, const T& value) {
    std::memcpy(bytes, &value, sizeof value);
}

void check_range(const Place& place, const Value& value, double number) {
    if (const std::optional<Bound> bound = broken_bound(place.field, number)) {
        refuse_value(place, value, fmt::format("{} {}", bound->relation, bound->limit));
    }
}

template <class T> T to_integer(const Place& place, const Value& value) {
    std::optional<T> number;
    if (const auto whole = value.signed_integer(); whole && std::in_range<T>(*whole)) {
        number = static_cast<T>(*whole);
    } else if (const auto large = value.unsigned_integer(); large && std::in_range<T>(*large)) {
        number = static_cast<T>(*large);
    }
    // Only a 64-bit number has a reason to come as a string.
    if (!number || (sizeof(T) < 8 && !value.number())) {
        refuse_value(place, value,
                     fmt::format("a whole number from {} to {}", +std::numeric_limits<T>::min(),
                                 +std::numeric_limits<T>::max()));
    }
    check_range(place, value, static_cast<double>(*number));
    return *number;
}

template <class T> T to_real(const Place& place, const Value& value) {
    const std::optional<double> number = value.number();
    if (!number) {
        refuse_value(place, value, "a number");
    }
    const auto rounded = static_cast<T>(*number);
    if (!std::isfinite(rounded)) {
        refuse_value(place, value,
                     std::isfinite(*number) ? "small enough for a float" : "a finite number");
    }
    check_range(place, value, rounded == 0 ? 0 : *number);
    return rounded;
}

bool to_bool(const Place& place, const Value& value) {
    if (value.as<bool>() == nullptr) {
        refuse_value(place, value, "true or false");
    }
    return *value.as<bool>();
}

const std::string& to_string(const Place& place, const Value& value) {
    if (value.as<std::string>() == nullptr) {
        refuse_value(place, value, "a string");
    }
    return *value.as<std::string>();
}

std::uint32_t to_enum(const Place& place, const Value& value) {
    if (value.as<std::string>() == nullptr) {
        refuse_value(place, value, fmt::format("one of {}", view(place.field.enumerators)));
    }
    const std::string& name = *value.as<std::string>();
    const std::vector<std::string_view> names = split_names(view(place.field.enumerators));
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
        throw ValueError(
            value, fmt::format("{} cannot be \"{}\"{}", place.label, name, suggest(name, names)));
    }
    return static_cast<std::uint32_t>(found - names.begin());
}

void normalize_rotation(const Place& place, std::byte* row, const Value& value) {
    const std::optional<Quat> rotation = as_rotation(load<Quat>(row + place.field.offset));
    if (!rotation) {
        throw ValueError(
            value,
            fmt::format("{} must be a unit quaternion; no rotation is [0, 0, 0, 1]", place.label));
    }
    store(row + place.field.offset, *rotation);
}

std::optional<Place> rotation_in(const Place& place) {
    if (place.field.type == ORR_TYPE_STRUCT && !place.is_array()) {
        for (const Place& member : members(place)) {
            if (view(member.field.name) == rotation_field && member.field.type == ORR_TYPE_QUAT &&
                !member.is_array()) {
                return member;
            }
        }
    }
    return std::nullopt;
}

Place three_doubles(std::string label) {
    Place place{.label = std::move(label)};
    place.field.type = ORR_TYPE_DVEC3;
    return place;
}

} // namespace

void refuse_value(const Place& place, const Value& value, std::string_view wanted) {
    throw ValueError(value,
                     fmt::format("{} must be {}, not {}", place.label, wanted, describe(value)));
}

void FieldWriter::write(const Place& place, std::byte* row, Steps steps, const Value& value) {
    try {
        if (place.field.storage == ORR_STORAGE_OWNED) {
            owned_writes_.push_back({place, {steps.begin(), steps.end()}, value});
        } else if (place.field.storage == ORR_STORAGE_BLOB) {
            write_blob(place, row, steps, value);
        } else if (place.field.type == ORR_TYPE_TAGGED && !place.is_array()) {
            std::byte* bytes = row + place.field.offset;
            store(bytes, write_tagged(*this, reader_.world(), load<Tagged>(bytes), place.label,
                                      steps, value));
        } else if (!steps.empty()) {
            write_below(place, row, steps, value);
        } else if (place.is_array() || part_count(place.field) != 0) {
            write_elements(place, row, value);
        } else if (place.field.type == ORR_TYPE_STRUCT) {
            write_struct(place, row, value);
        } else {
            write_scalar(place, row + place.field.offset, value);
        }
    } catch (const ValueError&) {
        throw;
    } catch (const Error& error) {
        throw ValueError(value, error.what());
    }
    if (place.field.type == ORR_TYPE_QUAT && !place.is_array()) {
        normalize_rotation(place, row, value);
    }
}

void FieldWriter::write_below(const Place& place, std::byte* row, Steps steps, const Value& value) {
    const bool in_degrees = steps.size() == 1 && steps.front().name == degrees_field;
    if (const std::optional<Place> rotation = in_degrees ? rotation_in(place) : std::nullopt) {
        DVec3 degrees;
        write(three_doubles(fmt::format("{}.{}", place.label, degrees_field)),
              reinterpret_cast<std::byte*>(&degrees), {}, value);
        store(row + rotation->field.offset, from_degrees(degrees));
    } else {
        write(descend(place, steps.front()), row, steps.subspan(1), value);
    }
}

void FieldWriter::write_struct(const Place& place, std::byte* row, const Value& value) {
    const auto* table = value.as<Value::Table>();
    if (table == nullptr) {
        // A struct of one field may be given as that field: parent = "table".
        const std::vector<Place> fields = members(place);
        if (fields.size() != 1) {
            refuse_value(place, value, "a table of fields, such as {}");
        }
        write(fields.front(), row, {}, value);
        return;
    }
    if (value.find(rotation_field) != nullptr && value.find(degrees_field) != nullptr) {
        throw ValueError(value, fmt::format("{} has both {} and {}; give one", place.label,
                                            rotation_field, degrees_field));
    }
    for (const auto& [key, member] : *table) {
        const Step step{.name = key.empty() ? " " : key};
        write(place, row, {&step, 1}, member);
    }
}

void FieldWriter::write_elements(const Place& place, std::byte* row, const Value& value) {
    const std::uint32_t count = place.is_array() ? place.field.count : part_count(place.field);
    const bool is_color = !place.is_array() && place.field.type == ORR_TYPE_COLOR;
    if (value.as<Value::Table>() != nullptr && !place.is_array()) {
        for (const auto& [part, number] : *value.as<Value::Table>()) {
            write(descend(place, {.name = part.empty() ? " " : part}), row, {}, number);
        }
        return;
    }
    const auto* list = value.as<Value::List>();
    if (list == nullptr || (list->size() != count && (!is_color || list->size() != 3))) {
        refuse_value(
            place, value,
            is_color ? "a list of 3 or 4 numbers"
                     : fmt::format("a list of {}{}", count, place.is_array() ? "" : " numbers"));
    }
    for (std::uint32_t i = 0; i < count; ++i) {
        write(element(place, i), row, {}, i < list->size() ? (*list)[i] : Value(1));
    }
}

void FieldWriter::write_blob(const Place& place, std::byte* row, Steps steps, const Value& value) {
    const World world = reader_.world();
    const std::size_t size = orr_element_size(&place.field);
    std::string content;
    const auto element_at = [&](std::size_t index) {
        return reinterpret_cast<std::byte*>(&content[index * size]);
    };

    if (!steps.empty()) {
        const Place inner = descend(place, steps.front());
        check_index(world, place, row, steps.front().index);
        content = world.text(load<Text>(row + place.field.offset));
        write(inner, element_at(steps.front().index), steps.subspan(1), value);
    } else if (const auto* list = value.as<Value::List>()) {
        content.resize(list->size() * size);
        for (std::uint32_t i = 0; i < list->size(); ++i) {
            if (place.field.type == ORR_TYPE_STRUCT) {
                std::memcpy(element_at(i), place.field.nested->defaults, size);
            }
            write(element(place, i), element_at(i), {}, (*list)[i]);
        }
    } else {
        refuse_value(place, value, "a list");
    }
    store(row + place.field.offset, world.store(content));
}

void FieldWriter::write_scalar(const Place& place, std::byte* bytes, const Value& value) const {
    const World world = reader_.world();
    // clang-format off
    switch (place.field.type) {
    case ORR_TYPE_BOOL: store(bytes, to_bool(place, value)); break;
    case ORR_TYPE_I8: store(bytes, to_integer<std::int8_t>(place, value)); break;
    case ORR_TYPE_U8: store(bytes, to_integer<std::uint8_t>(place, value)); break;
    case ORR_TYPE_I16: store(bytes, to_integer<std::int16_t>(place, value)); break;
    case ORR_TYPE_U16: store(bytes, to_integer<std::uint16_t>(place, value)); break;
    case ORR_TYPE_I32: store(bytes, to_integer<std::int32_t>(place, value)); break;
    case ORR_TYPE_U32: store(bytes, to_integer<std::uint32_t>(place, value)); break;
    case ORR_TYPE_I64: store(bytes, to_integer<std::int64_t>(place, value)); break;
    case ORR_TYPE_U64: store(bytes, to_integer<std::uint64_t>(place, value)); break;
    case ORR_TYPE_F32: store(bytes, to_real<float>(place, value)); break;
    case ORR_TYPE_F64: store(bytes, to_real<double>(place, value)); break;
    case ORR_TYPE_ENUM: store(bytes, to_enum(place, value)); break;
    case ORR_TYPE_ENTITY: store(bytes, to_entity(place, value)); break;
    case ORR_TYPE_TEXT: store(bytes, world.store(to_string(place, value))); break;
    case ORR_TYPE_RESOURCE: store(bytes, world.store(to_resource(place, value))); break;
    default: break;
    }
    // clang-format on
}

Entity FieldWriter::to_entity(const Place& place, const Value& value) const {
    const auto* name = value.as<std::string>();
    if (name == nullptr && !value.is_null()) {
        refuse_value(place, value, "an entity's name or id");
    }
    if (name == nullptr || name->empty()) {
        return {};
    }
    const std::optional<Entity> nearby = scope_ != nullptr ? scope_->entity(value) : std::nullopt;
    return nearby ? *nearby : reader_.entity(*name);
}

std::string FieldWriter::to_resource(const Place& place, const Value& value) const {
    const std::string& typed = to_string(place, value);
    return scope_ != nullptr ? scope_->resource(value) : (*name_resource_)(typed);
}

} // namespace orrery
