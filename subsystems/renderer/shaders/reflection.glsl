// How a metallic-roughness surface reflects, as the glTF specification's appendix describes it:
// Lambert, plus GGX with Smith's visibility and Schlick's Fresnel.

struct Reflector {
    vec3 diffuse;
    vec3 reflectance; // Head on.
    float roughness;
    vec3 normal;
    vec3 to_eye;
    float n_v;
};

Reflector reflector_of(Surface surface, vec3 to_eye) {
    return Reflector(surface.color * (1.0 - surface.metallic),
                     mix(vec3(0.04), surface.color, surface.metallic), surface.roughness,
                     surface.normal, to_eye, clamp(dot(surface.normal, to_eye), 1e-3, 1.0));
}

float fifth_power(float x) {
    return (x * x) * (x * x) * x;
}

// The share of a light that goes to the eye, where a white Lambert surface that faces it gives one.
vec3 reflected_share(Reflector r, vec3 to_light) {
    float n_l = max(dot(r.normal, to_light), 0.0);
    vec3 sum = to_light + r.to_eye;
    vec3 halfway = sum * inversesqrt(max(dot(sum, sum), 1e-12));
    float n_h = max(dot(r.normal, halfway), 0.0);

    float a2 = (r.roughness * r.roughness) * (r.roughness * r.roughness);
    float lobe = n_h * n_h * (a2 - 1.0) + 1.0;
    float visibility = 0.5 / (n_l * sqrt(r.n_v * r.n_v * (1.0 - a2) + a2) +
                              r.n_v * sqrt(n_l * n_l * (1.0 - a2) + a2));
    float grazing = fifth_power(clamp(1.0 - dot(r.to_eye, halfway), 0.0, 1.0));
    vec3 shine = mix(r.reflectance, vec3(1.0), grazing) * (visibility * a2 / max(lobe * lobe, 1e-12));
    return (r.diffuse * 0.96 + shine) * n_l;
}

// The share of its surroundings that a surface mirrors. A rough one gains less at a grazing angle.
vec3 mirrored_share(Reflector r) {
    float gloss = (1.0 - r.roughness) * (1.0 - r.roughness);
    return mix(r.reflectance, max(vec3(gloss), r.reflectance), fifth_power(1.0 - r.n_v));
}
