// The backdrop, and the source of ambient light: a picture if SKY_IMAGE is defined, and else three
// colours.

layout(std140, binding = 6) uniform Sky {
    vec3 zenith;
    float brightness;
    vec3 horizon;
    float ambient;
    vec3 ground;
    vec3 from_above; // The mean light that falls on a surface that faces up,
    vec3 from_below; // and on one that faces down.
    vec2 turn;       // The cosine and sine of the picture's rotation.
} sky;

#ifdef SKY_IMAGE
#include "panorama.glsl"

layout(binding = 19) uniform samplerCube sky_glossy; // Each level is for a rougher surface.
layout(binding = 20) uniform samplerCube sky_diffuse;

vec3 unturned(vec3 d) {
    return vec3(sky.turn.x * d.x - sky.turn.y * d.z, d.y, sky.turn.y * d.x + sky.turn.x * d.z);
}

vec3 sky_color(vec3 direction) {
    return panorama_color(unturned(direction), 0.0);
}

vec3 ambient_light(vec3 normal) {
    return textureLod(sky_diffuse, unturned(normal), 0.0).rgb;
}

vec3 reflected_light(vec3 direction, float roughness) {
    return textureLod(sky_glossy, unturned(direction), roughness * 5.0).rgb;
}
#else
vec3 sky_color(vec3 direction) {
    float height = direction.y;
    return mix(height > 0.0 ? sky.zenith : sky.ground, sky.horizon,
               exp(height * (height > 0.0 ? -4.0 : 5.5)));
}

vec3 ambient_light(vec3 normal) {
    return mix(sky.from_below, sky.from_above, normal.y * 0.5 + 0.5);
}

// What a surface mirrors. The rougher it is, the more that blurs into the mean. Like the mean it is
// paler than the backdrop, or gold would turn green under a blue sky.
vec3 reflected_light(vec3 direction, float roughness) {
    float blur = 1.5 * roughness * roughness;
    float above = smoothstep(-blur, blur, direction.y);
    float haze = exp(mix(-5.5, -4.0, above) * length(vec2(direction.y, 0.5 * blur)));
    vec3 color = mix(mix(sky.ground, sky.zenith, above), sky.horizon, haze);
    color = mix(vec3(dot(color, vec3(0.2126, 0.7152, 0.0722))), color, 0.35);
    return mix(color, ambient_light(direction), smoothstep(0.0, 0.8, roughness));
}
#endif
