#pragma once

#include "reflection/value.hpp"

#include <string>

namespace orrery {

/// What a plugin's descriptor says. It loads the library, and does not start the module.
Value describe_plugin(const std::string& file);

/// Those facts for a person.
std::string plugin_text(const Value& facts);

} // namespace orrery
