// Makes a module of a Lua file.
#pragma once

#include <orrery/abi/module.h>

namespace orrery::script {

orr_status make_plugin(orr_str file, orr_str folder, const orr_module** module, orr_error* error);
void discard_plugin(const orr_module* module);

} // namespace orrery::script
