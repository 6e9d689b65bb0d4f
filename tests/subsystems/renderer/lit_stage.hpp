// Scenes in which a pixel's light can be worked out by hand.
#pragma once

#include "stage.hpp"

namespace orrery::test {

/// It sees what `camera` sees in the plane z = 0, and the same at every other depth.
inline const std::string flat_camera = R"(
[[entity]]
name = "camera"
transform = { position = [0, 0, 10] }
camera = { projection = "orthographic", height = 10 }
)";

inline const std::string no_sky = "[settings.sky]\nbrightness = 0\n";

/// It fills the picture in the plane z = 0, and gives back `wall_albedo` of the light, in red.
inline const std::string wall = R"(
[[entity]]
name = "wall"
transform = { position = [0, 0, -0.5], scale = [12, 12, 1] }
model = { color = [0.5, 0, 0] }
material = { roughness = 1 }
)";

/// A dielectric mirrors the other 4%.
inline constexpr float wall_albedo = 0.5F * 0.96F;

inline std::string entity(const std::string& name, const std::string& place,
                          const std::string& components) {
    return "[[entity]]\nname = '" + name + "'\ntransform = { " + place + " }\n" + components + '\n';
}

/// A light at the middle of the pixel that `Shot::at` reads for the same x and y.
inline std::string lamp(const std::string& name, float x, float y, float z,
                        const std::string& light) {
    return entity(name,
                  "position = [" + std::to_string(x + 0.0625F) + ", " +
                      std::to_string(y - 0.0625F) + ", " + std::to_string(z) + "]",
                  "light = { " + light + " }");
}

} // namespace orrery::test
