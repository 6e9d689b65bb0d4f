// The verbs that ask where colliders are.
#include "replies.hpp"
#include "verbs.hpp"

#include "protocol/wire_value.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace orrery::ctl {
namespace {

/// Reads "[1, 2, 3]" or "1,2,3".
std::vector<double> parse_vector(std::string_view what, const std::string& word) {
    std::string_view rest = word;
    if (rest.starts_with('[') && rest.ends_with(']')) {
        rest = rest.substr(1, rest.size() - 2);
    }
    if (std::ranges::count(rest, ',') != 2) {
        throw Error(fmt::format("{} must be 3 numbers, such as 0,5,0, not \"{}\"", what, word));
    }
    std::vector<double> parts;
    while (parts.size() < 3) {
        std::string_view part = rest.substr(0, rest.find(','));
        rest.remove_prefix(std::min(part.size() + 1, rest.size()));
        part.remove_prefix(std::min(part.find_first_not_of(' '), part.size()));
        parts.push_back(parse_number(fmt::format("each part of {}", what),
                                     part.substr(0, part.find_last_not_of(' ') + 1)));
    }
    return parts;
}

void set_vector(google::protobuf::RepeatedField<double>& field, std::string_view what,
                const std::string& word) {
    const std::vector<double> parts = parse_vector(what, word);
    field.Add(parts.begin(), parts.end());
}

std::uint32_t take_count(Arguments& arguments, const std::string& option) {
    return static_cast<std::uint32_t>(arguments.whole_option(option, 1, UINT32_MAX).value_or(0));
}

/// Takes the options that all three verbs have.
template <class Query> void take_options(Arguments& arguments, Query& query) {
    if (const std::optional<std::string> distance = arguments.option("--distance")) {
        query.set_distance(static_cast<float>(parse_number("--distance", *distance)));
    }
    api::ColliderFilter& filter = *query.mutable_filter();
    filter.set_mask(take_count(arguments, "--mask"));
    filter.set_ignore(arguments.option("--ignore").value_or(""));
    filter.set_sensors(arguments.flag("--sensors"));
}

/// The first word is the shape's position, and its fields follow the first `leading` words.
void take_shape(const Arguments& arguments, std::size_t leading, std::string_view position_name,
                api::ShapeQuery& query) {
    const std::vector<std::string>& words = arguments.words(leading);
    const std::vector<double> parts = parse_vector(position_name, words.front());
    api::Assignment& position = *query.add_fields();
    position.set_path("transform.position");
    to_wire(Value::List(parts.begin(), parts.end()), *position.mutable_value());

    for (const std::string& word : std::span(words).subspan(leading)) {
        arguments.assign(word, *query.add_fields());
    }
}

template <class Numbers> Value list_of(const Numbers& numbers) {
    return Value::List(numbers.begin(), numbers.end());
}

template <class Numbers> std::string short_text(const Numbers& numbers) {
    return fmt::format("[{:.6g}, {:.6g}, {:.6g}]", numbers[0], numbers[1], numbers[2]);
}

void show_hits(const Console& console, const Client::Message& request) {
    const auto reply = console.host.call<api::HitsReply>(request);
    const api::HitsReply::Result& result = reply.results().at(0);
    Value::List hits;
    Rows lines{{"collider", "body", "distance", "point", "normal"}};
    for (const api::ColliderHit& hit : result.hits()) {
        hits.emplace_back(Value::Table{{"collider", hit.collider()},
                                       {"collider_name", or_null(hit.collider_name())},
                                       {"body", hit.body()},
                                       {"body_name", or_null(hit.body_name())},
                                       {"distance", hit.distance()},
                                       {"point", list_of(hit.point())},
                                       {"normal", list_of(hit.normal())}});
        lines.push_back({hit.collider_name().empty() ? hit.collider() : hit.collider_name(),
                         hit.body_name().empty() ? hit.body() : hit.body_name(),
                         fmt::format("{:.6g}", hit.distance()), short_text(hit.point()),
                         short_text(hit.normal())});
    }
    const std::string shown =
        hits.size() < result.count() ? fmt::format("{} of ", hits.size()) : "";
    print(console, reply.status(), {{"count", result.count()}, {"hits", hits}},
          (hits.empty() ? "" : as_columns(lines)) + shown + counted(result.count(), "hit"));
}

void ray(const Console& console, Arguments& arguments) {
    api::CastRaysRequest request;
    api::RayQuery& query = *request.add_rays();
    take_options(arguments, query);
    request.set_all(arguments.flag("--all"));
    request.set_limit(take_count(arguments, "--limit"));
    const std::vector<std::string>& words = arguments.words(2, 2);
    set_vector(*query.mutable_origin(), "FROM", words[0]);
    set_vector(*query.mutable_direction(), "DIRECTION", words[1]);
    show_hits(console, request);
}

void cast(const Console& console, Arguments& arguments) {
    api::CastShapesRequest request;
    api::ShapeQuery& query = *request.add_shapes();
    take_options(arguments, query);
    take_shape(arguments, 2, "FROM", query);
    set_vector(*query.mutable_direction(), "DIRECTION", arguments.words(2)[1]);
    show_hits(console, request);
}

void overlap(const Console& console, Arguments& arguments) {
    api::OverlapRequest request;
    api::ShapeQuery& query = *request.add_shapes();
    take_options(arguments, query);
    request.set_limit(take_count(arguments, "--limit"));
    take_shape(arguments, 1, "AT", query);
    show_hits(console, request);
}

} // namespace

std::vector<Verb> physics_verbs() {
    constexpr std::string_view shared =
        "[--distance M] [--mask BITS] [--sensors] [--ignore ENTITY]";
    return {{"ray", "FROM DIRECTION [--all] [--limit N]",
             "Find what a ray hits first, or all of it", ray, Operand::none, shared},
            {"cast", "FROM DIRECTION [collider.FIELD=VALUE]...",
             "Find what a moving shape hits first", cast, Operand::component_field, shared},
            {"overlap", "AT [collider.FIELD=VALUE]... [--limit N]", "List what a shape overlaps",
             overlap, Operand::component_field, shared}};
}

} // namespace orrery::ctl
