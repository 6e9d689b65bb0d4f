// The verbs for what the engine is made of, and where its time goes.
#include "profile_report.hpp"
#include "replies.hpp"
#include "verbs.hpp"

#include "kernel/files.hpp"
#include "protocol/wire_value.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace orrery::ctl {
namespace {

using Fields = google::protobuf::RepeatedPtrField<api::SchemaReply::Field>;

Value::List field_list(const Fields& fields) {
    Value::List list;
    for (const auto& field : fields) {
        list.emplace_back(Value::Table{{"name", field.name()},
                                       {"type", field.type()},
                                       {"default", from_wire(field.default_value())},
                                       {"range", or_null(field.range())},
                                       {"fields", field_list(field.fields())}});
    }
    return list;
}

void add_field_rows(const Fields& fields, const std::string& indent, Rows& rows) {
    for (const auto& field : fields) {
        const Value usual = from_wire(field.default_value());
        const bool shown = field.fields().empty() && !usual.is_null();
        rows.push_back(
            {indent + field.name(), field.type(), shown ? to_text(usual) : "", field.range()});
        add_field_rows(field.fields(), indent + "  ", rows);
    }
}

std::string kind_text(const api::SchemaReply::Table& table) {
    return table.local() ? "local " + table.kind() : table.kind();
}

std::string schema_overview(const api::SchemaReply& reply) {
    Rows rows{{"table", "kind", "rows", "fields"}};
    for (const auto& table : reply.tables()) {
        std::vector<std::string_view> names;
        for (const auto& field : table.fields()) {
            names.emplace_back(field.name());
        }
        rows.push_back({table.name(), kind_text(table), std::to_string(table.rows()),
                        fmt::to_string(fmt::join(names, ", "))});
    }
    return reply.actions().empty()
               ? as_columns(rows)
               : fmt::format("{}\nactions: {}", as_columns(rows), fmt::join(reply.actions(), ", "));
}

std::string schema_details(const api::SchemaReply& reply) {
    std::string text;
    for (const auto& table : reply.tables()) {
        Rows rows{{"  field", "type", "default", "range"}};
        add_field_rows(table.fields(), "  ", rows);
        text += fmt::format("{}{}: {}, {} of {}\n{}", text.empty() ? "" : "\n", table.name(),
                            kind_text(table), counted(table.rows(), "row"),
                            counted(table.row_bytes(), "byte"), as_columns(rows));
    }
    return text;
}

void schema(const Console& console, Arguments& arguments) {
    api::GetSchemaRequest request;
    for (const std::string& table : arguments.words(0)) {
        request.add_tables(table);
    }
    const auto reply = console.host.call<api::SchemaReply>(request);

    Value::List tables;
    for (const auto& table : reply.tables()) {
        tables.emplace_back(Value::Table{{"name", table.name()},
                                         {"kind", table.kind()},
                                         {"local", table.local()},
                                         {"rows", table.rows()},
                                         {"row_bytes", table.row_bytes()},
                                         {"fields", field_list(table.fields())}});
    }
    const Value::List actions(reply.actions().begin(), reply.actions().end());
    print(console, reply.status(), {{"tables", tables}, {"actions", actions}},
          request.tables().empty() ? schema_overview(reply) : schema_details(reply));
}

Value to_value(const api::ModulesReply::Module& module) {
    Value::List systems;
    for (const auto& system : module.systems()) {
        systems.emplace_back(Value::Table{{"name", system.name()}, {"phase", system.phase()}});
    }
    Value::List commands;
    for (const auto& command : module.commands()) {
        commands.emplace_back(Value::Table{{"name", command.name()},
                                           {"help", command.help()},
                                           {"journalled", command.journalled()},
                                           {"arguments", field_list(command.arguments())},
                                           {"result", field_list(command.result())}});
    }
    return Value::Table{
        {"name", module.name()},
        {"version", module.version()},
        {"behaviour", module.behaviour()},
        {"kind", module.kind()},
        {"provides", Value::List(module.provides().begin(), module.provides().end())},
        {"systems", systems},
        {"commands", commands}};
}

/// Its systems and its interfaces run down their columns, one to a row.
void add_module_rows(const api::ModulesReply::Module& module, Rows& rows) {
    std::vector<std::string> lead{module.name(), module.version(),
                                  std::to_string(module.behaviour()), module.kind()};
    for (int i = 0; i < std::max({1, module.systems_size(), module.provides_size()}); ++i) {
        rows.push_back(lead);
        rows.back().push_back(
            i < module.systems_size()
                ? fmt::format("{} ({})", module.systems(i).name(), module.systems(i).phase())
                : "");
        rows.back().push_back(i < module.provides_size() ? module.provides(i) : "");
        std::ranges::fill(lead, "");
    }
}

/// Each with its arguments at their defaults, as it would be typed.
void add_command_rows(const api::ModulesReply::Module& module, Rows& rows) {
    for (const auto& command : module.commands()) {
        std::string usage = module.name() + '.' + command.name();
        for (const auto& field : command.arguments()) {
            const Value usual = from_wire(field.default_value());
            usage += fmt::format(" {}={}", field.name(),
                                 usual.is_null() ? field.type() : to_text(usual));
        }
        rows.push_back({usage, command.help()});
    }
}

void modules(const Console& console, Arguments& arguments) {
    arguments.none();
    const auto reply = console.host.call<api::ModulesReply>(api::GetModulesRequest());

    Value::List list;
    Rows rows{{"module", "version", "behaviour", "kind", "systems", "provides"}};
    Rows commands{{"command", "does"}};
    for (const auto& module : reply.modules()) {
        list.push_back(to_value(module));
        add_module_rows(module, rows);
        add_command_rows(module, commands);
    }
    print(console, reply.status(), {{"modules", list}},
          as_columns(rows) + (commands.size() > 1 ? '\n' + as_columns(commands) : ""));
}

void call(const Console& console, Arguments& arguments) {
    const std::vector<std::string>& words = arguments.words(1);
    api::CallRequest request;
    request.set_command(words.front());
    for (const std::string& word : std::span(words).subspan(1)) {
        arguments.assign(word, *request.add_arguments());
    }
    print(console, console.host.call<api::Values>(request));
}

void reload(const Console& console, Arguments& arguments) {
    api::ReloadRequest request;
    for (const std::string& module : arguments.words(1)) {
        request.add_modules(module);
    }
    const auto reply = console.host.call<api::ReloadReply>(request);
    print(console, reply.status(),
          {{"restarted", Value::List(reply.restarted().begin(), reply.restarted().end())}},
          fmt::format("restarted {}", fmt::join(reply.restarted(), ", ")));
}

void profile(const Console& console, Arguments& arguments) {
    const std::optional<std::string> trace = arguments.option("--trace");
    arguments.none();
    api::GetProfileRequest request;
    request.set_spans(trace.has_value());
    const auto reply = console.host.call<api::ProfileReply>(request);

    Value::List zones;
    for (const auto& zone : reply.zones()) {
        zones.emplace_back(Value::Table{{"name", zone.name()},
                                        {"calls", zone.calls()},
                                        {"nanoseconds", zone.nanoseconds()},
                                        {"longest_nanoseconds", zone.longest_nanoseconds()}});
    }
    std::string text = profile_table(reply);
    if (trace) {
        replace_file(*trace, profile_trace(reply));
        text += fmt::format("wrote {} to {}", counted(reply.spans().size(), "span"), *trace);
    }
    print(console, reply.status(), {{"zones", zones}, {"trace", trace}}, text);
}

} // namespace

std::vector<Verb> engine_verbs() {
    return {{"schema", "[TABLE...]", "List the tables, or their fields", schema, Operand::table},
            {"modules", "", "List the modules, their systems and their commands", modules},
            {"call", "MODULE.COMMAND [KEY=VALUE]...", "Call a module's command", call},
            {"reload", "MODULE...", "Take up new builds, and keep the world", reload},
            {"profile", "[--trace FILE]", "Show the time spent in each system", profile,
             Operand::file}};
}

} // namespace orrery::ctl
