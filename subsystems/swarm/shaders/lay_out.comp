// For each line of cells along X: claims a run of the sorted order, and makes the stand-ins. The
// lines may lie in any order, as no sum depends on it, so there is no scan across them.
void make_stand_in(uint cell, uvec3 corner) {
    uint count = cells[cell].count;
    for (int axis = 0; axis < 3; ++axis) {
        uint position = (cells[cell].position[axis] + count / 2u) / count;
        uint velocity = (cells[cell].velocity[axis] + count / 2u) / count;
        cells[cell].position[axis] = corner[axis] + position * 16u + 8u;
        cells[cell].velocity[axis] = velocity * 32u + 16u - 16384u;
    }
}

void main() {
    uint line = gl_GlobalInvocationID.x;
    if (line >= item_count) {
        return;
    }
    uvec3 size = uvec3(VECTOR(box) + 2);
    uint first = line * size.x;

    uint total = 0u;
    for (uint x = 0u; x < size.x; ++x) {
        total += cells[first + x].count;
    }
    uint start = atomicAdd(placed, total);
    for (uint x = 0u; x < size.x; ++x) {
        uint count = cells[first + x].count;
        cells[first + x].start = start;
        start += count;
        if (count != 0u) {
            make_stand_in(first + x, (uvec3(x, line % size.y, line / size.y) - 1u) << 14);
        }
    }
}
