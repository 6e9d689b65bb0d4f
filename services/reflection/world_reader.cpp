#include "world_reader.hpp"

#include <orrery/suggestion.hpp>
#include <orrery/table.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace orrery {
namespace {

/// The paths that are not in any table: "tick" and "entities".
bool is_counter(const Path& path) {
    return path.text == "tick" || path.text == "entities";
}

} // namespace

std::vector<TableInfo> WorldReader::tables() const {
    const orr_state& state = world_.abi();
    std::vector<TableInfo> tables;
    for (orr_table id = 1; id <= state.table_count(&state); ++id) {
        if (const orr_schema* schema = state.schema(&state, id);
            (schema->flags & ORR_TABLE_RETIRED) == 0) {
            tables.push_back({id, schema});
        }
    }
    std::ranges::sort(tables, {}, &TableInfo::name);
    return tables;
}

TableInfo WorldReader::find_table(std::string_view name) const {
    const orr_state& state = world_.abi();
    const orr_table id = state.find_table(&state, to_abi(name));
    return {id, state.schema(&state, id)};
}

TableInfo WorldReader::table(std::string_view name) const {
    if (const TableInfo found = find_table(name); found.schema != nullptr) {
        return found;
    }
    if (parse_entity_id(name) || world_.find(name)) {
        throw Error(
            fmt::format("\"{0}\" is an entity; follow it with a slash, as in {0}/transform", name));
    }
    std::vector<std::string_view> known{"tick", "entities"};
    for (const TableInfo& other : tables()) {
        known.push_back(other.name());
    }
    throw Error(fmt::format("there is no table \"{}\"{}", name, suggest(name, known)));
}

TableInfo WorldReader::table_of_kind(std::string_view name, std::uint32_t kind,
                                     std::string_view noun) const {
    const TableInfo found = find_table(name);
    if (found.schema != nullptr && found.schema->kind == kind) {
        return found;
    }
    if (found.schema != nullptr) {
        throw Error(fmt::format(
            "\"{}\" is not a {}{}", name, noun,
            found.schema->kind == ORR_TABLE_SINGLETON ? "; it belongs under [settings]" : ""));
    }
    std::vector<std::string_view> known;
    for (const TableInfo& other : tables()) {
        if (other.schema->kind == kind && other.schema != find_table("entity").schema) {
            known.push_back(other.name());
        }
    }
    throw Error(fmt::format("there is no {} \"{}\"{}", noun, name, suggest(name, known)));
}

TableInfo WorldReader::component(std::string_view name) const {
    return table_of_kind(name, ORR_TABLE_COMPONENT, "component");
}

TableInfo WorldReader::singleton(std::string_view name) const {
    return table_of_kind(name, ORR_TABLE_SINGLETON, "singleton");
}

Entity WorldReader::entity(std::string_view name) const {
    if (const std::optional<Entity> id = parse_entity_id(name)) {
        if (!world_.alive(*id)) {
            throw Absent(fmt::format("entity {} is not alive", name));
        }
        return *id;
    }
    if (const Entity named = world_.find(name)) {
        return named;
    }
    std::vector<std::string_view> known;
    Read<Name>(world_, find_table("name").id).each([&](std::uint32_t, const Name& other) {
        known.push_back(world_.text(other.text));
    });
    throw Absent(fmt::format("there is no entity \"{}\"{}", name, suggest(name, known)));
}

const std::byte* WorldReader::row(const TableInfo& table, std::uint32_t row) const {
    return static_cast<const std::byte*>(world_.abi().read_row(&world_.abi(), table.id, row));
}

void WorldReader::each_row(const std::vector<TableInfo>& tables, std::uint32_t from,
                           const std::function<bool(std::uint32_t)>& visit) const {
    if (tables.empty() || tables.size() > ORR_MAX_TERMS) {
        throw Error(fmt::format("a query names from 1 to {} tables", int{ORR_MAX_TERMS}));
    }
    orr_query query{
        .term_count = static_cast<std::uint32_t>(tables.size()), .next = from, .end = ORR_MAX_ROWS};
    std::ranges::transform(tables, query.terms, [](const TableInfo& table) {
        return orr_term{table.id, ORR_TERM_READ};
    });

    bool wanted = true;
    orr_view view;
    while (wanted && world_.abi().next_view(&world_.abi(), &query, &view)) {
        each_match(view, [&](std::size_t index) {
            wanted = wanted && visit(view.first + static_cast<std::uint32_t>(index));
        });
    }
}

CopiedRows WorldReader::copy_rows(const TableInfo& table) const {
    const orr_state& state = world_.abi();
    const std::size_t size = table.schema->layout->size;
    CopiedRows copy;
    copy.bytes.reserve(size * state.row_count(&state, table.id));
    orr_query query{.terms = {{table.id, ORR_TERM_READ}}, .term_count = 1, .end = ORR_MAX_ROWS};
    orr_view view;
    while (state.next_view(&state, &query, &view)) {
        each_match(view, [&](std::size_t index) {
            const std::uint32_t row = view.first + static_cast<std::uint32_t>(index);
            if (copy.runs.empty() || copy.runs.back().first + copy.runs.back().count != row) {
                copy.runs.push_back({row, 0});
            }
            ++copy.runs.back().count;
            copy.bytes.append(static_cast<const char*>(view.rows[0]) + index * size, size);
        });
    }
    return copy;
}

RowAddress WorldReader::shape_of(const Path& path, bool has_entity_at_hand) const {
    RowAddress address{.table = path.entity.empty() ? table(path.table) : component(path.table),
                       .steps = path.steps};
    const std::uint32_t kind = address.table.schema->kind;
    if (kind == ORR_TABLE_SINGLETON ||
        (kind == ORR_TABLE_COMPONENT && (!path.entity.empty() || has_entity_at_hand))) {
        return address;
    }
    if (path.steps.empty() || !path.steps.front().name.empty()) {
        throw Error(kind == ORR_TABLE_COMPONENT
                        ? fmt::format("{} is a component; say whose, as in ENTITY/{}", path.table,
                                      path.text)
                        : fmt::format("{0} has numbered rows; pick one, as in {0}[0]", path.table));
    }
    address.row = path.steps.front().index;
    address.steps = address.steps.subspan(1);
    return address;
}

RowAddress WorldReader::locate(const Path& path, Entity at_hand) const {
    RowAddress address = shape_of(path, static_cast<bool>(at_hand));
    if (address.table.schema->kind != ORR_TABLE_COMPONENT) {
        return address;
    }
    if (!path.entity.empty()) {
        address.entity = entity(path.entity);
    } else {
        address.entity = at_hand ? at_hand : world_.entity_at(address.row);
    }
    if (!address.entity) {
        throw Absent(fmt::format("no entity is in slot {}", address.row));
    }
    address.row = address.entity.slot;
    return address;
}

Value WorldReader::get(const Path& path, Entity at_hand) const {
    if (is_counter(path)) {
        return path.text == "tick" ? clock().tick : entity_count();
    }
    if (path.table.empty()) {
        return components_of(entity(path.entity));
    }
    const RowAddress address = locate(path, at_hand);
    const std::byte* bytes = row(address.table, address.row);
    if (bytes == nullptr) {
        throw Absent(address.entity ? fmt::format("entity \"{}\" has no {}",
                                                  world_.label(address.entity), path.table)
                                    : fmt::format("{} has no row {}", path.table, address.row));
    }
    return read_place(world_, whole_row(*address.table.schema), bytes, address.steps);
}

Value WorldReader::find(const Path& path) const {
    // A missing entity is asked about on every tick of a search, and suggesting a name is slow.
    if (!path.entity.empty() && !world_.find(path.entity) &&
        !world_.alive(parse_entity_id(path.entity).value_or(Entity{}))) {
        return {};
    }
    try {
        return get(path);
    } catch (const Absent&) {
        return {};
    }
}

void WorldReader::check(const Path& path, bool has_entity_at_hand) const {
    if (is_counter(path) || path.table.empty()) {
        return;
    }
    const RowAddress address = shape_of(path, has_entity_at_hand);
    Place place = whole_row(*address.table.schema);
    for (const Step& step : address.steps) {
        if (place.field.type == ORR_TYPE_TAGGED && !place.is_array()) {
            return; // It may come to hold anything.
        }
        place = descend(place, step);
    }
}

Value WorldReader::components_of(Entity entity) const {
    Value::Table components;
    for (const TableInfo& table : tables()) {
        const bool shown = table.schema->kind == ORR_TABLE_COMPONENT && table.name() != "entity";
        if (const std::byte* bytes = shown ? row(table, entity.slot) : nullptr) {
            components.emplace_back(table.name(),
                                    read_place(world_, whole_row(*table.schema), bytes));
        }
    }
    return components;
}

WorldClock WorldReader::clock() const {
    return load<WorldClock>(row(find_table("clock"), 0));
}

std::uint32_t WorldReader::entity_count() const {
    return world_.abi().row_count(&world_.abi(), find_table("entity").id);
}

} // namespace orrery
