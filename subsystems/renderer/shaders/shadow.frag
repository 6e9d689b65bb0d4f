#include "material.glsl"

// What is less than half there casts no shadow.
void main() {
#ifdef SEE_THROUGH
    if (read_base_color().a < 0.5) {
        discard;
    }
#elif defined(MASKED)
    read_base_color();
#endif
#ifdef BLENDED
    if (entity_alpha < 0.5) {
        discard;
    }
#endif
}
