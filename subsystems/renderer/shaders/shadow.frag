#include "material.glsl"

// What is less than half there casts no shadow.
void main() {
#if defined(MASKED) || defined(SEE_THROUGH)
    float alpha = read_base_color().a;
    cut_holes(alpha);
#endif
#ifdef SEE_THROUGH
    if (alpha < 0.5) {
        discard;
    }
#endif
#ifdef BLENDED
    if (entity_alpha < 0.5) {
        discard;
    }
#endif
}
