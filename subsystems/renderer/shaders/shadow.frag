#include "material.glsl"

void main() {
#ifdef MAPPED
    read_surface();
#endif
}
