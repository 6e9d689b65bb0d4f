// For each living boid, in the sorted order: the rule of sight-inl.hpp and flight-inl.hpp.
struct Sums {
    int weight;
    ivec3 velocities;
    ivec3 pull;
    ivec3 push;
};

int dot3(ivec3 a, ivec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

// Drivers differ in their roots, so the float is only a guess.
int root(int a) {
    int guess = int(sqrt(float(a)));
    guess -= int(guess * guess > a);
    return guess + int((guess + 1) * (guess + 1) <= a);
}

ivec3 direction(ivec3 a) {
    return (a * ((1 << 18) / (root(dot3(a, a) >> 8) + 1))) >> 8;
}

// Only the low 16 bits of `difference` count.
void see(inout Sums sums, ivec3 difference, ivec3 velocity, int weight, bool kin, int spacing) {
    ivec3 offset = (difference << 16) >> 16;
    ivec3 squares = (offset * offset) >> 16;
    int squared = squares.x + squares.y + squares.z;
    weight = squared < 4096 ? weight : 0;
    sums.weight += weight;
    sums.velocities += velocity * weight;
    sums.pull += offset * (kin ? weight : -weight);
    sums.push += offset * ((max(spacing - squared, 0) >> 6) * weight);
}

// The first cell of one of the nine lines of three around a cell.
int line_around(int cell, int line) {
    return cell + ((line / 3 - 1) * (box[1] + 2) + line % 3 - 1) * (box[0] + 2) - 1;
}

uint line_end(int first) {
    return cells[first + 2].start + cells[first + 2].count;
}

Sums look(ivec3 position, int flock, out bool crowded) {
    int cell = cell_at(position);
    int spacing = flocks[flock].spacing_squared;
    ivec3 here = position >> 2;
    uint total = 0u;
    for (int line = 0; line < 9; ++line) {
        int first = line_around(cell, line);
        total += line_end(first) - cells[first].start;
    }
    crowded = total > uint(crowd);
    int shift = findMSB((total - 1u) / uint(crowd)) + 1;

    Sums sums = Sums(0, ivec3(0), ivec3(0), ivec3(0));
    for (int line = 0; line < 9; ++line) {
        int first = line_around(cell, line);
        if (crowded) {
            for (int i = first; i < first + 3; ++i) {
                int weight = ((int(cells[i].count) - 1) >> shift) + 1;
                see(sums, VECTOR(cells[i].position) - here, VECTOR(cells[i].velocity), weight,
                    false, spacing);
            }
        } else {
            for (uint i = cells[first].start, end = line_end(first); i < end; ++i) {
                ivec3 axes = VECTOR(sorted[i].axes);
                see(sums, axes - here, axes >> 16, 1, sorted[i].flock == flock, spacing);
            }
        }
    }
    return sums;
}

int health_after_attacks(ivec3 position, int flock, int health) {
    health = max(health, 0);
    for (uint i = 0u; i < attack_count; ++i) {
        ivec3 outside = abs(position - VECTOR(attacks[i].center)) - VECTOR(attacks[i].half_extents);
        ivec3 gap = clamp(outside >> attacks[i].shift, 0, 1 << 14);
        if (dot3(gap, gap) <= attacks[i].radius_squared && ((attacks[i].flocks >> flock) & 1) != 0) {
            health = max(health - attacks[i].damage, 0);
        }
    }
    return health;
}

ivec3 towards_leader(ivec3 position, int flock) {
    const int none = 0x7FFFFF00;
    ivec3 here = position >> 10;
    int nearest = none;
    for (uint i = 0u; i < leader_count; ++i) {
        ivec3 offset = VECTOR(leaders[i].position) - here;
        int key = (dot3(offset, offset) & ~255) | int(i);
        nearest = min(nearest, leaders[i].flock == flock ? key : none);
    }
    return nearest == none ? ivec3(0) : direction(VECTOR(leaders[nearest & 255].position) - here);
}

ivec3 steering(Sums sums, ivec3 position, ivec3 velocity, int number) {
    Flock flock = flocks[number];
    ivec3 own = velocity >> 6;
    int share = (1 << 15) / max(sums.weight, 1);

    ivec3 slip = ((sums.velocities - own * sums.weight) * share) >> 15;
    ivec3 pull = (sums.pull * share) >> 15;
    ivec3 push = clamp(sums.push >> 8, -(1 << 14), 1 << 14);
    ivec3 lack = ((direction(own) * flock.cruise) >> 14) - own;
    ivec3 lead = towards_leader(position, number);

    return ((slip * flock.alignment) >> 6) + ((pull * flock.cohesion) >> 14) -
           ((push * flock.separation) >> 12) + ((lack * flock.vigour) >> 6) +
           ((lead * flock.following) >> 14) + VECTOR(flock.gravity);
}

void meet_planes(int avoidance, inout ivec3 position, inout ivec3 velocity) {
    for (uint i = 0u; i < plane_count; ++i) {
        ivec3 normal = VECTOR(planes[i].normal);
        int height = dot3(normal, position >> 8) - planes[i].offset;
        int nearness = clamp(8192 - (height >> 8), 0, 8192);
        velocity += (normal * ((nearness * avoidance) >> 13)) >> 12;
        if (height < 0) {
            position += (normal * min(-height >> 4, 1 << 18)) >> 12;
            velocity -= (normal * min(dot3(normal, velocity >> 6) >> 12, 0)) >> 5;
        }
    }
}

void main() {
    if (gl_GlobalInvocationID.x >= min(placed, item_count)) {
        return;
    }
    uint id = sorted[gl_GlobalInvocationID.x].id;
    int flock = int(flock_of(id));
    ivec3 position = position_of(id);
    ivec3 velocity = velocity_of(id);

    bool crowded;
    Sums sums = look(position, flock, crowded);
    int health = health_after_attacks(position, flock, boids[id].health);
    velocity += steering(sums, position, velocity, flock);
    velocity = clamp(velocity, -top_velocity, top_velocity);
    position += (velocity + 32) >> 6;
    meet_planes(flocks[flock].avoidance, position, velocity);
    position = in_box(position);
    velocity = clamp(velocity, -top_velocity, top_velocity);

    int place[3] = int[3](position.x, position.y, position.z);
    uint user_data = boids[id].user_data;
    uint neighbours = uint(crowded ? in_a_crowd : sums.weight - 1);
    boids[id] = Boid(place, int[3](velocity.x, velocity.y, velocity.z), health, user_data,
                     uint(flock) | (health == 0 ? 256u : 0u) | (neighbours << 16));
    if (health == 0) {
        deaths[atomicAdd(death_count, 1u)] = Death(id, uint(flock), user_data, place);
    }
}
