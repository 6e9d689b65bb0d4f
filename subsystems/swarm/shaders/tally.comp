// For each boid: ages it if it is dead, and otherwise adds it to its cell.
void main() {
    uint id = gl_GlobalInvocationID.x;
    if (id >= item_count) {
        return;
    }
    if (dead_for(id) != 0u) {
        boids[id].marks += dead_for(id) <= uint(death_delay) ? 256u : 0u;
        return;
    }

    ivec3 position = position_of(id);
    int cell = cell_at(position);
    ranks[id] = atomicAdd(cells[cell].count, 1u);

    uvec3 within = uvec3((position & 65535) >> 6);
    uvec3 biased = uvec3((velocity_of(id) >> 11) + 512);
    for (int axis = 0; axis < 3; ++axis) {
        atomicAdd(cells[cell].position[axis], within[axis]);
        atomicAdd(cells[cell].velocity[axis], biased[axis]);
    }
}
