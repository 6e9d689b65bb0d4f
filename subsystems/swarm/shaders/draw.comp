// For each boid: leaves it out if it is dead, and otherwise makes its instance, as view.cpp does.
struct Instance {
    vec4 rows[3];
    vec4 color;
};

layout(std430, binding = 1) restrict readonly buffer Looks {
    vec4 colors[most_flocks];
    float sizes[most_flocks];
    float cell_size;
    float lag;
    float beat;
};
layout(std430, binding = 2) restrict writeonly buffer Instances { Instance instances[]; };
layout(std430, binding = 3) restrict buffer Drawn { uint drawn; };

void main() {
    uint id = gl_GlobalInvocationID.x;
    if (id >= item_count || dead_for(id) != 0u) {
        return;
    }
    uint flock = flock_of(id);
    vec3 velocity = vec3(VECTOR(boids[id].velocity)) / float(1 << 22);
    vec3 position = (vec3(VECTOR(boids[id].position)) / float(1 << 16) - velocity * lag) * cell_size;

    float quirk = float((id * 2654435761u) >> 16) / 65536.0;
    float wings = 0.15 + 1.7 * abs(fract(beat + quirk) - 0.5);
    vec3 back = normalize(vec3(0.0, 0.0, 1e-9) - velocity);
    vec3 side = normalize(cross(vec3(0.0, 1.0, 0.0), back));
    mat4x3 matrix = mat4x3(side * sizes[flock], cross(back, side) * (sizes[flock] * wings),
                           back * sizes[flock], position);

    mat3x4 rows = transpose(matrix);
    instances[atomicAdd(drawn, 1u)] = Instance(vec4[3](rows[0], rows[1], rows[2]),
                                               vec4(colors[flock].rgb * (0.7 + 0.3 * quirk), 1.0));
}
