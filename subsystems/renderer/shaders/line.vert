// Widens a line into a strip of four corners, in the picture's plane.
#include "frame.glsl"
#include "srgb.glsl"

// Along the view's axes, and inside the view.
layout(location = 0) in vec3 line_from;
layout(location = 1) in vec3 line_to;
layout(location = 2) in vec4 line_color;

flat out vec4 color;
flat out float half_width;
out float across;   // In pixels, from the middle of the line.
out float nearness; // A measure of distance that changes evenly across the picture.

// From the middle of the picture.
vec2 pixel_of(vec3 point) {
    return point.xy / half_view_at(-point.z) * frame.size / 2.0;
}

void main() {
    vec2 span = pixel_of(line_to) - pixel_of(line_from);
    vec2 along = dot(span, span) > 1e-8 ? normalize(span) : vec2(1.0, 0.0);
    float end = gl_VertexID < 2 ? -1.0 : 1.0;
    float side = (gl_VertexID & 1) == 0 ? -1.0 : 1.0;
    vec3 point = end < 0.0 ? line_from : line_to;

    color = vec4(encode_srgb(clamp(line_color.rgb, 0.0, 1.0)), clamp(line_color.a, 0.0, 1.0));
    half_width = max(frame.size.y / 1200.0, 0.6);
    across = side * (half_width + 0.5);
    nearness = is_orthographic() ? point.z : 1.0 / -point.z;

    vec2 pixel = pixel_of(point) + along * end * half_width + vec2(-along.y, along.x) * across;
    gl_Position = vec4(pixel * 2.0 / frame.size, 0.5, 1.0);
}
