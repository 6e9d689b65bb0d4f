// The verbs that read and change the world.
#include "replies.hpp"
#include "verbs.hpp"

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

void set(const Console& console, Arguments& arguments) {
    api::SetRequest request;
    for (const std::string& word : arguments.words(1)) {
        arguments.assign(word, *request.add_assignments());
    }
    print(console, console.host.call<api::Values>(request));
}

void spawn(const Console& console, Arguments& arguments) {
    api::SpawnRequest request;
    for (const std::string& word : arguments.words(0)) {
        // A component that is only named takes all its defaults.
        arguments.assign(word.find('=') == std::string::npos ? word + "={}" : word,
                         *request.add_components());
    }
    const auto reply = console.host.call<api::SpawnReply>(request);
    print(console, reply.status(), {{"entity", reply.entity()}}, reply.entity());
}

void despawn(const Console& console, Arguments& arguments) {
    api::DespawnRequest request;
    request.set_entity(arguments.word());
    print(console, console.host.call<api::Status>(request));
}

void input(const Console& console, Arguments& arguments) {
    api::InputRequest request;
    request.set_player(
        static_cast<std::uint32_t>(arguments.whole_option("--player", 0, UINT32_MAX).value_or(0)));
    for (const std::string& word : arguments.words(1)) {
        const auto [name, text] = arguments.sides(word);
        api::InputRequest::Action& action = *request.add_actions();
        action.set_name(name);
        action.set_value(static_cast<float>(parse_number("the value of " + name, text)));
    }
    print(console, console.host.call<api::Status>(request));
}

/// The rows of a query, as JSON and as a table with a column for each field.
class QueryResult {
public:
    void add(const api::Row& row) {
        const Value::Table components = from_wire(row.components());
        const bool of_entity = !row.entity().empty();
        Value object = Value::Table{{"row", row.row()},
                                    {"entity", or_null(row.entity())},
                                    {"name", or_null(row.name())},
                                    {"components", components}};
        rows_.push_back(std::move(object));

        if (lines_.empty()) {
            add_heads(of_entity, components);
        }
        lines_.push_back({of_entity ? row.entity() : std::to_string(row.row()), row.name()});
        for (const auto& [component, fields] : components) {
            for (const auto& [field, value] : *fields.as<Value::Table>()) {
                lines_.back().push_back(to_text(value));
            }
        }
    }

    [[nodiscard]] const Value::List& rows() const { return rows_; }
    [[nodiscard]] std::string text() const {
        return as_columns(lines_) + counted(rows_.size(), "row");
    }

private:
    /// A component is named once, above its first field, which keeps the columns narrow.
    void add_heads(bool of_entity, const Value::Table& components) {
        std::vector<std::string> owners{"", ""};
        std::vector<std::string> heads{of_entity ? "entity" : "row", of_entity ? "name" : ""};
        for (const auto& [component, fields] : components) {
            owners.push_back(component);
            for (const auto& [field, value] : *fields.as<Value::Table>()) {
                heads.push_back(field);
            }
            owners.resize(heads.size());
        }
        if (components.size() > 1) {
            lines_.push_back(owners);
        }
        lines_.push_back(heads);
    }

    Value::List rows_;
    Rows lines_;
};

void query(const Console& console, Arguments& arguments) {
    api::QueryRequest request;
    request.set_where(arguments.option("--where").value_or(""));
    const std::uint64_t limit = arguments.whole_option("--limit", 1).value_or(UINT64_MAX);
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
    print(console, page.status(), {{"count", result.rows().size()}, {"rows", result.rows()}},
          result.text());
}

} // namespace

std::vector<Verb> world_verbs() {
    return {{"get", "PATH...", "Show values", get, Operand::path},
            {"set", "PATH=VALUE...", "Change values, all or none", set, Operand::assignment},
            {"query", "COMPONENT... [--where EXPR] [--limit N]",
             "List the entities that have them all", query, Operand::table},
            {"spawn", "[COMPONENT[.FIELD]=VALUE]...", "Make an entity, and show its id", spawn,
             Operand::component_field},
            {"despawn", "ENTITY", "Remove an entity and its children", despawn, Operand::entity},
            {"input", "ACTION=VALUE... [--player N]", "Hold actions at these values", input,
             Operand::action}};
}

} // namespace orrery::ctl
