// Draws one face of one level of a cube map of the sky: as it is (COPY), as a Lambert surface
// gathers it (DIFFUSE), or as a rough one mirrors it. Each sample reads a level of the copy that is
// as coarse as the gap to its neighbours, after Krivanek and Colbert, "Real-time Shading with
// Filtered Importance Sampling", so that a small bright sun leaves no specks.
const float pi = 3.14159265;
#include "panorama.glsl"

layout(binding = 19) uniform samplerCube copy;

layout(location = 0) uniform int face;
layout(location = 1) uniform float side;
layout(location = 2) uniform float roughness;

out vec4 light;

vec3 direction_of(vec2 pixel) {
    vec2 p = pixel / side * 2.0 - 1.0;
    vec3 faces[6] = vec3[](vec3(1.0, -p.y, -p.x), vec3(-1.0, -p.y, p.x), vec3(p.x, 1.0, p.y),
                           vec3(p.x, -1.0, -p.y), vec3(p.x, -p.y, 1.0), vec3(-p.x, -p.y, -1.0));
    return normalize(faces[face]);
}

#ifdef COPY
void main() {
    float level = max(log2(float(textureSize(panorama, 0).x) / (8.0 * side)), 0.0);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; ++i) {
        sum += panorama_color(direction_of(gl_FragCoord.xy + vec2(i & 1, i >> 1) * 0.5 - 0.25), level);
    }
    light = vec4(sum / 4.0, 1.0);
}
#else
// Gives the cosine between the normal and a sample, and the density of samples there.
vec2 draw_sample(float share) {
#ifdef DIFFUSE
    float cosine = sqrt(1.0 - share);
    return vec2(cosine, cosine / pi);
#else
    float a2 = pow(max(roughness, 0.01), 4.0);
    float n_h2 = (1.0 - share) / (1.0 + (a2 - 1.0) * share);
    float lobe = a2 / (1.0 + (a2 - 1.0) * share);
    return vec2(2.0 * n_h2 - 1.0, a2 / (4.0 * pi * lobe * lobe));
#endif
}

void main() {
    vec3 normal = direction_of(gl_FragCoord.xy);
    vec3 right = normalize(cross(abs(normal.y) < 0.999 ? vec3(0, 1, 0) : vec3(1, 0, 0), normal));
    vec3 up = cross(normal, right);
    float texel_angle = 4.0 * pi / (6.0 * pow(float(textureSize(copy, 0).x), 2.0));
    int count = roughness == 0.0 ? 1 : roughness < 0.3 ? 48 : roughness < 0.7 ? 128 : 384;

    vec4 sum = vec4(0.0);
    for (int i = 0; i < count; ++i) {
        vec2 drawn = draw_sample((float(i) + 0.5) / float(count));
        float angle = 2.0 * pi * fract(float(i) * 0.618034);
        vec3 sideways = right * cos(angle) + up * sin(angle);
        vec3 direction = normal * drawn.x + sideways * sqrt(max(1.0 - drawn.x * drawn.x, 0.0));
        float level = 0.5 * log2(1.0 / (float(count) * drawn.y * texel_angle)) + 0.5;
#ifdef DIFFUSE
        float weight = 1.0;
#else
        float weight = max(drawn.x, 0.0);
#endif
        sum += vec4(textureLod(copy, direction, max(level, 0.0)).rgb, 1.0) * weight;
    }
    light = sum / sum.w;
}
#endif
