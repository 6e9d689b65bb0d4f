#include "stored_schema.hpp"

#include <orrery/error.hpp>

#include <fmt/core.h>

#include <span>

namespace orrery {
namespace {

void store_layout(const orr_layout& layout, storage::v1::Schema::Layout& stored) {
    stored.set_size(layout.size);
    for (const orr_field& field : std::span(layout.fields, layout.field_count)) {
        storage::v1::Schema::Field& copy = *stored.add_fields();
        copy.set_name(std::string(view(field.name)));
        copy.set_type(field.type);
        copy.set_offset(field.offset);
        copy.set_storage(field.storage);
        copy.set_count(field.count);
        copy.set_enumerators(std::string(view(field.enumerators)));
        if (field.type == ORR_TYPE_STRUCT) {
            store_layout(*field.nested, *copy.mutable_nested());
        }
    }
}

} // namespace

void to_stored(const orr_schema& schema, storage::v1::Schema& stored) {
    stored.set_name(std::string(view(schema.name)));
    stored.set_kind(schema.kind);
    stored.set_flags(schema.flags);
    store_layout(*schema.layout, *stored.mutable_layout());
}

StoredSchema::StoredSchema(const storage::v1::Schema& stored)
    : schema_{sizeof(orr_schema),      stored.kind(), to_abi(stored.name()), stored.flags(), 0,
              convert(stored.layout())} {}

const orr_layout* StoredSchema::convert(const storage::v1::Schema::Layout& stored) {
    std::vector<orr_field>& fields = fields_.emplace_back();
    std::uint32_t end = 0;
    for (const storage::v1::Schema::Field& one : stored.fields()) {
        const orr_field field{.struct_size = sizeof field,
                              .type = one.type(),
                              .name = to_abi(one.name()),
                              .offset = one.offset(),
                              .storage = one.storage(),
                              .count = one.count(),
                              .enumerators = to_abi(one.enumerators()),
                              .nested =
                                  one.type() == ORR_TYPE_STRUCT ? convert(one.nested()) : nullptr};
        if (field.storage > ORR_STORAGE_OWNED || field.count > ORR_MAX_ROW_SIZE ||
            field.offset != end || end > ORR_MAX_ROW_SIZE || orr_element_size(&field) == 0) {
            throw Error(
                fmt::format("its field \"{}\" has an impossible type or place", one.name()));
        }
        end += orr_field_size(&field);
        fields.push_back(field);
    }
    if (end != stored.size() || end > ORR_MAX_ROW_SIZE) {
        throw Error("its fields do not add up to its row");
    }
    return &layouts_.emplace_back(orr_layout{sizeof(orr_layout), end, fields.data(),
                                             static_cast<std::uint32_t>(fields.size())});
}

} // namespace orrery
