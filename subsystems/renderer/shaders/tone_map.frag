#include "frame.glsl"
#include "backdrop.glsl"
#include "srgb.glsl"

#ifdef MULTISAMPLED
const int sample_count = 4;
#define LIGHT light_samples
#else
const int sample_count = 1;
#define LIGHT light_pixels
#endif

out vec4 pixel;

// The Khronos PBR Neutral curve. It takes off the grey that every surface mirrors, so that colours
// come out as they were written. Above a knee it bends the brightest channel towards one, and lets
// what is far brighter fade to white.
vec3 compress(vec3 light) {
    float grey = min(min(light.r, light.g), min(light.b, 0.08));
    light -= grey - 6.25 * grey * grey;

    const float knee = 0.76;
    const float room = 1.0 - knee;
    float peak = max(max(light.r, light.g), max(light.b, knee));
    float bent = 1.0 - room * room / (peak - knee + room);
    return mix(vec3(bent), light * bent / peak, 1.0 / (1.0 + 0.15 * (peak - bent)));
}

// An ordered pattern of less than one level, which hides the bands in a smooth sky.
float dither(ivec2 at) {
    return (float(((at.x ^ at.y) & 1) * 2 + (at.y & 1)) - 1.5) / (4.0 * 255.0);
}

// A bright sample counts for less in the mean, or it would undo the smoothing of an edge. What is
// unlit keeps its colour, and has a mean of its own.
void main() {
    vec2 place = gl_FragCoord.xy - frame.offset;
    ivec2 at = ivec2(place);
    float hidden = 0.0;
#ifdef OCCLUDED
    vec2 uv = (place + 1.5) / vec2(2 * textureSize(occlusion_map, 0));
    hidden = 1.0 - texture(occlusion_map, uv).r;
#endif

    vec3 backdrop = backdrop_at(place);
    vec4 lit = vec4(0.0, 0.0, 0.0, 1e-20);
    vec4 unlit = vec4(0.0);
    for (int i = 0; i < sample_count; ++i) {
        vec4 light = texelFetch(LIGHT, at, i);
        light = light.a < -1.5 ? vec4(backdrop, 0.0) : light;
        float plain = max(-light.a, 0.0);
        unlit += vec4(min(light.rgb, 1.0), 1.0) * plain;

        vec3 seen = light.rgb * (1.0 - hidden * max(light.a, 0.0));
        lit += vec4(seen, 1.0) * ((1.0 - plain) / (1.0 + max(max(seen.r, seen.g), seen.b)));
    }
    vec3 color = compress(lit.rgb / lit.a) * (float(sample_count) - unlit.a) + unlit.rgb;
    pixel = vec4(encode_srgb(color / float(sample_count)) + dither(at), 1.0);
}
