// Looks up the sun's shadow maps.

layout(std140, binding = 1) uniform Shadows {
    mat4 to_clip[4];
    vec4 ends;        // How far ahead of the eye each cascade reaches.
    vec4 texel_sizes; // In metres.
    uint count;
} shadows;

// The share of the sun that reaches a point.
float sunlight_at(vec3 position, vec3 normal) {
    float ahead = -dot(position, frame.view_axes[2].xyz);
    uint cascade = uint(dot(step(shadows.ends, vec4(ahead)), step(1e-30, shadows.ends)));
    if (cascade >= shadows.count) {
        return 1.0;
    }

    // Lifting the point off its surface by the filter's reach keeps it from shading itself.
    float facing = dot(normal, frame.sun_direction);
    float lift = shadows.texel_sizes[cascade] * (0.5 + 2.0 * sqrt(max(1.0 - facing * facing, 0.0)));
    vec3 clip = (shadows.to_clip[cascade] * vec4(position + normal * lift, 1.0)).xyz;
    vec2 centre = clip.xy * 0.5 + 0.5;
    vec2 spacing = 1.3 / vec2(textureSize(shadow_maps, 0).xy);

    float sum = 0.0;
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            sum += texture(shadow_maps, vec4(centre + vec2(x, y) * spacing, cascade, clip.z));
        }
    }

    float reach = shadows.ends[shadows.count - 1u];
    return mix(sum / 9.0, 1.0, shadows.count == 4u ? smoothstep(0.8 * reach, reach, ahead) : 0.0);
}
