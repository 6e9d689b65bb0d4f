// Masonry that follows the world's axes, so that it runs on from one box to the next.

float chance(vec2 cell) {
    uvec2 bits = uvec2(ivec2(cell)) * uvec2(2654435761u, 2246822519u);
    uint mixed = bits.x ^ (bits.y >> 7) ^ bits.y;
    mixed = (mixed ^ (mixed >> 15)) * 2654435761u;
    return float(mixed >> 8) / 16777216.0;
}

float mottle(vec2 place) {
    vec2 cell = floor(place);
    vec2 share = smoothstep(0.0, 1.0, place - cell);
    return mix(mix(chance(cell), chance(cell + vec2(1, 0)), share.x),
               mix(chance(cell + vec2(0, 1)), chance(cell + vec2(1, 1)), share.x), share.y);
}

void shade(inout Surface surface, Fragment fragment) {
    // Where two boxes meet, the rim of a hidden side ties with the top for some samples.
    if (fragment.local_position.y > 0.98) {
        surface.normal = vec3(0, 1, 0);
    }
    bool level = abs(surface.normal.y) > 0.5;
    bool coping = level && fragment.position.y > 0.1;
    vec3 across = abs(surface.normal.x) > 0.5 ? vec3(0, 0, 1) : vec3(1, 0, 0);
    vec3 along = level ? vec3(0, 0, 1) : vec3(0, 1, 0);
    vec2 place = vec2(dot(fragment.position, across), dot(fragment.position, along));

    // Each course is shifted by half a stone.
    vec2 size = coping ? vec2(0.75, 0.5) : level ? vec2(0.75) : vec2(0.6, 0.3);
    vec2 grid = place / size;
    grid.x += 0.5 * floor(grid.y);
    vec2 stone = floor(grid);
    vec2 within = (grid - stone - 0.5) * size;
    float grain = mottle(place * 7.0);
    vec2 to_joint = size / 2.0 - abs(within) - 0.02 * grain;
    float face = smoothstep(0.0, 0.02 + length(fwidth(place)) / 2.0, min(to_joint.x, to_joint.y));

    vec2 tilt = sign(within) * (1.0 - smoothstep(0.0, 0.07, to_joint)) * 0.45 +
                (vec2(chance(stone + 17.0), chance(stone + 43.0)) - 0.5) * 0.14;
    surface.normal += across * tilt.x + along * tilt.y;

    float moss = smoothstep(0.6, 0.9, 0.7 * mottle(fragment.position.xz * 0.45) +
                                          0.2 * mottle(place * 3.0) + 0.2 * (1.0 - face));
    surface.color *= (0.7 + 0.45 * chance(stone)) * (0.85 + 0.3 * grain) * mix(0.35, 1.0, face);
    surface.color = mix(surface.color, vec3(0.07, 0.13, 0.04), 0.7 * moss) * (coping ? 0.45 : 1.0);
    surface.roughness = mix(0.55 + 0.3 * chance(stone + 5.0), 1.0, max(moss, 1.0 - face));
}
