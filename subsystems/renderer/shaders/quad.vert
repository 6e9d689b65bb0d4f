// Makes the four corners of a sprite, a particle or a part of the HUD.
#include "frame.glsl"
#include "srgb.glsl"

layout(location = 0) uniform mat4 to_clip;

layout(location = 0) in vec4 corner_and_fill;
layout(location = 1) in vec4 across_and_softness;
layout(location = 2) in vec4 down_and_radius;
layout(location = 3) in vec4 quad_cell;
layout(location = 4) in vec4 quad_color;
layout(location = 5) in vec4 tiles_and_flags; // Then whether it is additive, and snapped.

out vec2 place; // From 0 to 1 over the quad.
flat out vec4 cell;
flat out vec4 color; // sRGB, multiplied by its opacity.
flat out vec2 tiles;
flat out int fill;
flat out float softness;
flat out float corner_radius;

// A corner in the middle of a pixel is common, so the rounding turns a little way from there.
vec2 snap(vec2 point) {
    return floor((point + 1.0) * frame.size / 2.0 + 0.53) * 2.0 / frame.size - 1.0;
}

void main() {
    place = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    cell = quad_cell;
    tiles = tiles_and_flags.xy;
    fill = int(corner_and_fill.w);
    softness = across_and_softness.w;
    corner_radius = down_and_radius.w;

    float opacity = clamp(quad_color.a, 0.0, 1.0);
    color = vec4(encode_srgb(max(quad_color.rgb, 0.0)), 1.0 - tiles_and_flags.z) * opacity;

    vec3 point = corner_and_fill.xyz + place.x * across_and_softness.xyz +
                 place.y * down_and_radius.xyz;
    gl_Position = to_clip * vec4(point, 1.0);
    if (tiles_and_flags.w > 0.0 && gl_Position.w > 1e-4) {
        gl_Position.xy = snap(gl_Position.xy / gl_Position.w) * gl_Position.w;
    }
}
