// Looks up shadow maps.

// How many texels to lift a point off its surface, so that the filter does not reach that surface.
float shadow_lift(float facing) {
    return 0.5 + 2.0 * sqrt(max(1.0 - facing * facing, 0.0));
}

float filter_shadow(sampler2DArrayShadow maps, vec3 clip, float layer) {
    vec2 centre = clip.xy * 0.5 + 0.5;
    vec2 spacing = 1.3 / vec2(textureSize(maps, 0).xy);

    float sum = 0.0;
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            sum += texture(maps, vec4(centre + vec2(x, y) * spacing, layer, clip.z));
        }
    }
    return sum / 9.0;
}

#ifdef SUN_SHADOWS
layout(std140, binding = 1) uniform Shadows {
    mat4 to_clip[4];
    vec4 ends;        // How far ahead of the eye each cascade reaches.
    vec4 texel_sizes; // In metres.
    uint count;
} shadows;

layout(binding = 8) uniform sampler2DArrayShadow shadow_maps;

// The share of the sun that reaches a point.
float sunlight_at(vec3 point, vec3 normal) {
    float ahead = distance_ahead(point);
    uint cascade = uint(dot(step(shadows.ends, vec4(ahead)), step(1e-30, shadows.ends)));
    if (cascade >= shadows.count) {
        return 1.0;
    }

    float lift = shadows.texel_sizes[cascade] * shadow_lift(dot(normal, frame.sun_direction));
    vec3 clip = (shadows.to_clip[cascade] * vec4(point + normal * lift, 1.0)).xyz;
    float reach = shadows.ends[shadows.count - 1u];
    return mix(filter_shadow(shadow_maps, clip, float(cascade)), 1.0,
               shadows.count == 4u ? smoothstep(0.8 * reach, reach, ahead) : 0.0);
}
#else
float sunlight_at(vec3 point, vec3 normal) {
    return 1.0;
}
#endif
