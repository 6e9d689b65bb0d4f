#include "scene_builder.hpp"

#include "scene_rows.hpp"

#include "kernel/kernel.hpp"
#include "scene/scene_origins.hpp"

#include <orrery/table.hpp>

#include <fmt/core.h>

#include <set>

namespace orrery {
namespace {

/// The rules that only the barrier can find broken.
Error scene_error_for(const Scene& scene, const BrokenRule& broken) {
    const std::uint32_t entity = broken.violation().row;
    if (entity >= scene.entities.size()) {
        return Error(fmt::format("{}: making its entities {}", scene.name, broken.what()));
    }
    const bool overflows = broken.violation().kind == ORR_VIOLATION_NOT_FINITE;
    const Value* cause = scene.entities[entity].find(overflows ? "transform" : "parent");
    return entity_error(scene, entity, cause != nullptr ? cause->line() : 0,
                        overflows
                            ? "its prefab's root places it too far away, or scales it too much"
                            : "it is its own ancestor; remove one parent of the cycle");
}

} // namespace

std::vector<std::string> named_tables(const Scene& scene,
                                      const std::vector<Assignment>& overrides) {
    std::set<std::string> names;
    for (const auto& [name, value] : scene.settings) {
        names.insert(name);
    }
    for (const Value& entity : scene.entities) {
        for (const auto& [name, value] : *entity.as<Value::Table>()) {
            names.insert(name);
        }
    }
    for (const Assignment& assignment : overrides) {
        names.insert(parse_path(assignment.path).table);
    }
    return {names.begin(), names.end()};
}

void build_scene(const Scene& scene, const EditTarget& target) {
    const auto name_file = [&](std::string_view typed, const SourceFile& from) {
        return target.name_resource(
            from.resource.empty() ? typed : resource_name(target.kernel->roots, typed, from));
    };
    SceneRows rows(scene, target.world, name_file, false);
    std::vector<Entity> entities;

    target.control.in_scope(ORR_SCOPE_LOAD, [&] {
        Write<WorldClock>(target.world).put(0, {.seed = scene.seed, .tick_rate = scene.tick_rate});
    });
    // Names come first, so that the error for a misspelt one can suggest another.
    target.control.in_scope(ORR_SCOPE_EDIT, [&] {
        entities = Entities(target.world).spawn(static_cast<std::uint32_t>(scene.entities.size()));
        rows.attach_names(entities);
    });
    try {
        target.control.in_scope(ORR_SCOPE_EDIT, [&] { rows.attach(entities); });
    } catch (const BrokenRule& broken) {
        throw scene_error_for(scene, broken);
    }
    target.control.in_scope(ORR_SCOPE_EDIT, [&] {
        rows.give_settings(entities);
        rows.give_owned_rows(entities);
    });
}

void bind_actions(const Scene& scene, const orr_input& input) {
    for (const auto& [action, bindings] : scene.actions) {
        for (const Mention& binding : bindings) {
            try {
                call(input, &orr_input::bind, to_abi(action), to_abi(binding.text));
            } catch (const Error& error) {
                throw Error(
                    fmt::format("{}: action \"{}\": {}", binding.where, action, error.what()));
            }
        }
    }
}

} // namespace orrery
