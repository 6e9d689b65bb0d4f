#include "material.glsl"

layout(location = 24) uniform uint first_number;

in vec3 position;
flat in uint instance_number;

out uvec4 found;

void main() {
#ifdef MASKED
    cut_holes(read_base_color().a);
#endif
    found = uvec4(floatBitsToUint(position), first_number + instance_number);
}
