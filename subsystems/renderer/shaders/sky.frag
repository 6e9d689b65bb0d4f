#include "frame.glsl"
#include "backdrop.glsl"

out vec4 light;

void main() {
    light = vec4(backdrop_at(gl_FragCoord.xy), 0.0);
}
