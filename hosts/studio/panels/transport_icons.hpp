#pragma once

#include <cstdint>
#include <string_view>

namespace orrery::studio {

enum class Transport : std::uint8_t { to_start, back, play, pause, step, to_end };

/// `name` is its landmark. An obstacle disables it, and takes the tip's place.
bool transport_button(Transport icon, const char* name, std::string_view tip,
                      std::string_view obstacle);

} // namespace orrery::studio
