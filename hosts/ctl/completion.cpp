#include "completion.hpp"

#include "verbs.hpp"
#include "words.hpp"

#include "remote/client.hpp"

#include <algorithm>
#include <filesystem>

namespace orrery::ctl {
namespace {

using Choices = std::vector<std::string>;
using Field = api::SchemaReply::Field;
using Table = api::SchemaReply::Table;

void append(Choices& choices, const Choices& more) {
    choices.insert(choices.end(), more.begin(), more.end());
}

Choices verb_names() {
    Choices names{"exit "};
    for (const Verb& verb : all_verbs()) {
        names.push_back(std::string(verb.name) + ' ');
    }
    return names;
}

Choices option_names(const Verb& verb) {
    Choices names{"--json "};
    const std::string usage = verb.usage();
    std::string_view rest = usage;
    for (std::size_t at = rest.find("--"); at != std::string_view::npos; at = rest.find("--")) {
        rest.remove_prefix(at);
        const std::string_view name = rest.substr(0, rest.find_first_of(" ]"));
        names.push_back(std::string(name) + ' ');
        rest.remove_prefix(name.size());
    }
    return names;
}

Choices file_names(const std::string& typed) {
    const std::string folder = typed.substr(0, typed.rfind('/') + 1);
    Choices names;
    for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder)) {
        std::error_code ignored;
        names.push_back(folder + entry.path().filename().string() +
                        (entry.is_directory(ignored) ? '/' : ' '));
    }
    return names;
}

Choices entity_names(const Client& host, char ending) {
    api::QueryRequest request;
    request.add_components("name");
    request.set_limit(UINT32_MAX);
    Choices names;
    api::QueryReply page;
    do {
        request.set_start(page.next());
        page = host.call<api::QueryReply>(request);
        for (const api::Row& row : page.rows()) {
            names.push_back((row.name().empty() ? row.entity() : row.name()) + ending);
        }
    } while (page.has_next());
    return names;
}

/// The tables of the components that an entity has.
api::SchemaReply schema_of(const Client& host, const std::string& entity) {
    api::GetRequest get;
    get.add_paths(entity + '/');
    const auto reply = host.call<api::Values>(get);

    api::GetSchemaRequest request;
    for (const v1::Member& whole : reply.values()) {
        for (const v1::Member& component : whole.value().table().members()) {
            request.add_tables(component.name());
        }
    }
    return request.tables().empty() ? api::SchemaReply() : host.call<api::SchemaReply>(request);
}

std::string_view parts_of(std::string_view type) {
    if (type == "vec2") {
        return "xy";
    }
    if (type == "vec3" || type == "dvec3") {
        return "xyz";
    }
    if (type == "quaternion") {
        return "xyzw";
    }
    return type == "color" ? "rgba" : "";
}

/// Gathers paths one level deeper than what is typed: tables first, then fields, then parts.
class PathChoices {
public:
    /// `ending` follows a path that has nothing inside it.
    PathChoices(std::string typed, char ending) : typed_(std::move(typed)), ending_(ending) {}

    void add_table(const std::string& entity, const Table& table) {
        add_inside(entity + table.name(), table.fields(), "");
    }

    [[nodiscard]] const Choices& choices() const { return choices_; }

private:
    void add_inside(const std::string& path,
                    const google::protobuf::RepeatedPtrField<Field>& fields,
                    std::string_view parts) {
        if (!typed_.starts_with(path + '.')) {
            // A whole vector or component is a path too, so the dot waits for a second Tab.
            const bool is_leaf = fields.empty() && parts.empty();
            const bool goes_on = !is_leaf && typed_ == path;
            choices_.push_back(is_leaf ? path + ending_ : path + (goes_on ? "." : ""));
            return;
        }
        for (const char part : parts) {
            choices_.push_back(path + '.' + part + ending_);
        }
        for (const Field& field : fields) {
            const std::string inner = path + '.' + field.name();
            if (field.type().ends_with(']')) {
                add_array(inner, field);
            } else {
                add_inside(inner, field.fields(), parts_of(field.type()));
            }
        }
    }

    void add_array(const std::string& path, const Field& field) {
        const std::size_t close = typed_.find(']', path.size());
        if (!typed_.starts_with(path + '[') || close == std::string::npos) {
            choices_.push_back(path);
            return;
        }
        const std::string element = field.type().substr(0, field.type().rfind('['));
        add_inside(typed_.substr(0, close + 1), field.fields(), parts_of(element));
    }

    std::string typed_;
    char ending_;
    Choices choices_;
};

/// The paths into every table of one kind.
Choices table_paths(const api::SchemaReply& schema, std::string_view kind,
                    const std::string& entity, const std::string& typed, char ending) {
    PathChoices paths(typed, ending);
    for (const Table& table : schema.tables()) {
        if (table.kind() == kind) {
            paths.add_table(entity, table);
        }
    }
    return paths.choices();
}

Choices paths(const Client& host, const api::SchemaReply& schema, const std::string& typed,
              bool to_set) {
    const char ending = to_set ? '=' : ' ';
    const std::size_t slash = typed.find('/');
    if (slash == std::string::npos) {
        Choices choices = to_set ? Choices{} : Choices{"tick ", "entities "};
        append(choices, entity_names(host, '/'));
        append(choices, table_paths(schema, "singleton", "", typed, ending));
        return choices;
    }

    // Setting a component attaches it, so then every one is on offer.
    const api::SchemaReply offered = to_set ? schema : schema_of(host, typed.substr(0, slash));
    return table_paths(offered, "component", typed.substr(0, slash + 1), typed, ending);
}

Choices names_from_schema(const Client& host, Operand operand, const std::string& typed) {
    const auto schema = host.call<api::SchemaReply>(api::GetSchemaRequest());
    Choices choices;
    if (operand == Operand::table) {
        for (const Table& table : schema.tables()) {
            choices.push_back(table.name() + ' ');
        }
    } else if (operand == Operand::action) {
        for (const std::string& action : schema.actions()) {
            choices.push_back(action + '=');
        }
    } else if (operand == Operand::component_field) {
        choices = table_paths(schema, "component", "", typed, '=');
    } else {
        choices = paths(host, schema, typed, operand == Operand::assignment);
    }
    return choices;
}

/// What might follow `before`, whether or not it starts as `typed` does.
Choices candidates(const Client& host, const std::vector<Word>& before, const std::string& typed) {
    if (before.empty() || before.front().text == "help") {
        return verb_names();
    }
    const Verb verb = find_verb(before.front().text);
    if (typed.starts_with('-')) {
        return option_names(verb);
    }
    if (std::ranges::find(before, "--where", &Word::text) != before.end()) {
        const auto schema = host.call<api::SchemaReply>(api::GetSchemaRequest());
        Choices choices = table_paths(schema, "component", "", typed, ' ');
        append(choices, paths(host, schema, typed, false));
        return choices;
    }
    switch (verb.operand) {
    case Operand::none:
        return {};
    case Operand::file:
        return file_names(typed);
    case Operand::entity:
        return entity_names(host, ' ');
    default:
        return names_from_schema(host, verb.operand, typed);
    }
}

/// Puts quotes round the part of a choice that has spaces, as in `"red ball"/transform`.
std::string with_quotes(std::string choice) {
    const std::size_t space = choice.substr(0, choice.size() - 1).rfind(' ');
    if (space != std::string::npos) {
        choice.insert(std::min(choice.find('/', space), choice.size() - 1), 1, '"');
        choice.insert(0, 1, '"');
    }
    return choice;
}

} // namespace

Completion complete(const Client& host, std::string_view line) {
    std::vector<Word> words = scan_words(line);
    Word last{.begin = line.size()};
    if (!words.empty() && words.back().end == line.size()) {
        last = words.back();
        words.pop_back();
    }
    while (line.substr(last.begin).starts_with('(')) {
        last.text.erase(0, 1);
        ++last.begin;
    }

    Completion completion{.begin = last.begin};
    try {
        for (const std::string& choice : candidates(host, words, last.text)) {
            if (choice.starts_with(last.text)) {
                completion.choices.push_back(with_quotes(choice));
            }
        }
    } catch (const std::exception&) {
        return {};
    }
    std::ranges::sort(completion.choices);
    return completion;
}

} // namespace orrery::ctl
