#include "frame.glsl"
#include "sky.glsl"

out vec4 light;

void main() {
    vec3 direction = normalize(mat3(frame.view_axes) * view_ray(gl_FragCoord.xy));
    float nearness = max(dot(direction, frame.sun_direction), 0.0);
    float glow = 0.25 * pow(nearness, 48.0) + 12.0 * smoothstep(0.9997, 0.99985, nearness);
    light = vec4(sky_color(direction) + min(frame.sun_color * glow, 1000.0), 0.0);
}
