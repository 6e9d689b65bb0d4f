// For each living boid: shows it at its place in the sorted order.
void main() {
    uint id = gl_GlobalInvocationID.x;
    if (id >= item_count || dead_for(id) != 0u) {
        return;
    }
    ivec3 position = position_of(id);
    ivec3 axes = ((position >> 2) & 65535) | ((velocity_of(id) >> 6) << 16);
    sorted[cells[cell_at(position)].start + ranks[id]] =
        Shown(int[3](axes.x, axes.y, axes.z), int(flock_of(id)), id);
}
