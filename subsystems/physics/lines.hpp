// Lines that show a person what physics sees.
#pragma once

#include "world/objects.hpp"

#include <orrery/physics.hpp>

#include <vector>

namespace orrery::physics {

inline constexpr std::size_t most_collider_lines = 2'000'000;

/// Each collider's outline, coloured by whether it is static, kinematic, awake, asleep or a sensor.
/// Returns false if it left some out, for want of room.
[[nodiscard]] bool draw_colliders(const Objects& objects, std::vector<Line>& lines);

/// A cross at each point of the contacts that touch, and their normal.
void draw_contacts(const Tables& tables, const Objects& objects, std::vector<Line>& lines);

} // namespace orrery::physics
