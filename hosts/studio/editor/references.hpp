// Finds the references to entities in a value, by the types of its fields.
#pragma once

#include "reflection/world_reader.hpp"

#include <functional>
#include <string>

namespace orrery::studio {

/// Gives what a reference becomes. It may be given none, or one that is dead.
using Redirect = std::function<Value(Entity)>;

/// `path` is as in a `Change`. Only ids are redirected, and a text that looks like one is left
/// alone. So is all of a table that the world lacks.
Value with_references(World world, const std::string& path, const Value& value,
                      const Redirect& redirect);

} // namespace orrery::studio
