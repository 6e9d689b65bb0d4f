#pragma once

#include "record_file.hpp"

#include "engine/engine.hpp"

namespace orrery {

/// Copies every table that is hashed, with its schema and the blobs that it names. Throws if it
/// is past the limits of a stored world.
stored::World capture_world(const Engine& engine);

} // namespace orrery
