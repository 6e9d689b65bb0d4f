#include "frame.glsl"

const float hidden_opacity = 0.2;

flat in vec4 color;
flat in float half_width;
in float across;
in float nearness;

out vec4 pixel;

float depth_at(ivec2 at) {
    return texelFetch(depth_samples, clamp(at, ivec2(0), ivec2(frame.size) - 1), 0).r;
}

// A line that lies on a surface must not fight with it. So it is held against the farthest of the
// surfaces within its own width, and may be a little behind even that.
bool is_hidden() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    int reach = int(half_width + 1.5);
    float depth = min(min(depth_at(at + ivec2(reach, 0)), depth_at(at - ivec2(reach, 0))),
                      min(depth_at(at + ivec2(0, reach)), depth_at(at - ivec2(0, reach))));
    return depth + frame.depth_terms.x > frame.depth_terms.y * nearness * 1.002;
}

void main() {
    float coverage = clamp(half_width + 0.5 - abs(across), 0.0, 1.0);
    pixel = vec4(color.rgb, color.a * coverage * (is_hidden() ? hidden_opacity : 1.0));
}
