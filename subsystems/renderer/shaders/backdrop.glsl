// What lies behind all surfaces.
#include "sky.glsl"

// Parallel rays would all meet one point of the sky, so an orthographic view borrows a lens.
vec3 direction_behind(vec2 pixel) {
    vec2 slopes = is_orthographic() ? frame.spans / frame.spans.y * 0.5 : frame.slopes;
    return normalize(mat3(frame.view_axes) * vec3((pixel / frame.size * 2.0 - 1.0) * slopes, -1.0));
}

vec3 backdrop_at(vec2 pixel) {
    vec3 direction = direction_behind(pixel);
    vec3 color = sky_color(direction);
#ifndef SKY_IMAGE
    float nearness = max(dot(direction, frame.sun_direction), 0.0);
    float halo = nearness * nearness * nearness;
    for (int i = 0; i < 4; ++i) {
        halo *= halo;
    }
    float glow = 0.25 * halo + 12.0 * smoothstep(0.9997, 0.99985, nearness);
    color += frame.sun_color * glow / max(sky.brightness, 1.0);
#endif
    return min(color * sky.brightness * frame.exposure, 1000.0);
}
