// Gathers all that lighting needs to know of a fragment: from its material, from its entity's
// `material` component (FINISHED), and from the entity's own function (USER_SHADER).
#include "material.glsl"

in vec3 position;
in vec3 smooth_normal;

struct Surface {
    vec3 color;
    float opacity;
    vec3 emissive;
    float metallic;
    float roughness;
    vec3 normal;
    float occlusion;
};

#ifdef FINISHED
layout(binding = 17) uniform samplerBuffer finishes;
flat in uint finish;

// As `Finish` in lighting.hpp.
vec4 finish_row(int row) {
    return texelFetch(finishes, int(finish) * 4 + row);
}
#endif

#ifdef USER_SHADER
in vec3 local_position;

struct Fragment {
    vec3 position;
    vec3 local_position;
    vec3 to_eye;
    vec2 uv;
    float time;
    vec4 parameters;
    vec4 color;
};

void shade(inout Surface surface, Fragment fragment);
#endif

// Of the front side, whichever side is seen.
vec3 front_normal() {
    vec3 face = normalize(cross(normalize(dFdx(position)), normalize(dFdy(position))));
    if (dot(smooth_normal, smooth_normal) < 1e-6) {
        return gl_FrontFacing ? face : -face;
    }
    return normalize(smooth_normal);
}

#ifdef NORMAL_MAP
in vec4 tangent; // Zero if the mesh has none.

// Where the map's u grows, and the sign of the bitangent, which points up the image.
vec4 derived_tangent(vec3 normal, vec2 uv) {
    vec2 uv_x = dFdx(uv);
    vec2 uv_y = dFdy(uv);
    float area = uv_x.x * uv_y.y - uv_y.x * uv_x.y;
    vec3 along_u = (dFdx(position) * uv_y.y - dFdy(position) * uv_x.y) / area;
    vec3 along_v = (dFdy(position) * uv_x.x - dFdx(position) * uv_y.x) / area;
    return area == 0.0 ? vec4(0.0) : vec4(along_u, -dot(cross(normal, along_u), along_v));
}

vec3 tilt_normal(vec3 normal) {
    vec2 uv = uv_of(3);
    vec3 tilt = texture(normal_map, uv).xyz * 2.0 - 1.0;
    vec4 derived = derived_tangent(normal, uv);
    vec4 given = tangent.w != 0.0 ? tangent : derived;

    vec3 right = given.xyz - normal * dot(normal, given.xyz);
    if (!(dot(right, right) > 1e-30)) {
        return normal;
    }
    right = normalize(right);
    vec3 up = cross(normal, right) * (given.w < 0.0 ? -1.0 : 1.0);
    return normalize((right * tilt.x + up * tilt.y) * material.normal_scale +
                     normal * max(tilt.z, 1e-3));
}
#endif

Surface read_material(vec4 color, vec3 normal) {
    Surface surface = Surface(color.rgb, 1.0, material.emissive, material.metallic,
                              material.roughness, normal, 1.0);
#ifdef EMISSIVE_MAP
    surface.emissive *= texture(emissive_map, uv_of(2)).rgb;
#endif
#ifdef FINISHED
    vec2 own = finish_row(1).xy;
    surface.emissive += finish_row(0).rgb;
    surface.metallic = own.x < 0.0 ? surface.metallic : own.x;
    surface.roughness = own.y < 0.0 ? surface.roughness : own.y;
#endif
#ifdef METALLIC_ROUGHNESS_MAP
    vec3 factors = texture(metallic_roughness_map, uv_of(1)).rgb;
    surface.metallic *= factors.b;
    surface.roughness *= factors.g;
#endif
#ifdef NORMAL_MAP
    surface.normal = tilt_normal(normal);
#endif
#ifdef OCCLUSION_MAP
    surface.occlusion = mix(1.0, texture(ambient_map, uv_of(4)).r, material.occlusion_strength);
#endif
    surface.normal *= gl_FrontFacing ? 1.0 : -1.0;
#ifdef SEE_THROUGH
    surface.opacity = color.a;
#elif defined(BLENDED)
    surface.opacity = entity_alpha;
#endif
    return surface;
}

// `normal` is what `front_normal` gives.
Surface read_surface(vec3 normal) {
    vec4 color = read_base_color();
    Surface surface = read_material(color, normal);
#ifdef USER_SHADER
    shade(surface, Fragment(position + frame.eye, local_position, direction_to_eye(position),
                            uvs.xy, frame.time, finish_row(2), finish_row(3)));
    surface.normal = normalize(surface.normal);
#endif
    cut_holes(color.a);
#ifdef BROKEN
    surface = Surface(vec3(1.0, 0.0, 1.0), 1.0, vec3(0.0), 0.0, 1.0, normal, 1.0);
#endif
    return Surface(max(surface.color, 0.0), clamp(surface.opacity, 0.0, 1.0),
                   max(surface.emissive, 0.0), clamp(surface.metallic, 0.0, 1.0),
                   clamp(surface.roughness, 0.06, 1.0), surface.normal,
                   clamp(surface.occlusion, 0.0, 1.0));
}
