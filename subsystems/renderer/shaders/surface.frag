// Lights a surface. surface_variant.hpp lists the names that may be defined.
#include "frame.glsl"
#include "surface.glsl"
#include "reflection.glsl"
#include "shadows.glsl"
#include "sky.glsl"
#ifdef LAMPS
#include "lamps.glsl"
#endif

layout(location = 0) out vec4 light;
#ifdef BLENDED
// The alpha of `light` has a meaning of its own, so the opacity is a second source.
layout(location = 0, index = 1) out vec4 coverage;
#endif

// `normal` is the geometry's, with no map.
vec4 light_surface(Surface surface, vec3 normal) {
    Reflector r = reflector_of(surface, direction_to_eye(position));
    vec3 mirrored = mirrored_share(r);
    vec3 ambient = r.diffuse * max(1.0 - mirrored, 0.0) * ambient_light(r.normal) +
                   mirrored * reflected_light(reflect(-r.to_eye, r.normal), r.roughness);
    ambient *= sky.brightness * sky.ambient * surface.occlusion;

    vec3 total = ambient + surface.emissive;
#ifdef SUN
    if (dot(r.normal, frame.sun_direction) > 0.0) {
        total += reflected_share(r, frame.sun_direction) * frame.sun_color *
                 sunlight_at(position, normal);
    }
#endif
#ifdef LAMPS
    total += lamp_light(r, position, normal);
#endif
    return vec4(min(total * frame.exposure, 1000.0),
                dot(ambient, vec3(1.0)) / max(dot(total, vec3(1.0)), 1e-6));
}

void main() {
    vec3 normal = front_normal();
    Surface surface = read_surface(normal);
#ifdef UNLIT
    light = vec4(min(surface.color + surface.emissive, 1.0), -1.0);
#else
    light = light_surface(surface, gl_FrontFacing ? normal : -normal);
#endif
#ifdef BLENDED
    // The occlusion is that of the opaque surfaces, so none of this light is marked as ambient.
    light = vec4(light.rgb, min(light.a, 0.0)) * surface.opacity;
    coverage = vec4(surface.opacity);
#endif
}
