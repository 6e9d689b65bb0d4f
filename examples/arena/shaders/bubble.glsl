// Clear in the middle and bright at the outline.
void shade(inout Surface surface, Fragment fragment) {
    float slant = 1.0 - abs(dot(surface.normal, fragment.to_eye));
    surface.color = fragment.color.rgb;
    surface.opacity = 0.06 + 0.9 * slant * slant;
}
