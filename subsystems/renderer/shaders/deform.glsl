// Morphs and skins a vertex. rig.hpp has the layout of a palette.

layout(location = 10) in uvec4 vertex_joints;
layout(location = 11) in vec4 vertex_weights;
layout(location = 12) in uvec2 instance_pose; // The row of its first bone, and its first weight.

layout(location = 17) uniform uint target_count;

layout(std430, binding = 6) readonly buffer Palettes {
    vec4 palette_rows[];
};

// For each vertex and then each target, what it adds to the position and to the normal.
layout(std430, binding = 7) readonly buffer Targets {
    vec4 shifts[];
};

// The rows of the matrix that does `inner` and then `outer`.
mat3x4 compose(mat3x4 outer, mat3x4 inner) {
    return mat4(inner[0], inner[1], inner[2], vec4(0.0, 0.0, 0.0, 1.0)) * outer;
}

void morph(inout vec3 point, inout vec3 normal) {
    for (uint target = 0u; target < target_count; ++target) {
        uint number = instance_pose.y + target;
        float weight = palette_rows[number / 4u][number % 4u];
        if (weight != 0.0) {
            uint shift = 2u * (uint(gl_VertexID) * target_count + target);
            point += weight * shifts[shift].xyz;
            normal += weight * shifts[shift + 1u].xyz;
        }
    }
}

// It ends in the model's own frame, so the distance from the origin cannot magnify an error in the
// weights.
mat3x4 skin_rows() {
    mat3x4 sum = mat3x4(0.0);
    for (int i = 0; i < 4; ++i) {
        uint row = instance_pose.x + 3u * vertex_joints[i];
        sum += vertex_weights[i] *
               mat3x4(palette_rows[row], palette_rows[row + 1u], palette_rows[row + 2u]);
    }
    return sum;
}
