// A chunk arrives in four systems, because components come only at the end of each.
#pragma once

#include "../generators/tile_levels.hpp"
#include "tables.hpp"

#include <orrery/resources.hpp>
#include <orrery/scene.hpp>

#include <string>

namespace orrery::streaming {

/// The name of a resource, with the chunk's numbers in place of {x}, {z}, {size} and {seed}.
std::string name_for(const Tables& tables, ResourceName pattern, Square square);

/// Makes, as if for the first time, each chunk that an observer has come near.
void make_chunks(const Tables& tables, const SceneFiles& files, const Resources& resources);

/// Builds their tile levels, whose boxes are then members like any other.
void build_chunk_levels(const Tables& tables, const BuildLevel& build);

/// Notes how their entities were made, then adds and removes entities and components as was kept.
void restore_entities(const Tables& tables);

/// Gives those components their kept values, and frees what was kept.
void restore_values(const Tables& tables, Host host);

} // namespace orrery::streaming
