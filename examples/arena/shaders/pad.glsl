// A disc with a bright rim, and ripples that run inwards.
void shade(inout Surface surface, Fragment fragment) {
    float radius = length(fragment.local_position.xz);
    float ripple = smoothstep(0.6, 1.0, sin(radius * 14.0 + fragment.time * 4.0));
    float rim = smoothstep(0.86, 0.88, radius);
    surface.color = fragment.color.rgb;
    surface.opacity = max(rim, 0.3 + 0.4 * ripple) * (1.0 - smoothstep(0.98, 1.0, radius));
}
