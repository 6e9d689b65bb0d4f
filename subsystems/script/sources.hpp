// Lua files as resources.
#pragma once

#include "script_sandbox/sandbox.hpp"

#include <orrery/resources.hpp>

#include <string>
#include <vector>

namespace orrery::script {

/// Adds the loaders of ".lua" files: their translated code, and the files that they link to.
void add_loaders(Resources resources);

/// Reads through the engine's cache, which is how a reload knows who uses a file.
Sandbox::Reader resource_reader(Resources resources);

/// The files that a script requires, and its literals that could name a file or a recipe.
std::vector<std::string> linked_files(const Translation& translation);

} // namespace orrery::script
