#include "frame.glsl"
#include "srgb.glsl"

const int sample_count = 4;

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

// Samples are compressed before their mean is taken, or one bright sample would undo the smoothing
// of an edge.
void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    vec2 uv = (gl_FragCoord.xy + 1.5) / vec2(2 * textureSize(occlusion_map, 0));
    float hidden = 1.0 - texture(occlusion_map, uv).r;

    vec3 sum = vec3(0.0);
    for (int i = 0; i < sample_count; ++i) {
        vec4 light = texelFetch(light_samples, at, i);
        sum += compress(light.rgb * (1.0 - hidden * light.a));
    }
    pixel = vec4(encode_srgb(sum / float(sample_count)) + dither(at), 1.0);
}
