#include "made_scene.hpp"

#include <fmt/core.h>

namespace orrery::plugin_check {
namespace {

constexpr std::string_view stage = R"(seed = 1

[[entity]]
name = "floor"
transform.position = [0, -0.5, 0]
collider = { shape = "box", half_extents = [50, 0.5, 50] }

[[entity]]
name = "crate"
transform.position = [-2, 0.6, 0]
body = {}
collider = { shape = "box", half_extents = [0.5, 0.5, 0.5] }

[[entity]]
name = "ball"
transform.position = [-2.2, 1.7, 0.1]
body = {}
collider = { shape = "sphere", radius = 0.4, restitution = 0.5 }
)";

constexpr std::string_view falling = "body = {}\ncollider = { shape = \"sphere\", radius = 0.4 }\n";

/// One way to try some of the plugin's components.
struct Candidate {
    std::string component; ///< Empty if it has them all.
    std::string text;
};

/// Each component alone and on a body, and then all of them together.
std::vector<Candidate> candidates_for(const orr_module& module) {
    std::vector<Candidate> candidates;
    const auto add = [&](const std::string& component, const std::string& lines) {
        const std::size_t number = candidates.size();
        candidates.push_back(
            {component,
             fmt::format("\n[[entity]]\nname = \"{}_{}\"\ntransform.position = [{}, 1, {}]\n{}",
                         component.empty() ? "all" : component, number, 2 * (number % 16),
                         2 * (number / 16), lines)});
    };

    std::string all;
    for (const orr_schema* schema : tables_in(module)) {
        if (schema->kind == ORR_TABLE_COMPONENT && schema->flags == 0) {
            const std::string name(view(schema->name));
            const std::string line = name + " = {}\n";
            add(name, line);
            add(name, std::string(falling) + line);
            all += line;
        }
    }
    if (candidates.size() > 2) {
        add("", std::string(falling) + all);
    }
    return candidates;
}

/// Whether the plugin takes the scene. If it breaks a rule there, it does: that is worth showing.
bool accepts(const Subject& subject, const std::string& text) {
    EngineOptions options = subject.options_for(parse_scene(text, "the made scene", "."));
    options.listeners = subject.options().listeners;
    try {
        Engine engine(std::move(options));
        play(engine, 2);
        return true;
    } catch (const Fault& fault) {
        return fault.kind() != ORR_VIOLATION_NONE;
    } catch (const Error&) {
        return false;
    }
}

} // namespace

MadeScene make_scene(const Subject& subject) {
    const std::vector<Candidate> candidates = candidates_for(subject.descriptor());
    MadeScene made{std::string(stage)};
    for (const Candidate& candidate : candidates) {
        made.text += candidate.text;
    }
    if (accepts(subject, made.text)) {
        return made;
    }

    made.text = stage;
    std::string last_refused;
    for (const Candidate& candidate : candidates) {
        if (accepts(subject, made.text + candidate.text)) {
            made.text += candidate.text;
        } else if (std::exchange(last_refused, candidate.component) == candidate.component &&
                   !candidate.component.empty()) {
            made.left_out.push_back(candidate.component);
        }
    }
    return made;
}

} // namespace orrery::plugin_check
