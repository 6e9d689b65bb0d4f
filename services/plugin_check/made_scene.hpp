#pragma once

#include "subject.hpp"

#include <string>
#include <vector>

namespace orrery::plugin_check {

struct MadeScene {
    std::string text;

    /// The components that the plugin refuses with their defaults, both alone and on a body.
    std::vector<std::string> left_out;
};

/// A few bodies that fall on a floor, and entities with the plugin's components, so that its
/// systems have rows to work on.
MadeScene make_scene(const Subject& subject);

} // namespace orrery::plugin_check
