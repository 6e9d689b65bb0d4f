// A sea of clouds at dusk, from two layers of noise that drift apart.
float cloud_corner(vec2 cell) {
    vec3 mixed = fract(cell.xyx * vec3(0.1731, 0.2379, 0.3137));
    mixed += dot(mixed, mixed.yzx + 19.19);
    return fract((mixed.x + mixed.y) * mixed.z);
}

float cloud_noise(vec2 at) {
    vec2 cell = floor(at);
    vec2 share = smoothstep(0.0, 1.0, at - cell);
    return mix(mix(cloud_corner(cell), cloud_corner(cell + vec2(1, 0)), share.x),
               mix(cloud_corner(cell + vec2(0, 1)), cloud_corner(cell + vec2(1, 1)), share.x), share.y);
}

void shade(inout Surface surface, Fragment fragment) {
    vec2 at = fragment.position.xz;
    float cloud = 0.68 * cloud_noise(at * vec2(0.07, 0.11) + fragment.time * 0.04) +
                  0.32 * cloud_noise(mat2(0.2, 0.13, -0.17, 0.26) * at - fragment.time * 0.06);
    float far = smoothstep(-5.0, 55.0, -at.y);
    vec3 gap = mix(vec3(0.012, 0.01, 0.05), vec3(0.14, 0.04, 0.17), far);
    vec3 top = mix(vec3(0.09, 0.045, 0.2), vec3(0.8, 0.27, 0.28), far);
    surface.color = mix(gap, top, smoothstep(0.3, 0.85, cloud));
}
