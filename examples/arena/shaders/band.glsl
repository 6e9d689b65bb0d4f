// A glowing band around the middle.
void shade(inout Surface surface, Fragment fragment) {
    float band = 1.0 - smoothstep(0.2, 0.24, abs(fragment.local_position.y));
    surface.color *= 1.0 - band;
    surface.emissive = fragment.color.rgb * band;
}
