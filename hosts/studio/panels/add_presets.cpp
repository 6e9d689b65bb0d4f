#include "add_presets.hpp"

#include "scene/toml.hpp"

#include <array>
#include <cmath>

namespace orrery::studio {
namespace {

constexpr std::array all_presets{
    Preset{"Dynamic body", "Box", R"(
name = "box"
transform = { position = [0, 0.5, 0] }
body = {}
collider = { shape = "box" }
model = { color = [0.85, 0.42, 0.1] })"},
    Preset{"Dynamic body", "Sphere", R"(
name = "sphere"
transform = { position = [0, 0.5, 0] }
body = {}
collider = { restitution = 0.4 }
model = { color = [0.8, 0.12, 0.1] })"},
    Preset{"Dynamic body", "Capsule", R"(
name = "capsule"
transform = { position = [0, 1, 0] }
body = {}
collider = { shape = "capsule" }
model = { color = [0.1, 0.4, 0.8] })"},

    Preset{"Static shape", "Box", R"(
name = "block"
transform = { position = [0, 0.5, 0] }
collider = { shape = "box" }
model = { color = [0.55, 0.55, 0.58] })"},
    Preset{"Static shape", "Sphere", R"(
name = "boulder"
transform = { position = [0, 0.5, 0] }
collider = {}
model = { color = [0.55, 0.55, 0.58] })"},
    Preset{"Static shape", "Capsule", R"(
name = "pillar"
transform = { position = [0, 1, 0] }
collider = { shape = "capsule" }
model = { color = [0.55, 0.55, 0.58] })"},

    Preset{"Light", "Point light", R"(
name = "lamp"
transform = { position = [0, 2, 0] }
light = { color = [1, 0.8, 0.55], intensity = 6, kind = "point", range = 9 })"},
    Preset{"Light", "Spot light", R"(
name = "spot"
transform = { position = [0, 4, 0], euler_degrees = [-90, 0, 0] }
light = { color = [1, 0.95, 0.85], intensity = 16, kind = "spot", range = 14 })"},
    Preset{"Light", "Sun", R"(
name = "sun"
transform = { position = [0, 3, 0], euler_degrees = [-50, 35, 0] }
light = { color = [1, 0.94, 0.84], intensity = 1.2 })"},

    Preset{"Emitter", "Fire", R"(
name = "fire"
transform = { position = [0, 0.15, 0] }
[emitter]
rate = 90
lifetime = 0.9
speed = 1.2
variation = 0.5
cone = 0.25
half_extents = [0.2, 0, 0.2]
gravity = [0, 1.5, 0]
start_size = 0.6
end_size = 0.1
start_color = [1, 0.4, 0.06]
end_color = [0.8, 0.04, 0, 0]
additive = true)"},
    Preset{"Emitter", "Smoke", R"(
name = "smoke"
transform = { position = [0, 0.2, 0] }
[emitter]
rate = 16
lifetime = 3.5
variation = 0.4
cone = 0.25
gravity = [0.15, 0.1, 0]
start_size = 0.4
end_size = 2
start_color = [0.08, 0.08, 0.08, 0.7]
end_color = [0.3, 0.3, 0.3, 0])"},
    Preset{"Emitter", "Sparks", R"(
name = "sparks"
transform = { position = [0, 0.1, 0] }
[emitter]
rate = 160
lifetime = 1.1
speed = 6
variation = 0.6
cone = 0.6
gravity = [0, -9.81, 0]
end_size = 0.03
start_color = [4, 2.2, 0.5]
end_color = [1, 0.15, 0, 0]
additive = true)"},
    Preset{"Emitter", "Fountain", R"(
name = "fountain"
transform = { position = [0, 0.1, 0] }
[emitter]
rate = 400
lifetime = 1.4
speed = 7
variation = 0.2
cone = 0.16
gravity = [0, -9.81, 0]
end_size = 0.25
start_color = [0.5, 0.75, 1, 0.9]
end_color = [0.8, 0.9, 1, 0.1])"},

    Preset{"Sound", "Hum", R"(
name = "hum"
transform = { position = [0, 1, 0] }
sound = { file = "recipe:synth?wave=saw&frequency=55&low_pass=300&wave=sine&frequency=110&volume=0.3", loop = true })"},
    Preset{"Sound", "Wind", R"(
name = "wind"
transform = { position = [0, 1, 0] }
sound = { file = "recipe:synth?wave=noise&low_pass=400&seconds=6&attack=3&release=3&wave=noise&seed=2&low_pass=120&seconds=6", radius = 10, loop = true })"},
    Preset{"Sound", "Chime", R"(
name = "chime"
transform = { position = [0, 1, 0] }
sound = { file = "recipe:synth?wave=sine&frequency=880&decay=2&volume=0.3&wave=sine&frequency=1320&decay=1.2&volume=0.15", loop = true })"},

    Preset{"Terrain", "Hills", R"(
name = "hills"
collider = { shape = "heightfield", half_extents = [32, 1, 32], file = "recipe:noise_heights?seed=1&cells=96&wavelength=32&amplitude=7" }
model = { color = [0.14, 0.27, 0.08] })"},
    Preset{"Terrain", "Rooms", R"(
name = "rooms"
transform = { position = [-24, 0.01, -24] }
tile_level = { map = "recipe:rooms?columns=24&rows=24&rooms=8" })",
           "tile_level"},
    Preset{"Terrain", "Cave", R"(
name = "cave"
transform = { position = [-24, 0.01, -24] }
tile_level = { map = "recipe:random_walk?columns=24&rows=24" })",
           "tile_level"},

    Preset{"", "Camera", R"(
name = "camera"
transform = { position = [0, 4, 10], euler_degrees = [-20, 0, 0] }
camera = {})"},
    Preset{"", "Empty", R"(name = "empty")"},
};

} // namespace

std::span<const Preset> presets() {
    return all_presets;
}

Value entity_of(const Preset& preset) {
    return parse_toml(preset.components, preset.label);
}

Value placed_at(Value entity, DVec3 ground) {
    const Value* given = entity.find("transform");
    Value transform = given != nullptr ? *given : Value::Table{};
    const Value* position = transform.find("position");
    const auto* offsets = position != nullptr ? position->as<Value::List>() : nullptr;
    Value::List place;
    for (double length : {ground.x, ground.y, ground.z}) {
        if (offsets != nullptr && place.size() < offsets->size()) {
            length += (*offsets)[place.size()].number().value_or(0);
        }
        place.emplace_back(std::round(length * 1000) / 1000 + 0.0);
    }
    transform.set("position", std::move(place));
    entity.set("transform", std::move(transform));
    return entity;
}

} // namespace orrery::studio
