#include "replies.hpp"
#include "verbs.hpp"

#include "program/command_line.hpp"
#include "protocol/wire_value.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery::ctl {
namespace {

void get(const Console& console, Arguments& arguments) {
    api::GetRequest request;
    for (const std::string& path : arguments.words(1)) {
        request.add_paths(path);
    }
    print(console, console.host.call<api::Values>(request));
}

void fill_assignment(const Arguments& arguments, const std::string& word,
                     api::Assignment& assignment) {
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos) {
        arguments.refuse(fmt::format("\"{}\" has no \"=\"", word));
    }
    assignment.set_path(word.substr(0, equals));
    assignment.set_text(word.substr(equals + 1));
}

void set(const Console& console, Arguments& arguments) {
    api::SetRequest request;
    for (const std::string& word : arguments.words(1)) {
        fill_assignment(arguments, word, *request.add_assignments());
    }
    print(console, console.host.call<api::Values>(request));
}

/// The rows of a query, as JSON and as a table with a column for each field.
class QueryResult {
public:
    void add(const api::Row& row) {
        const Value::Table components = from_wire(row.components());
        const bool of_entity = !row.entity().empty();
        Value object = Value::Table{{"row", row.row()},
                                    {"entity", of_entity ? Value(row.entity()) : Value()},
                                    {"name", row.name().empty() ? Value() : Value(row.name())},
                                    {"components", components}};
        rows_.push_back(std::move(object));

        std::vector<std::string> heads{of_entity ? "entity" : "row", of_entity ? "name" : ""};
        std::vector<std::string> cells{of_entity ? row.entity() : std::to_string(row.row()),
                                       row.name()};
        for (const auto& [component, fields] : components) {
            for (const auto& [field, value] : *fields.as<Value::Table>()) {
                heads.push_back(fmt::format("{}.{}", component, field));
                cells.push_back(to_text(value));
            }
        }
        if (lines_.empty()) {
            lines_.push_back(heads);
        }
        lines_.push_back(cells);
    }

    [[nodiscard]] const Value::List& rows() const { return rows_; }
    [[nodiscard]] std::string text() const {
        return fmt::format("{}{} {}\n", as_columns(lines_), rows_.size(),
                           rows_.size() == 1 ? "row" : "rows");
    }

private:
    Value::List rows_;
    std::vector<std::vector<std::string>> lines_;
};

void query(const Console& console, Arguments& arguments) {
    api::QueryRequest request;
    request.set_where(arguments.option("--where").value_or(""));
    const std::optional<std::string> limit_text = arguments.option("--limit");
    const std::uint64_t limit =
        limit_text ? parse_whole_number("--limit", *limit_text, 1) : UINT64_MAX;
    for (const std::string& component : arguments.words(0)) {
        request.add_components(component);
    }

    QueryResult result;
    api::QueryReply page;
    std::optional<std::uint64_t> first_tick;
    do {
        request.set_start(page.next());
        request.set_limit(static_cast<std::uint32_t>(
            std::min<std::uint64_t>(limit - result.rows().size(), UINT32_MAX)));
        page = console.host.call<api::QueryReply>(request);
        first_tick = first_tick.value_or(page.status().tick());
        std::ranges::for_each(page.rows(), [&](const api::Row& row) { result.add(row); });
    } while (page.has_next() && result.rows().size() < limit);

    if (first_tick != page.status().tick()) {
        fmt::print(
            stderr,
            "warning: these rows came in pages, from ticks {} to {}; pause to see one tick\n",
            *first_tick, page.status().tick());
    }
    Value object = to_value(page.status());
    object.set("count", result.rows().size());
    object.set("rows", result.rows());
    console.output.print(object, result.text());
}

} // namespace

std::vector<Verb> world_verbs() {
    return {{"get", "PATH...", "Show values", get},
            {"set", "PATH=VALUE...", "Change values, all or none", set},
            {"query", "COMPONENT... [--where EXPR] [--limit N]",
             "List the entities that have them all", query}};
}

} // namespace orrery::ctl
