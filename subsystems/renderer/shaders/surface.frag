// Lights a metallic-roughness surface with the sun and the sky, as the glTF specification's
// appendix describes it: Lambert, plus GGX with Smith's visibility and Schlick's Fresnel.
#include "frame.glsl"
#include "material.glsl"
#include "shadows.glsl"
#include "sky.glsl"

layout(location = 1) uniform bool lit;

in vec3 position;
in vec3 smooth_normal;

out vec4 light;

vec3 surface_normal() {
    vec3 face = normalize(cross(normalize(dFdx(position)), normalize(dFdy(position))));
    if (dot(smooth_normal, smooth_normal) < 1e-6) {
        return face;
    }
    return normalize(gl_FrontFacing ? smooth_normal : -smooth_normal);
}

// The sun's highlight, in the units in which a white Lambert surface gives one.
vec3 highlight(vec3 reflectance, float roughness, vec3 normal, vec3 to_eye, float n_l, float n_v) {
    vec3 halfway = normalize(frame.sun_direction + to_eye);
    float n_h = max(dot(normal, halfway), 0.0);
    float a2 = pow(roughness, 4.0);
    float lobe = n_h * n_h * (a2 - 1.0) + 1.0;
    float visibility = 0.5 / (n_l * sqrt(n_v * n_v * (1.0 - a2) + a2) +
                              n_v * sqrt(n_l * n_l * (1.0 - a2) + a2));
    float grazing = pow(clamp(1.0 - dot(to_eye, halfway), 0.0, 1.0), 5.0);
    return mix(reflectance, vec3(1.0), grazing) * visibility * a2 / max(lobe * lobe, 1e-12);
}

// The share of its surroundings that a surface mirrors. A rough one gains less at a grazing angle.
vec3 mirrored_share(vec3 reflectance, float roughness, float n_v) {
    float gloss = (1.0 - roughness) * (1.0 - roughness);
    return mix(reflectance, max(vec3(gloss), reflectance), pow(1.0 - n_v, 5.0));
}

void main() {
    vec3 normal = surface_normal();
    Surface surface = read_surface();
    if (!lit) {
        light = vec4(surface.color + surface.emissive, 0.0);
        return;
    }

    vec3 to_eye = normalize(-position);
    float n_v = clamp(dot(normal, to_eye), 1e-3, 1.0);
    float n_l = dot(normal, frame.sun_direction);
    vec3 diffuse = surface.color * (1.0 - surface.metallic);
    vec3 reflectance = mix(vec3(0.04), surface.color, surface.metallic);

    vec3 mirrored = mirrored_share(reflectance, surface.roughness, n_v);
    vec3 ambient = diffuse * max(1.0 - mirrored, 0.0) * ambient_light(normal) +
                   mirrored * reflected_light(reflect(-to_eye, normal), surface.roughness);

    vec3 total = ambient + surface.emissive;
    if (n_l > 0.0) {
        vec3 shine = highlight(reflectance, surface.roughness, normal, to_eye, n_l, n_v);
        total += (diffuse * 0.96 + shine) * frame.sun_color * n_l * sunlight_at(position, normal);
    }
    light = vec4(min(total, 1000.0), dot(ambient, vec3(1.0)) / max(dot(total, vec3(1.0)), 1e-6));
}
