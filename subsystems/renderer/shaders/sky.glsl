// A clear sky over a hazy plain: the backdrop, and the source of ambient light.

const vec3 zenith_color = vec3(0.17, 0.35, 0.78);
const vec3 horizon_color = vec3(0.56, 0.70, 0.90);
const vec3 plain_color = vec3(0.05, 0.068, 0.115);

// The mean light that falls on a surface that faces up, and on one that faces down.
const vec3 light_from_above = vec3(0.35, 0.42, 0.54);
const vec3 light_from_below = vec3(0.24, 0.22, 0.20);

vec3 sky_color(vec3 direction) {
    float height = direction.y;
    return height > 0.0 ? mix(zenith_color, horizon_color, exp(-4.0 * height))
                        : mix(plain_color, horizon_color, exp(5.5 * height));
}

vec3 ambient_light(vec3 normal) {
    return mix(light_from_below, light_from_above, normal.y * 0.5 + 0.5);
}

// What a surface mirrors. The rougher it is, the more that blurs into the mean.
vec3 reflected_light(vec3 direction, float roughness) {
    return mix(sky_color(direction), ambient_light(direction), smoothstep(0.0, 0.8, roughness));
}
