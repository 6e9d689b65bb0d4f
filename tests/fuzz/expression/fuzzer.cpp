// Takes each line of an input as a path, an expression, JSON and a PATH=VALUE, in one small world.
#include "tests/fuzz/fuzz.hpp"
#include "tests/services/scene/rope.hpp"

#include "engine/engine.hpp"
#include "reflection/expression.hpp"
#include "reflection/json.hpp"
#include "scene/toml_writer.hpp"

#include <algorithm>

namespace orrery::fuzzing {
namespace {

constexpr int most_lines = 16;

constexpr std::string_view ropes = R"(
    use = { physics = "none", animation = "none" }
    [[entity]]
    name = "long rope"
    collider.radius = 0.3
    [[entity]]
    name = "post"
    transform.position = [1, 2, 3]
)";

constexpr std::string_view first_rope =
    R"({ anchor = "post", weights = [1, 2.5], knots = [{}, {}], )"
    R"(variables = [{ value = [4, 5, 6], history = [{}] }, )"
    R"({ value = { a = [1, "b"], to = { entity = "post" } } }] })";

/// An engine whose world goes back to its start for each input.
class Playground {
public:
    Playground() {
        static_cast<void>(engine_.world().table<test::Rope>());
        engine_.submit(SetValues{{{"0v1/rope", parse_value(first_rope)}}});
        start_ = engine_.snapshot();
    }

    Engine& fresh() {
        // A step frees the texts that the last input stored.
        engine_.roll_back(start_);
        engine_.step();
        engine_.roll_back(start_);
        return engine_;
    }

private:
    ScratchFolder folder_;
    Engine engine_{{.scene = parse_scene(ropes, "ropes.toml", folder_.path()), .threads = 1}};
    Engine::Snapshot start_;
};

/// None if it is refused.
template <class Body> auto attempt(const Body& body) -> std::optional<decltype(body())> {
    try {
        return body();
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// A `Value` takes an empty optional for null, so the two are kept apart.
struct Found {
    Value value;
};

std::optional<Found> read(const Engine& engine, std::string_view path) {
    return attempt([&] { return Found{engine.get(path)}; });
}

void try_as_path(const Engine& engine, std::string_view line) {
    if (const std::optional<Found> found = read(engine, line)) {
        engine.reader().check(parse_path(line));
        parse_json(to_json(found->value));
    }
}

void try_as_expression(const WorldReader& reader, std::string_view line) {
    const std::optional<Expression> expression = attempt([&] { return Expression(line); });
    if (!expression) {
        return;
    }
    attempt([&] { return expression->explain(reader); });
    const std::optional<Expression> opposite =
        attempt([&] { return Expression("not (" + std::string(line) + ')'); });
    for (const Entity at_hand : {Entity{}, Entity{0, 1}, Entity{1, 1}}) {
        const std::optional<bool> holds =
            attempt([&] { return expression->holds(reader, at_hand); });
        require(!holds || !opposite || opposite->holds(reader, at_hand) != *holds,
                "an expression and its opposite disagree");
    }
}

void try_as_json(std::string_view line) {
    if (const std::optional<std::string> json =
            attempt([&] { return to_json(parse_json(line)); })) {
        require(to_json(parse_json(*json)) == *json, "JSON that was written reads back the same");
    }
}

void write_back(Engine& engine, const std::string& path) {
    const std::optional<Found> before = read(engine, path);

    // Owned rows that are given as a list start anew, so their tagged values forget their kinds.
    if (!before || before->value.find("variables") != nullptr || path.ends_with(".variables")) {
        return;
    }
    try {
        engine.submit(SetValues{{{path, before->value}}});
    } catch (const Error& error) {
        // Paths can build a tagged value that is deeper than one that may be given whole.
        require(std::string_view(error.what()).ends_with("nests more than 24 deep"),
                "what was read can be written back");
    }
    require(identical(engine.get(path), before->value), "what is written back stays as it was");
}

void try_as_assignment(Engine& engine, std::string_view line) {
    const std::optional<Assignment> assignment = attempt([&] { return parse_assignment(line); });
    if (!assignment) {
        return;
    }
    if (assignment->value.as<std::string>() == nullptr) {
        const std::string text = toml_value(assignment->value);
        require(toml_value(parse_value(text)) == text, "a value that was written reads back");
    }

    const std::uint64_t hash = engine.hash();
    if (!attempt([&] { return engine.submit(SetValues{{*assignment}}); })) {
        require(engine.hash() == hash, "an edit that is refused changes nothing");
        return;
    }
    engine.control().validate();
    write_back(engine, assignment->path);
    for (const char* whole : {"0v1/rope.variables[1]", "0v1/rope.knots", "1v1/transform"}) {
        write_back(engine, whole);
    }
}

} // namespace

void fuzz(std::string_view input) {
    static Playground playground;
    Engine& engine = playground.fresh();
    for (int count = 0; count < most_lines && !input.empty(); ++count) {
        const std::string_view line = input.substr(0, input.find('\n'));
        input.remove_prefix(std::min(line.size() + 1, input.size()));
        try_as_path(engine, line);
        try_as_expression(engine.reader(), line);
        try_as_json(line);
        try_as_assignment(engine, line);
    }
}

std::vector<std::string> seeds() {
    return {"post/\nphysics.gravity.y\n0v1/rope.variables[1].value.a[1]\ntransform[1].scale",
            "`long rope/collider.radius` == 0.3 and not (tick > 1e3 or 0v1/rope.frayed)",
            "collider.shape != 'box' or rope.anchor == 1v1 and entities <= 18446744073709551615",
            R"({"a": [1, -2.5e3, null, true, "\u00e4"], "b": {"c": 18446744073709551615}})",
            "post/transform={ euler_degrees = [10, 20, 30], position.y = 1 }\npost/name=pole",
            "0v1/rope.knots=[{ mass = 3 }, {}, {}]\n0v1/rope.knots[2].position.x=8",
            "0v1/rope.weights[1]=4\n0v1/rope.ends[0].mass=0\n0v1/rope.serial=18446744073709551557",
            "0v1/rope.variables[1].value.b[0].entity=word\n0v1/rope.variables[1].value.'7'=true",
            "0v1/rope.variables[0].value={ rotation = [0, 1, 0, 0] }\npost/parent=long rope",
            "post/model={ color = [1, 0, 0], file = 'fox.glb' }\nphysics.substeps=8"};
}

} // namespace orrery::fuzzing
