// A ring, of which the share parameters.x is drawn.
void shade(inout Surface surface, Fragment fragment) {
    vec2 at = fragment.local_position.xz;
    if (abs(length(at) - 0.88) > 0.1 || abs(atan(at.x, at.y)) > pi * fragment.parameters.x) {
        discard;
    }
    surface.color = fragment.color.rgb;
}
