layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal; // Zero if the mesh has none.
layout(location = 2) in vec4 vertex_color;
layout(location = 3) in vec2 vertex_uv0;
layout(location = 4) in vec2 vertex_uv1;
layout(location = 5) in mat3x4 instance_rows;
layout(location = 8) in vec4 instance_color;

layout(location = 0) uniform mat4 to_clip;
layout(location = 2) uniform bool bevelled;

out vec3 position;
out vec3 smooth_normal;
out vec4 tint;
out vec4 uvs;

// Normals go by the inverse transpose. The cofactors are that times the determinant, and they still
// serve when a scale of zero flattens the mesh.
vec3 turn_normal(vec3 normal) {
    vec3 x = instance_rows[0].xyz;
    vec3 y = instance_rows[1].xyz;
    vec3 z = instance_rows[2].xyz;
    vec3 turned = normal * mat3(cross(y, z), cross(z, x), cross(x, y));
    float scale = dot(x, cross(y, z)) < 0.0 ? -1.0 : 1.0;
    return turned * scale * inversesqrt(max(dot(turned, turned), 1e-37));
}

// Moves a corner of a box's face in from both its edges, by at most 3 cm.
vec3 draw_back(vec3 corner) {
    mat3 axes = transpose(mat3(instance_rows));
    vec3 half_extents = max(vec3(length(axes[0]), length(axes[1]), length(axes[2])), 1e-18);
    float width = min(0.12 * min(half_extents.x, min(half_extents.y, half_extents.z)), 0.03);
    return corner - (corner - vertex_normal) * width / half_extents;
}

void main() {
    position = vec4(bevelled ? draw_back(vertex_position) : vertex_position, 1.0) * instance_rows;
    smooth_normal = turn_normal(vertex_normal);
    tint = vertex_color * instance_color;
    uvs = vec4(vertex_uv0, vertex_uv1);
    gl_Position = to_clip * vec4(position, 1.0);
}
