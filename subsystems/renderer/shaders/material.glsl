// Reads the material at a fragment of mesh.vert. Each map is read only if its name is defined.

layout(std140, binding = 2) uniform Material {
    vec4 base_color;
    vec3 emissive;
    float alpha_cutoff;
    float metallic;
    float roughness;
    float normal_scale;
    float occlusion_strength;
    mat2x4 uv_rows[5]; // For each map, the rows of its transform, with its set of coordinates in w.
} material;

layout(binding = 0) uniform sampler2D base_color_map;
layout(binding = 1) uniform sampler2D metallic_roughness_map;
layout(binding = 2) uniform sampler2D emissive_map;
layout(binding = 3) uniform sampler2D normal_map;
layout(binding = 4) uniform sampler2D ambient_map;

in vec4 tint;
flat in float entity_alpha;
in vec4 uvs;

vec2 uv_of(int map) {
    mat2x4 rows = material.uv_rows[map];
    return vec4(rows[0].w == 0.0 ? uvs.xy : uvs.zw, 1.0, 0.0) * rows;
}

vec4 read_base_color() {
    vec4 color = material.base_color * tint;
#ifdef BASE_COLOR_MAP
    color *= texture(base_color_map, uv_of(0));
#endif
    return color;
}

// Discards the fragment where a mask has a hole. `alpha` is that of the base colour. Derivatives
// are undefined afterwards, so it comes after all that may take one.
void cut_holes(float alpha) {
#ifdef MASKED
    // The entity's own alpha fades what the mask leaves, and cuts nothing.
    if (alpha < material.alpha_cutoff * entity_alpha) {
        discard;
    }
#endif
}
