#include "scene_rows.hpp"

#include "reflection/editor.hpp"
#include "scene/scene_origins.hpp"

#include <orrery/table.hpp>

#include <cstring>

namespace orrery {
namespace {

/// The generations of the entities that stand in for the scene's own, and for the world's.
constexpr std::uint32_t own_mark = UINT32_MAX;
constexpr std::uint32_t world_mark = UINT32_MAX - 1;

/// Answers without entities, and without looking at the world.
class StandIns final : public SceneScope {
public:
    StandIns(SceneFileNames& files, std::uint32_t use) : SceneScope(files, use, {}) {}

    std::optional<Entity> entity(const Value& name) override {
        ++count_;
        const std::optional<std::uint32_t> index = index_of(name);
        return Entity{index.value_or(0), index ? own_mark : world_mark};
    }

    [[nodiscard]] std::size_t count() const { return count_; }

private:
    std::size_t count_ = 0;
};

/// Gives a failed look-up the line of `value`.
TableInfo editable(const WorldReader& reader,
                   TableInfo (WorldReader::*find)(std::string_view) const, std::string_view name,
                   const Value& value) {
    try {
        const TableInfo table = (reader.*find)(name);
        check_editable(table, value);
        return table;
    } catch (const Error& error) {
        throw ValueError(value, error.what());
    }
}

template <class Body>
auto about_entity(const Scene& scene, std::uint32_t entity, const Body& body) {
    try {
        return body();
    } catch (const ValueError& error) {
        throw entity_error(scene, entity, error.line(), error.what());
    }
}

/// The row must exist, so that what it owns need not wait.
void set_with_owned_rows(World world, NameScope& scope, const RowAddress& address,
                         const Value& value) {
    Editor editor(world, {}, &scope);
    editor.set(address, value);
    while (editor.unfinished()) {
        editor.finish();
    }
}

} // namespace

SceneRows::SceneRows(const Scene& scene, World world, FileNamer name_file, bool is_placed)
    : scene_(&scene), reader_(world), files_(scene, std::move(name_file)) {
    std::vector<ScenePlacement::Node> nodes(scene.entities.size());
    for (std::uint32_t entity = 0; entity < nodes.size(); ++entity) {
        nodes[entity] = about_entity(scene, entity, [&] { return add_entity(entity); });
    }

    const TableInfo transforms = reader_.component("transform");
    const auto add_transform = [&](std::uint32_t entity) {
        return add_row(entity, transforms, nullptr).offset;
    };
    const auto read_transform = [&](std::uint32_t entity, const Value& value) {
        Transform transform;
        StandIns scope(files_, 0);
        write({transforms, entity, 0, &value}, reinterpret_cast<std::byte*>(&transform), scope);
        return transform;
    };
    placement_ = {scene, std::move(nodes), is_placed, {add_transform, read_transform}};
}

ScenePlacement::Node SceneRows::add_entity(std::uint32_t entity) {
    ScenePlacement::Node node;
    for (const auto& [component, value] : *scene_->entities[entity].as<Value::Table>()) {
        if (component == "name") {
            names_.emplace_back(entity, *value.as<std::string>());
            continue;
        }
        const Row row =
            add_row(entity, editable(reader_, &WorldReader::component, component, value), &value);
        fill(row);
        if (component == "transform") {
            node.transform_offset = row.offset;
        } else if (component == "parent") {
            const auto parent = load<Entity>(&bytes_[row.offset]);
            node.parent_offset = parent ? std::optional(row.offset) : std::nullopt;
            node.parent = parent.generation == own_mark ? std::optional(parent.slot) : std::nullopt;
        }
    }
    return node;
}

SceneRows::Row SceneRows::add_row(std::uint32_t entity, const TableInfo& table,
                                  const Value* value) {
    // Rows are aligned to 8, and a tag's has an address too.
    const Row row{table, entity, bytes_.size(), value};
    bytes_.resize(bytes_.size() + std::max((table.schema->layout->size + 7) / 8 * 8, 8U));
    std::memcpy(&bytes_[row.offset], table.schema->layout->defaults, table.schema->layout->size);
    return rows_.emplace_back(row);
}

void SceneRows::fill(const Row& row) {
    StandIns scope(files_, use_of(row));
    if (write(row, &bytes_[row.offset], scope)) {
        owners_.push_back(row);
    }
    const std::size_t links_before = links_.size();
    scan(*row.table.schema->layout, row.offset);
    if (links_.size() - links_before != scope.count()) {
        links_.resize(links_before);
        rewritten_.push_back(row);
    }
}

void SceneRows::scan(const orr_layout& layout, std::size_t offset) {
    for (const orr_field& field : std::span(layout.fields, layout.field_count)) {
        if (field.storage == ORR_STORAGE_BLOB) {
            keep_blob(offset + field.offset);
        } else if (field.storage != ORR_STORAGE_OWNED) {
            const std::size_t count = field.storage == ORR_STORAGE_FIXED ? field.count : 1;
            for (std::size_t index = 0; index < count; ++index) {
                scan_element(field, offset + field.offset + index * orr_element_size(&field));
            }
        }
    }
}

void SceneRows::scan_element(const orr_field& field, std::size_t offset) {
    const std::uint32_t tag =
        field.type == ORR_TYPE_TAGGED ? load<orr_tagged>(&bytes_[offset]).tag : 0;
    offset += field.type == ORR_TYPE_TAGGED ? offsetof(orr_tagged, words) : 0;

    if (field.type == ORR_TYPE_STRUCT) {
        scan(*field.nested, offset);
    } else if (field.type == ORR_TYPE_TEXT || field.type == ORR_TYPE_RESOURCE ||
               tag == ORR_TAG_TEXT || tag == ORR_TAG_TABLE) {
        keep_blob(offset);
    } else if (field.type == ORR_TYPE_ENTITY || tag == ORR_TAG_ENTITY) {
        if (const auto entity = load<Entity>(&bytes_[offset]); entity.generation == own_mark) {
            links_.push_back({offset, entity.slot});
        }
    }
}

void SceneRows::keep_blob(std::size_t offset) {
    if (const auto blob = load<std::uint64_t>(&bytes_[offset]); blob != 0) {
        blobs_.try_emplace(blob, reader_.world().text(load<Text>(&bytes_[offset])));
    }
}

bool SceneRows::write(const Row& row, std::byte* bytes, NameScope& scope) const {
    const orr_schema& schema = *row.table.schema;
    std::memcpy(bytes, schema.layout->defaults, schema.layout->size);
    const ResourceNamer none;
    FieldWriter writer(reader_, none, &scope);
    about_entity(*scene_, row.entity,
                 [&] { writer.write(whole_row(schema), bytes, {}, *row.value); });
    return !writer.owned_writes().empty();
}

std::uint32_t SceneRows::use_of(const Row& row) const {
    return scene_->origins->entities[row.entity].use;
}

void SceneRows::attach_names(std::span<const Entity> entities) const {
    const Write<Name> names(reader_.world());
    for (const auto& [entity, name] : names_) {
        names.attach(entities[entity], {reader_.world().store(name)});
    }
}

void SceneRows::attach(std::span<const Entity> entities, const Transform& placement) {
    const World world = reader_.world();
    for (const auto& [blob, content] : blobs_) {
        static_cast<void>(world.store(std::string_view(content)));
    }

    std::vector<std::byte> bytes = bytes_;
    for (const Link& link : links_) {
        std::memcpy(&bytes[link.offset], &entities[link.entity], sizeof(Entity));
    }
    for (const Row& row : rewritten_) {
        SceneScope scope(files_, use_of(row), entities);
        write(row, &bytes[row.offset], scope);
    }
    placement_.apply(bytes.data(), world, placement);

    const orr_state& state = world.abi();
    for (const Row& row : rows_) {
        const orr_entity entity = to_abi(entities[row.entity]);
        state.attach(&state, row.table.id, &entity, 1, &bytes[row.offset], 0);
    }
}

void SceneRows::give_owned_rows(std::span<const Entity> entities) {
    for (const Row& row : owners_) {
        const Entity entity = entities[row.entity];
        SceneScope scope(files_, use_of(row), entities);
        about_entity(*scene_, row.entity, [&] {
            set_with_owned_rows(reader_.world(), scope, {row.table, entity.slot, entity},
                                *row.value);
        });
    }
}

void SceneRows::give_settings(std::span<const Entity> entities) {
    SceneScope scope(files_, 0, entities);
    try {
        for (const auto& [name, value] : scene_->settings) {
            set_with_owned_rows(reader_.world(), scope,
                                {.table = editable(reader_, &WorldReader::singleton, name, value)},
                                value);
        }
    } catch (const ValueError& error) {
        throw scene_error(*scene_, error);
    }
}

} // namespace orrery
