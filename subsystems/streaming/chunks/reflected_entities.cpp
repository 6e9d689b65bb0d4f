#include "reflected_entities.hpp"

#include "field_values.hpp"

#include <cstring>

namespace orrery::streaming {
namespace {

std::uint64_t mix(std::uint64_t digest, const void* data, std::size_t size) {
    const auto* bytes = static_cast<const std::byte*>(data);
    for (std::size_t at = 0; at < size; at += 8) {
        std::uint64_t word = 0;
        std::memcpy(&word, bytes + at, std::min<std::size_t>(8, size - at));
        digest = orr_splitmix64(digest, word);
    }
    return digest;
}

bool owns_rows(const orr_field& field) {
    return field.storage == ORR_STORAGE_OWNED ||
           (field.type == ORR_TYPE_STRUCT &&
            std::ranges::any_of(fields_of(*field.nested), owns_rows));
}

/// Where a run lies says nothing of its entity, so its rows count in its place.
std::uint64_t mix_row(std::uint64_t digest, World world, const orr_layout& layout,
                      const std::byte* row, std::string_view table) {
    if (std::ranges::none_of(fields_of(layout), owns_rows)) {
        return mix(digest, row, layout.size);
    }
    for (const orr_field& field : fields_of(layout)) {
        if (!owns_rows(field)) {
            digest = mix(digest, row + field.offset, orr_field_size(&field));
            continue;
        }
        const std::string inner = joined(table, view(field.name));
        const std::vector elements = elements_of(world, field, row + field.offset, inner);
        digest = orr_splitmix64(digest, elements.size());
        for (const std::byte* element : elements) {
            digest = mix_row(digest, world, *field.nested, element, inner);
        }
    }
    return digest;
}

const std::byte* row_of(World world, orr_table table, Entity entity) {
    return static_cast<const std::byte*>(world.abi().read_row(&world.abi(), table, entity.slot));
}

} // namespace

ReflectedEntities::ReflectedEntities(World world) : world_(world) {
    // These say where an entity stands with streaming, not what it is.
    constexpr std::array<std::string_view, 3> passed_over{"entity", "chunk_member", "unfolded"};

    const orr_state& state = world.abi();
    for (orr_table table = 1; table <= state.table_count(&state); ++table) {
        const orr_schema& schema = *state.schema(&state, table);
        if (schema.kind == ORR_TABLE_COMPONENT &&
            (schema.flags & (ORR_TABLE_LOCAL | ORR_TABLE_RETIRED)) == 0 &&
            std::ranges::count(passed_over, view(schema.name)) == 0) {
            components_.push_back({view(schema.name), table, schema.layout});
        }
    }
    std::ranges::sort(components_, {}, &Component::name);
}

std::uint64_t ReflectedEntities::digest(Entity entity) const {
    std::uint64_t digest = 0;
    for (const auto& [name, table, layout] : components_) {
        if (const std::byte* row = row_of(world_, table, entity)) {
            digest = mix_row(mix(digest, name.data(), name.size()), world_, *layout, row, name);
        }
    }
    return digest;
}

std::vector<KeptField> ReflectedEntities::take_apart(Entity entity) const {
    std::vector<KeptField> fields;
    for (const auto& [name, table, layout] : components_) {
        if (const std::byte* row = row_of(world_, table, entity)) {
            list_values(world_, name, *layout, row, fields);
        }
    }
    return fields;
}

void ReflectedEntities::give_components(Entity entity, std::span<const KeptField> fields) const {
    const orr_state& state = world_.abi();
    const orr_entity target = to_abi(entity);
    for (const Component& component : components_) {
        const bool wanted =
            component.name != "parent" &&
            std::ranges::count(fields, world_.store(component.name), &KeptField::path) != 0;
        const bool present = row_of(world_, component.table, entity) != nullptr;
        if (wanted && !present) {
            state.attach(&state, component.table, &target, 1, nullptr, 0);
        } else if (present && !wanted) {
            state.detach(&state, component.table, target);
        }
    }
}

Entity ReflectedEntities::parent_in(std::span<const KeptField> fields) const {
    const auto found = std::ranges::find(fields, world_.store("parent.entity"), &KeptField::path);
    return found != fields.end() ? found->value.entity() : Entity{};
}

void ReflectedEntities::fill_components(Entity entity, std::span<const KeptField> fields,
                                        const NewIds& ids, std::set<std::string>& lost) const {
    ValueWriter writer(world_, fields, ids);
    writer.pass_over("parent");
    writer.pass_over("parent.entity");
    for (const auto& [name, table, layout] : components_) {
        if (name != "parent" && row_of(world_, table, entity) != nullptr) {
            writer.fill_row(name, table, entity.slot, *layout);
        }
    }
    writer.list_unused(lost);
}

} // namespace orrery::streaming
