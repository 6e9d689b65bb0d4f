// Calls the commands that modules offer.
#pragma once

#include "command.hpp"

#include "kernel/kernel.hpp"

#include <string_view>

namespace orrery {

/// Throws an error that suggests a name, unless a module offers "MODULE.COMMAND".
const OfferedCommand& find_command(const Kernel& kernel, std::string_view name);

/// Whether it may write the world, and so is journalled.
bool writes_world(const OfferedCommand& command, World world);

/// Returns the result: a table, which is empty if the command has none.
Value run_command(const EditTarget& target, const CallCommand& call);

} // namespace orrery
