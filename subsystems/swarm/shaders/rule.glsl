// What comes before each compute shader: the layouts of rule.hpp and <orrery/swarm.hpp>. Vectors are
// arrays there, as an ivec3 would be padded.
layout(local_size_x = group_size) in;

// The last group may run past this many.
layout(location = 0) uniform uint item_count;

struct Boid {
    int position[3];
    int velocity[3];
    int health;
    uint user_data;
    uint marks; // From the low end: a byte of flock, a byte of dead_for, and neighbours.
};

struct Flock {
    int cruise;
    int vigour;
    int alignment;
    int cohesion;
    int separation;
    int spacing_squared;
    int following;
    int avoidance;
    int gravity[3];
};

struct Leader {
    int position[3];
    int flock;
};

struct Plane {
    int normal[3];
    int offset;
};

struct Attack {
    int center[3];
    int half_extents[3];
    int shift;
    int radius_squared;
    int damage;
    int flocks;
};

struct Death {
    uint boid;
    uint flock;
    uint user_data;
    int position[3];
};

// The last two are first sums of ten-bit numbers, and then the cell's stand-in.
struct Cell {
    uint count;
    uint start;
    uint position[3];
    uint velocity[3];
};

// What a boid shows to its neighbours. Each word has 16 bits of position, then 16 of velocity.
struct Shown {
    int axes[3];
    int flock;
    uint id;
};

layout(std430, binding = 0) restrict buffer Boids { Boid boids[]; };
layout(std430, binding = 1) restrict readonly buffer Rule {
    int box[3];
    uint leader_count;
    uint plane_count;
    Flock flocks[most_flocks];
    Leader leaders[most_leaders];
    Plane planes[most_planes];
    uint attack_count;
    Attack attacks[];
};
layout(std430, binding = 2) restrict buffer Cells { uint placed; Cell cells[]; };
layout(std430, binding = 3) restrict buffer Ranks { uint ranks[]; };
layout(std430, binding = 4) restrict buffer Sorted { Shown sorted[]; };
layout(std430, binding = 5) restrict buffer Deaths { uint death_count; Death deaths[]; };

#define VECTOR(parts) ivec3(parts[0], parts[1], parts[2])

uint dead_for(uint id) {
    return (boids[id].marks >> 8) & 255u;
}

uint flock_of(uint id) {
    return boids[id].marks & uint(most_flocks - 1);
}

ivec3 in_box(ivec3 position) {
    return clamp(position, ivec3(0), (VECTOR(box) << 16) - 1);
}

// Game code may have written anything to a row, so these two bring it within bounds.

ivec3 position_of(uint id) {
    return in_box(VECTOR(boids[id].position));
}

ivec3 velocity_of(uint id) {
    return clamp(VECTOR(boids[id].velocity), -top_velocity, top_velocity);
}

// The grid has a border of empty cells.
int cell_at(ivec3 position) {
    ivec3 cell = (position >> 16) + 1;
    return (cell.z * (box[1] + 2) + cell.y) * (box[0] + 2) + cell.x;
}
