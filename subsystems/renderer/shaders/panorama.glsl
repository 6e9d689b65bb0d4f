// An equirectangular picture, with -Z in its middle and +Y along its first row.

layout(binding = 18) uniform sampler2D panorama;

vec3 panorama_color(vec3 direction, float level) {
    float longitude = direction.xz == vec2(0.0) ? 0.0 : atan(direction.x, -direction.z);
    vec2 uv = vec2(longitude / (2.0 * pi) + 0.5, acos(clamp(direction.y, -1.0, 1.0)) / pi);
    return textureLod(panorama, uv, level).rgb;
}
