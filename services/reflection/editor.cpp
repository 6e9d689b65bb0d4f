#include "editor.hpp"

#include <orrery/value_rules.hpp>

#include <fmt/core.h>

#include <array>
#include <utility>

namespace orrery {
namespace {

constexpr std::size_t longest_name = 1024;

} // namespace

void check_editable(const TableInfo& table, const Value& value) {
    const bool guarded = (table.schema->flags & ORR_TABLE_GUARDED) != 0;
    if (table.schema->kind == ORR_TABLE_EVENT || (guarded && table.name() != "parent")) {
        throw ValueError(value,
                         fmt::format("{} is kept by the engine, and cannot be set", table.name()));
    }
}

const std::string& check_entity_name(const Value& name) {
    const auto* text = name.as<std::string>();
    if (text == nullptr) {
        throw ValueError(name, fmt::format("a name must be a string, not {}", describe(name)));
    }
    if (text->size() > longest_name) {
        throw ValueError(name, fmt::format("a name has at most {} bytes", longest_name));
    }
    if (!is_entity_name(*text)) {
        throw ValueError(name,
                         fmt::format("{} cannot be a name: {}", to_text(name), entity_name_rule));
    }
    return *text;
}

void Editor::set(const Path& path, const Value& value) {
    if (path.table.empty() || path.text == "tick" || path.text == "entities") {
        throw Error(
            fmt::format("{} cannot be set; name a component, a singleton or a field", path.text));
    }
    set(reader_.locate(path), value);
}

void Editor::set(const RowAddress& address, const Value& value) {
    check_editable(address.table, value);
    if (value.is_null() && address.entity && address.steps.empty()) {
        const orr_state& state = reader_.world().abi();
        state.detach(&state, address.table.id, to_abi(address.entity));
        return;
    }
    write_row(address, whole_row(*address.table.schema), value);
}

void Editor::write_row(const RowAddress& address, const Place& place, const Value& value) {
    const orr_state& state = reader_.world().abi();
    const TableInfo& table = address.table;
    const std::byte* old = reader_.row(table, address.row);
    if (old == nullptr && !address.entity) {
        throw Absent(fmt::format("{} has no row {}", table.name(), address.row));
    }

    alignas(8) std::array<std::byte, ORR_MAX_ROW_SIZE> row;
    std::memcpy(row.data(), old != nullptr ? old : table.schema->layout->defaults,
                table.schema->layout->size);
    FieldWriter writer(reader_, name_resource_, scope_);
    writer.write(place, row.data(), address.steps, value);
    if (table.name() == "name") {
        check_name_is_free(address.entity, row.data(), value);
    }

    if (address.entity) {
        const orr_entity entity = to_abi(address.entity);
        state.attach(&state, table.id, &entity, 1, row.data(), 0);
    } else {
        state.scatter(&state, table.id, &address.row, 1, row.data());
    }
    for (const OwnedWrite& write : writer.owned_writes()) {
        waiting_.push_back({table, address.row, write});
    }
}

void Editor::check_name_is_free(Entity entity, const std::byte* row, const Value& value) const {
    Value name = reader_.world().text(load<Name>(row).text);
    name.set_line(value.line());
    const Entity holder = reader_.world().find(check_entity_name(name));
    if (holder && holder != entity) {
        throw ValueError(
            value, fmt::format("entity {} is already named {}", to_string(holder), to_text(name)));
    }
}

void Editor::finish() {
    for (const Waiting& waiting : std::exchange(waiting_, {})) {
        write_owned(waiting);
    }
}

void Editor::write_owned(const Waiting& waiting) {
    const auto& [place, steps, value] = waiting.write;
    const auto run = [&] {
        return load<orr_run>(reader_.row(waiting.table, waiting.row) +
                             waiting.write.place.field.offset);
    };
    const TableInfo rows = reader_.table(place.route);

    if (!steps.empty()) {
        const Place inner = descend(place, steps.front());
        check_index(reader_.world(), place, reader_.row(waiting.table, waiting.row),
                    steps.front().index);
        write_row({.table = rows,
                   .row = run().first + steps.front().index,
                   .steps = Steps(steps).subspan(1)},
                  inner, value);
        return;
    }

    const auto* list = value.as<Value::List>();
    if (list == nullptr) {
        refuse_value(place, value, "a list");
    }
    // Emptying the run first makes every element start from its defaults.
    for (const auto count : {0U, static_cast<std::uint32_t>(list->size())}) {
        call(reader_.world().abi(), &orr_state::resize_owned, waiting.table.id, waiting.row,
             place.field.offset, count);
    }
    for (std::uint32_t i = 0; i < list->size(); ++i) {
        write_row({.table = rows, .row = run().first + i}, element(place, i), (*list)[i]);
    }
}

} // namespace orrery
