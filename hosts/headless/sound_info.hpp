// What `orrery info` says about a sound.
#pragma once

#include "reflection/value.hpp"

#include <string>

namespace orrery {

/// By the ending of a file's name, or as a recipe of the synthesiser.
bool is_sound(const std::string& name);

/// Decodes all of it, so a file that this describes also plays to its end.
Value describe_sound(const std::string& name);

} // namespace orrery
