// The viewport's small pictures.
#pragma once

#include "sight.hpp"

#include <imgui.h>

namespace orrery::studio {

enum class Glyph { light, camera, sound, emitter, empty, move, rotate, scale, snap, align, drop };

/// Into the current window.
void draw_glyph(Glyph glyph, Spot middle, float radius, ImU32 color);

} // namespace orrery::studio
