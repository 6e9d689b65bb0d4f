#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace orrery {

/// The end of a message about a name that is not among `known`: `; did you mean "radius"?` if one
/// is close, else the choices if they are few, else nothing.
std::string suggest(std::string_view name, const std::vector<std::string_view>& known);

} // namespace orrery
