// Orbits, pans, zooms, flies and frames, by placing the renderer's orbit camera.
#pragma once

#include "extents.hpp"
#include "view_frame.hpp"

namespace orrery::studio {

/// What the window shows at a spot.
std::optional<PickHit> pick_at(const ViewFrame& frame, Spot spot);

/// Where the view's middle meets a surface, or else the ground's level, or else lies a little
/// ahead.
DVec3 focus_of(const ViewFrame& frame);

/// The orbit camera that sees what the last picture did.
orr_orbit orbit_of(const ViewFrame& frame);

/// The scene follows a pointer that has moved so far, in heights of the view.
void swing(orr_orbit& orbit, Spot moved);
void pan(orr_orbit& orbit, Spot moved);
void zoom(orr_orbit& orbit, float notches);

/// Turns about the eye, then moves it along its own X and Z and the world's Y.
void fly(orr_orbit& orbit, Spot looked, Vec3 metres);

/// `aspect` is the view's width over its height.
void fit(orr_orbit& orbit, const Extent& extent, float aspect);

} // namespace orrery::studio
