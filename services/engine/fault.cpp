#include "fault.hpp"

#include <fmt/core.h>

#include <cmath>

namespace orrery {
namespace {

/// The steps to the first NaN or infinity in the tables of a tagged value, such as ".shots[2]".
std::optional<std::string> steps_to_non_finite(const Value& value) {
    if (const auto* table = value.as<Value::Table>()) {
        for (const auto& [key, member] : *table) {
            if (const std::optional<std::string> below = steps_to_non_finite(member)) {
                return '.' + key + *below;
            }
        }
    }
    const auto* list = value.as<Value::List>();
    for (std::size_t i = 0; list != nullptr && i < list->size(); ++i) {
        if (const std::optional<std::string> below = steps_to_non_finite((*list)[i])) {
            return fmt::format("[{}]{}", i, *below);
        }
    }
    return std::isfinite(value.number().value_or(0)) ? std::nullopt : std::optional(std::string());
}

/// Empty if the entity has no script.
std::string script_of(const WorldReader& reader, const std::string& entity) {
    if (entity.empty() || reader.find_table("script").schema == nullptr) {
        return "";
    }
    const Value file = reader.find({.entity = entity, .table = "script", .steps = {{"file"}}});
    return file.as<std::string>() != nullptr ? *file.as<std::string>() : "";
}

void name_place(const WorldReader& reader, const orr_violation& violation, Blame& blame) {
    const orr_state& state = reader.world().abi();
    const orr_schema* schema = state.schema(&state, violation.table);
    if (violation.kind == ORR_VIOLATION_NONE || schema == nullptr) {
        return;
    }
    blame.table = view(schema->name);
    if (violation.row != ORR_UNKNOWN) {
        blame.row = violation.row;
        const Entity entity = reader.world().entity_at(violation.row);
        if (schema->kind == ORR_TABLE_COMPONENT && entity) {
            blame.entity = reader.world().label(entity);
        }
    }
    if (violation.offset != ORR_UNKNOWN) {
        const Place place = place_at(*schema, violation.offset);
        blame.field = place.label;
        const std::byte* row = reader.row({violation.table, schema}, violation.row);
        if (violation.kind == ORR_VIOLATION_NOT_FINITE && place.field.type == ORR_TYPE_TAGGED &&
            row != nullptr) {
            blame.field += steps_to_non_finite(read_place(reader.world(), place, row)).value_or("");
        }
    }
}

} // namespace

Value to_value(const Blame& blame) {
    const auto known = [](const std::string& text) { return text.empty() ? Value() : Value(text); };
    return Value::Table{{"tick", blame.tick},
                        {"module", known(blame.module)},
                        {"system", known(blame.system)},
                        {"source", known(blame.source)},
                        {"table", known(blame.table)},
                        {"row", blame.row},
                        {"entity", known(blame.entity)},
                        {"field", known(blame.field)}};
}

Fault make_fault(const WorldReader& reader, const System& system, const orr_violation& violation,
                 const std::string& cause, const Whereabouts& whereabouts) {
    Blame blame{.tick = reader.clock().tick,
                .module = system.module,
                .system = system.name,
                .source = whereabouts.source.empty() ? system.source : whereabouts.source};
    name_place(reader, violation, blame);
    if (blame.source.empty() && blame.module == "script") {
        blame.source = script_of(reader, blame.entity);
    }

    std::string message =
        fmt::format("tick {}: system {} {}{}", blame.tick, system.full_name,
                    violation.kind == ORR_VIOLATION_NONE ? "failed: " : "", cause);
    const std::string& place = blame.field.empty() ? blame.table : blame.field;
    if (!blame.entity.empty()) {
        message += fmt::format(", at {}/{}", blame.entity, place);
    } else if (blame.row) {
        message += fmt::format(", at {} in row {}", place, *blame.row);
    }
    if (blame.entity.empty() && from_abi(whereabouts.entity)) {
        blame.entity = reader.world().label(from_abi(whereabouts.entity));
        message += fmt::format(", in entity \"{}\"", blame.entity);
    }
    if (!whereabouts.details.empty()) {
        message += '\n' + whereabouts.details;
    }
    return {message, violation.kind, blame};
}

} // namespace orrery
