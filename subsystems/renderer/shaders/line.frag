#include "frame.glsl"

const float hidden_opacity = 0.2;

flat in vec4 color;
flat in float half_width;
in float across;
in float nearness;

out vec4 pixel;

// A line that lies on a surface must not fight with it. So it is held against the farthest of the
// surfaces within its own width, and may be a little behind even that.
bool is_hidden() {
    ivec2 at = ivec2(gl_FragCoord.xy - frame.offset);
    int reach = int(half_width + 1.5);
    float depth = min(min(depth_at(at + ivec2(reach, 0)), depth_at(at - ivec2(reach, 0))),
                      min(depth_at(at + ivec2(0, reach)), depth_at(at - ivec2(0, reach))));
    float ahead = is_orthographic() ? -nearness : 1.0 / nearness;
    float slack = 0.002 * (is_orthographic() ? 2.0 * frame.spans.y : ahead);
    return depth > 0.0 && distance_of(depth) < ahead - slack;
}

void main() {
    float coverage = clamp(half_width + 0.5 - abs(across), 0.0, 1.0);
    pixel = vec4(color.rgb, color.a * coverage * (is_hidden() ? hidden_opacity : 1.0));
}
