// Ray casts, shape casts and overlaps, put to whichever module provides the physics interface.
#pragma once

#include "engine/engine.hpp"
#include "remote/client.hpp"

namespace orrery {

/// None changes the world or starts a module. The reply's status is left unset.
api::HitsReply ask_physics(const Engine& engine, const api::CastRaysRequest& request);
api::HitsReply ask_physics(const Engine& engine, const api::CastShapesRequest& request);
api::HitsReply ask_physics(const Engine& engine, const api::OverlapRequest& request);

} // namespace orrery
