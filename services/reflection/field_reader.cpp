#include "field_reader.hpp"

#include "tagged_value.hpp"

#include <orrery/name_list.hpp>

#include <fmt/core.h>

namespace orrery {
namespace {

/// What the offset of an array's element counts from.
const std::byte* base_of_element(World world, const Place& array, const std::byte* row,
                                 std::uint32_t index) {
    const orr_state& state = world.abi();
    const std::byte* bytes = row + array.field.offset;
    if (array.field.storage == ORR_STORAGE_BLOB) {
        return view(state.read_blob(&state, load<orr_blob>(bytes))).data() +
               std::size_t{index} * orr_element_size(&array.field);
    }
    if (array.field.storage == ORR_STORAGE_OWNED) {
        const orr_table table = state.find_table(&state, to_abi(array.route));
        const void* owned = state.read_row(&state, table, load<orr_run>(bytes).first + index);
        if (owned == nullptr) {
            throw Absent(fmt::format("{}[{}] has no row", array.label, index));
        }
        return static_cast<const std::byte*>(owned);
    }
    return row;
}

Value read_entity(Entity entity) {
    return entity ? Value(to_string(entity)) : Value();
}

Value read_enum(const orr_field& field, std::uint32_t index) {
    const std::vector<std::string_view> names = split_names(view(field.enumerators));
    return index < names.size() ? Value(names[index]) : Value(index);
}

Value read_scalar(World world, const orr_field& field, const std::byte* bytes) {
    // clang-format off
    switch (field.type) {
    case ORR_TYPE_BOOL: return load<std::uint8_t>(bytes) != 0;
    case ORR_TYPE_I8: return load<std::int8_t>(bytes);
    case ORR_TYPE_U8: return load<std::uint8_t>(bytes);
    case ORR_TYPE_I16: return load<std::int16_t>(bytes);
    case ORR_TYPE_U16: return load<std::uint16_t>(bytes);
    case ORR_TYPE_I32: return load<std::int32_t>(bytes);
    case ORR_TYPE_U32: return load<std::uint32_t>(bytes);
    case ORR_TYPE_I64: return load<std::int64_t>(bytes);
    case ORR_TYPE_U64: return load<std::uint64_t>(bytes);
    case ORR_TYPE_F32: return load<float>(bytes);
    case ORR_TYPE_F64: return load<double>(bytes);
    case ORR_TYPE_ENUM: return read_enum(field, load<std::uint32_t>(bytes));
    case ORR_TYPE_ENTITY: return read_entity(load<Entity>(bytes));
    case ORR_TYPE_TEXT:
    case ORR_TYPE_RESOURCE: return world.text(load<Text>(bytes));
    default: return {};
    }
    // clang-format on
}

Value read_whole(World world, const Place& place, const std::byte* row) {
    if (place.is_array() || part_count(place.field) != 0) {
        const std::uint32_t count =
            place.is_array() ? array_length(world, place, row) : part_count(place.field);
        Value::List list;
        list.reserve(count);
        for (std::uint32_t i = 0; i < count; ++i) {
            list.push_back(
                read_whole(world, element(place, i), base_of_element(world, place, row, i)));
        }
        return list;
    }
    if (place.field.type == ORR_TYPE_STRUCT) {
        Value::Table table;
        for (const Place& member : members(place)) {
            table.emplace_back(view(member.field.name), read_whole(world, member, row));
        }
        return table;
    }
    if (place.field.type == ORR_TYPE_TAGGED) {
        return read_tagged(world, load<Tagged>(row + place.field.offset), place.label, {});
    }
    return read_scalar(world, place.field, row + place.field.offset);
}

} // namespace

std::uint32_t array_length(World world, const Place& array, const std::byte* row) {
    const std::byte* bytes = row + array.field.offset;
    switch (array.field.storage) {
    case ORR_STORAGE_BLOB:
        return static_cast<std::uint32_t>(world.text(load<Text>(bytes)).size() /
                                          orr_element_size(&array.field));
    case ORR_STORAGE_OWNED:
        return load<orr_run>(bytes).count;
    default:
        return array.field.count;
    }
}

void check_index(World world, const Place& array, const std::byte* row, std::uint32_t index) {
    if (const std::uint32_t length = array_length(world, array, row); index >= length) {
        throw Absent(
            fmt::format("{} has {} elements, so none is [{}]", array.label, length, index));
    }
}

Value read_place(World world, const Place& place, const std::byte* row, Steps steps) {
    if (steps.empty()) {
        return read_whole(world, place, row);
    }
    if (place.field.type == ORR_TYPE_TAGGED && !place.is_array()) {
        return read_tagged(world, load<Tagged>(row + place.field.offset), place.label, steps);
    }
    const Place inner = descend(place, steps.front());
    if (place.is_indirect()) {
        check_index(world, place, row, steps.front().index);
        row = base_of_element(world, place, row, steps.front().index);
    }
    return read_place(world, inner, row, steps.subspan(1));
}

} // namespace orrery
