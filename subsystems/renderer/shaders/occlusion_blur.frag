// Takes the mean of a 4x4 tile of estimates, leaving out those on other surfaces.
#include "frame.glsl"

out float visibility;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    ivec2 last = textureSize(occlusion_map, 0) - 1;
    float own_distance = texelFetch(occlusion_map, pixel, 0).y;
    float scale = is_orthographic() ? 1.5 : own_distance;

    vec2 sum = vec2(0.0);
    for (int y = -2; y < 2; ++y) {
        for (int x = -2; x < 2; ++x) {
            vec2 tap = texelFetch(occlusion_map, clamp(pixel + ivec2(x, y), ivec2(0), last), 0).xy;
            float weight = 1.0 - smoothstep(0.01, 0.03, abs(tap.y - own_distance) / scale);
            sum += vec2(tap.x, 1.0) * weight;
        }
    }
    visibility = clamp(sum.x / sum.y, 0.15, 1.0);
}
