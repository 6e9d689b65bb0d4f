#pragma once

#include "record_file.hpp"

#include "engine/engine.hpp"

#include <memory>

namespace orrery {

/// Puts a stored world in place of the engine's, migrating by field name, and checks that a run
/// could have made it. After a throw the world is half changed: call it through
/// `Engine::replace_world`, or as `EngineOptions::load`.
void load_world(Engine& engine, const stored::World& world);

/// An engine with only the state subsystem, which holds a stored world under its stored schemas. It
/// can be read and compared without the modules that made it, and does not run.
std::unique_ptr<Engine> open_as_data(const stored::World& world);

} // namespace orrery
