// Reads the material at a fragment of mesh.vert. Without MAPPED it is only its factors.

layout(std140, binding = 2) uniform Material {
    vec4 base_color;
    vec3 emissive;
    float alpha_cutoff;
    uvec3 uv_sets;
    float metallic;
    float roughness;
} material;

in vec4 tint;

struct Surface {
    vec3 color;
    vec3 emissive;
    float metallic;
    float roughness;
};

#ifdef MAPPED
layout(binding = 0) uniform sampler2D base_color_map;
layout(binding = 1) uniform sampler2D metallic_roughness_map;
layout(binding = 2) uniform sampler2D emissive_map;

in vec4 uvs;

vec2 uv_of(uint set) {
    return set == 0u ? uvs.xy : uvs.zw;
}
#endif

// Discards the fragment where the material has a hole.
Surface read_surface() {
    vec4 color = material.base_color * tint;
    vec3 emissive = material.emissive;
    vec2 finish = vec2(material.metallic, material.roughness);
#ifdef MAPPED
    color *= texture(base_color_map, uv_of(material.uv_sets.x));
    finish *= texture(metallic_roughness_map, uv_of(material.uv_sets.y)).bg;
    emissive *= texture(emissive_map, uv_of(material.uv_sets.z)).rgb;
    if (color.a < material.alpha_cutoff) {
        discard;
    }
#endif
    return Surface(max(color.rgb, 0.0), max(emissive, 0.0), clamp(finish.x, 0.0, 1.0),
                   clamp(finish.y, 0.06, 1.0));
}
