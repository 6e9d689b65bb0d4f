// Ambient occlusion after McGuire, Mara and Luebke, "Scalable Ambient Obscurance": points on a
// spiral around the pixel hide the sky by how far they rise over its tangent plane.
#include "frame.glsl"

const int tap_count = 10;

// In heights of the picture, so that it suits a scene of any scale.
const float reach = 0.06;

out vec2 visibility_and_distance;

// In the view's axes, and in heights of the picture at a distance of one.
vec3 point_at(ivec2 pixel) {
    pixel = clamp(pixel, ivec2(0), ivec2(frame.size) - 1);
    return view_point(vec2(pixel) + 0.5, distance_of(depth_at(pixel))) / (2.0 * half_view_at(1.0).y);
}

// Of the two neighbours along a line, the one nearer in depth is more likely on the same surface.
vec3 tangent_at(ivec2 pixel, vec3 centre, ivec2 along) {
    vec3 ahead = point_at(pixel + along) - centre;
    vec3 behind = centre - point_at(pixel - along);
    bool take_ahead = abs(ahead.z) < abs(behind.z) ? ahead != vec3(0.0) : behind == vec3(0.0);
    return take_ahead ? ahead : behind;
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy) * 2;
    vec3 centre = point_at(pixel);
    float view_height = is_orthographic() ? 1.0 : -centre.z * 2.0 * frame.slopes.y;
    visibility_and_distance = vec2(1.0, -centre.z);
    if (depth_at(pixel) == 0.0 || min(frame.size.x, frame.size.y) < 2.0) {
        return;
    }
    vec3 normal = normalize(cross(tangent_at(pixel, centre, ivec2(1, 0)),
                                  tangent_at(pixel, centre, ivec2(0, 1))));

    // Each pixel of a 4x4 tile has its own spiral, and the blur takes the mean of the sixteen.
    ivec2 cell = ivec2(gl_FragCoord.xy) & 3;
    int variant = cell.x + 4 * cell.y;
    float turn = float(variant) / 16.0 * 2.0 * pi;
    float start = (float((variant * 7) & 15) + 0.5) / 16.0;

    float radius = reach * view_height;
    float hidden = 0.0;
    for (int tap = 0; tap < tap_count; ++tap) {
        float angle = turn + float(tap) * 2.39996;
        float pixels = 1.0 + (float(tap) + start) / float(tap_count) * reach * frame.size.y;
        ivec2 away = ivec2(round(vec2(cos(angle), sin(angle)) * pixels));
        vec3 offset = point_at(pixel + away) - centre;
        float span = max(length(offset), 1e-9);
        float rise = max(dot(offset, normal) / span - 0.1, 0.0);
        hidden += rise * (1.0 - smoothstep(radius, 2.5 * radius, span));
    }
    visibility_and_distance.x = 1.0 - 2.6 * hidden / float(tap_count);
}
