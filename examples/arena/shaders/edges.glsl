// A box whose edges glow. parameters.x is the glow of its faces, and y is where the edges begin.
void shade(inout Surface surface, Fragment fragment) {
    vec3 at = abs(fragment.local_position);
    float outwards = at.x + at.y + at.z - 1.0 - min(at.x, min(at.y, at.z));
    float edge = smoothstep(fragment.parameters.y, 0.95, outwards);
    surface.emissive = fragment.color.rgb * fragment.parameters.x + (fragment.color.rgb + 0.2) * edge;
}
