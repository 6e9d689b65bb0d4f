#pragma once

#include <orrery/fields.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

/// `.name`, or `[index]` if the name is empty.
struct Step {
    std::string name;
    std::uint32_t index = 0;
};

using Steps = std::span<const Step>;

/// A place in the world: `ball/transform.position.y`, `physics.gravity`, `flag/cloth.points[17]`.
struct Path {
    std::string text;   ///< As it was typed.
    std::string entity; ///< A name or an id; empty for none.
    std::string table;  ///< Empty in `ball/`, which means all of an entity's components.
    std::vector<Step> steps;
};

/// Throws if the text is not a path. It does not look at any world.
Path parse_path(std::string_view text);

/// Reads "12v3".
std::optional<Entity> parse_entity_id(std::string_view text);

} // namespace orrery
