#include "plugin_info.hpp"

#include "engine/module_location.hpp"
#include "kernel/module.hpp"
#include "program/program.hpp"
#include "reflection/field_step.hpp"

#include <fmt/core.h>

#include <array>

namespace orrery {
namespace {

constexpr std::array<std::string_view, 3> module_kinds{"exact", "inexact", "presentation"};
constexpr std::array<std::string_view, 5> table_kinds{"component", "singleton", "rows", "event",
                                                      "owned"};
constexpr std::size_t deepest_struct = 16;

Value::List list_of(orr_names names) {
    Value::List list;
    for (const orr_str name : names_in(names)) {
        list.emplace_back(view(name));
    }
    return list;
}

/// The fields of a nested struct follow it, as "OUTER.INNER". No state subsystem has seen the
/// layout, so it may be unsound.
void add_fields(const orr_layout* layout, const std::string& prefix, std::size_t depth,
                Value::List& fields) {
    if (layout == nullptr || depth > deepest_struct) {
        throw Error("a table or a struct has no layout, or holds itself");
    }
    for (const orr_field& field : std::span(layout->fields, layout->field_count)) {
        const std::string name = prefix + std::string(view(field.name));
        if (field.type > ORR_TYPE_STRUCT) {
            throw Error(fmt::format("the field {} has the unknown type {}", name, field.type));
        }
        if (field.type != ORR_TYPE_PADDING) {
            fields.emplace_back(Value::Table{{"name", name}, {"type", type_name(field)}});
        }
        if (field.type == ORR_TYPE_STRUCT) {
            add_fields(field.nested, name + '.', depth + 1, fields);
        }
    }
}

Value describe_table(const orr_schema* schema) {
    if (schema == nullptr || schema->kind >= table_kinds.size()) {
        throw Error("a table has no schema, or is of an unknown kind");
    }
    Value::List fields;
    add_fields(schema->layout, "", 0, fields);
    return Value::Table{{"name", view(schema->name)},
                        {"kind", table_kinds.at(schema->kind)},
                        {"local", (schema->flags & ORR_TABLE_LOCAL) != 0},
                        {"bytes", schema->layout->size},
                        {"fields", fields}};
}

std::string listed(const Value& value) {
    if (const auto* list = value.as<Value::List>()) {
        std::string text;
        for (const Value& item : *list) {
            text += (text.empty() ? "" : ", ") + listed(item);
        }
        return text.empty() ? "none" : text;
    }
    return value.as<std::string>() != nullptr ? *value.as<std::string>() : to_text(value);
}

std::string table_text(const Value& table) {
    std::vector<std::vector<std::string>> rows;
    for (const Value& field : *table.find("fields")->as<Value::List>()) {
        rows.push_back({"", listed(*field.find("name")), listed(*field.find("type"))});
    }
    return fmt::format("\n{}: {}{}, {} bytes\n{}", listed(*table.find("name")),
                       *table.find("local")->as<bool>() ? "local " : "",
                       listed(*table.find("kind")), listed(*table.find("bytes")), as_columns(rows));
}

} // namespace

Value describe_plugin(const std::string& file) {
    const Library library = open_module_file(file, project_of(file));
    const orr_module& module = library.descriptor();
    Value::List tables;
    for (const orr_schema* schema : tables_in(module)) {
        tables.push_back(about(file, [&] { return describe_table(schema); }));
    }
    return Value::Table{{"kind", "plugin"},
                        {"name", library.name()},
                        {"version", view(module.version)},
                        {"behaviour", module.behaviour},
                        {"module_kind", module_kinds.at(module.kind)},
                        {"abi", module.abi_version},
                        {"provides", list_of(module.provides)},
                        {"needs", list_of(module.needs)},
                        {"can_use", list_of(module.can_use)},
                        {"file_types", list_of(module.file_types)},
                        {"tables", tables}};
}

std::string plugin_text(const Value& facts) {
    std::vector<std::vector<std::string>> rows;
    for (const auto& [key, value] : *facts.as<Value::Table>()) {
        if (key != "tables") {
            rows.push_back({key, listed(value)});
        }
    }
    std::string text = as_columns(rows);
    for (const Value& table : *facts.find("tables")->as<Value::List>()) {
        text += table_text(table);
    }
    return text;
}

} // namespace orrery
