#include "deform.glsl"

layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal; // Zero if the mesh has none.
layout(location = 2) in vec4 vertex_color;
layout(location = 3) in vec2 vertex_uv0;
layout(location = 4) in vec2 vertex_uv1;
layout(location = 5) in mat3x4 instance_rows;
layout(location = 8) in vec4 instance_color;
layout(location = 9) in vec4 vertex_tangent; // Zero if the mesh has none.
layout(location = 13) in uint instance_finish;

layout(location = 0) uniform mat4 to_clip;
layout(location = 2) uniform int fit;

// A crowd's instances start at its origin, and lack the part's place in its model.
layout(location = 19) uniform vec3 crowd_origin;
layout(location = 20) uniform mat3x4 crowd_placement;

// As `Fit` in gpu_model.hpp.
const int fit_bevelled_box = 1;
const int fit_capsule = 2;

out vec3 position;
out vec3 smooth_normal;
out vec4 tint;
out vec4 uvs;
out vec4 tangent;
out vec3 local_position;
flat out float entity_alpha;
flat out uint finish;
flat out uint instance_number;

// From the mesh to the world's axes, starting at the eye.
mat3x4 rows;

mat3x4 place_vertex() {
    mat3x4 placed = instance_rows;
#ifdef IN_CROWD
    placed = compose(placed, crowd_placement);
    for (int i = 0; i < 3; ++i) {
        placed[i].w += crowd_origin[i];
    }
#endif
#ifdef SKINNED
    placed = compose(placed, skin_rows());
#endif
    return placed;
}

// Normals go by the inverse transpose. The cofactors are that times the determinant, and they still
// serve when a scale of zero flattens the mesh.
vec3 turn_normal(vec3 normal) {
    vec3 x = rows[0].xyz;
    vec3 y = rows[1].xyz;
    vec3 z = rows[2].xyz;
    vec3 turned = normal * mat3(cross(y, z), cross(z, x), cross(x, y));
    float scale = dot(x, cross(y, z)) < 0.0 ? -1.0 : 1.0;
    return turned * scale * inversesqrt(max(dot(turned, turned), 1e-37));
}

vec3 instance_scale() {
    mat3 axes = transpose(mat3(instance_rows));
    return max(vec3(length(axes[0]), length(axes[1]), length(axes[2])), 1e-18);
}

// Moves a corner of a box's face in from both its edges, by at most 3 cm.
vec3 draw_back(vec3 corner, vec3 half_extents) {
    float width = min(0.12 * min(half_extents.x, min(half_extents.y, half_extents.z)), 0.03);
    return corner - (corner - vertex_normal) * width / half_extents;
}

void main() {
    vec3 point = vertex_position;
    vec3 normal = vertex_normal;
#ifdef MORPHED
    morph(point, normal);
#endif
    rows = place_vertex();
    if (fit == fit_bevelled_box) {
        point = draw_back(point, instance_scale());
    } else if (fit == fit_capsule) {
        // Each cap is squashed towards its pole, by as much as the instance then stretches it.
        vec3 scale = instance_scale();
        point.y = mix(sign(point.y), point.y, scale.x / scale.y);
        normal.y *= scale.y / scale.x;
    }

    position = vec4(point, 1.0) * rows;
    smooth_normal = turn_normal(normal);
    tint = vertex_color * instance_color;
    uvs = vec4(vertex_uv0, vertex_uv1);
    tangent = vec4(vertex_tangent.xyz * mat3(rows), vertex_tangent.w * sign(determinant(mat3(rows))));
    local_position = point;
    entity_alpha = instance_color.a;
    finish = instance_finish;
    instance_number = uint(gl_InstanceID);
    gl_Position = to_clip * vec4(position, 1.0);
}
