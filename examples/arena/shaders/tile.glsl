// A slab with a bevel on a column of rock. parameters.x is how near it is to falling.
void shade(inout Surface surface, Fragment fragment) {
    float danger = fragment.parameters.x;
    vec2 from_middle = abs(fragment.local_position.xz);
    if (fragment.local_position.y > 0.999) {
        float edge = max(from_middle.x, from_middle.y);
        surface.color *= 1.0 + 0.35 * smoothstep(0.86, 0.88, edge) - 1.05 * smoothstep(0.95, 0.98, edge);
        surface.color = mix(surface.color, vec3(0.3, 0.01, 0.01), danger);
        surface.emissive = danger * vec3(1.2, 0.06, 0.02) * (0.25 + edge * edge * edge);
    } else {
        float depth = -fragment.position.y;
        surface.color *= 0.35 + 0.15 * step(0.5, fract(depth * 0.9));
        float strip = step(0.25, depth) * step(depth, 0.38);
        surface.emissive = strip * mix(vec3(0.5, 0.2, 1.0), vec3(1.5, 0.1, 0.02), danger) +
                           vec3(0.16, 0.04, 0.3) * step(0.38, depth) * exp(-0.7 * depth);
    }
}
