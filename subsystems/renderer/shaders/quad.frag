// Fills a quad, with no light or tone mapping. Colours are sRGB, multiplied by their opacity.
#include "frame.glsl"

const int crisp = 0;
const int smoothed = 1;
const int box = 2;
const int disc = 3;

layout(binding = 0) uniform sampler2D image;

in vec2 place;
flat in vec4 cell; // Corner and size, in the image's pixels.
flat in vec4 color;
flat in vec2 tiles;
flat in int fill;
flat in float softness;
flat in float corner_radius;

out vec4 pixel;

#ifdef IN_WORLD
// A quad that lies on a surface is in front of it.
float visibility_before(float depth) {
    float own = distance_of(gl_FragCoord.z);
    float gap = distance_of(depth) - own + 2e-4 * abs(own);
    return depth > 0.0 ? clamp(gap / max(softness, 1e-9), 0.0, 1.0) : 1.0;
}

// The share that no surface hides.
float visibility() {
    ivec2 at = ivec2(gl_FragCoord.xy - frame.offset);
    float sum = visibility_before(depth_at(at));
    int count = frame.multisampled ? textureSamples(depth_samples) : 1;
    for (int i = 1; i < count; ++i) {
        sum += visibility_before(texelFetch(depth_samples, at, i).r);
    }
    return sum / float(count);
}
#else
float visibility() {
    return 1.0;
}
#endif

// In the image's pixels, from the corner of the cell.
vec2 place_in_cell() {
    return fract(clamp(place, 0.0, 0.999999) * tiles) * cell.zw;
}

// The filter is kept inside the cell, at the coarser of the two levels that it reads.
vec4 smooth_sample(float level) {
    level = clamp(level, 0.0, floor(log2(min(cell.z, cell.w))));
    vec2 margin = vec2(exp2(ceil(level) - 1.0));
    vec2 at = cell.xy + clamp(place_in_cell(), margin, cell.zw - margin);
    return textureLod(image, at / vec2(textureSize(image, 0)), level);
}

float box_coverage() {
    float radius = min(corner_radius, min(cell.z, cell.w) / 2.0);
    vec2 beyond = max(abs(place - 0.5) * cell.zw - (cell.zw / 2.0 - radius), 0.0);
    return radius > 0.5 ? clamp(radius + 0.5 - length(beyond), 0.0, 1.0) : 1.0;
}

vec4 shade() {
    vec2 spread = place * tiles * cell.zw;
    float level = log2(max(length(dFdx(spread)), length(dFdy(spread))) + 1e-9);
    if (fill == crisp) {
        return color * texelFetch(image, ivec2(cell.xy + min(place_in_cell(), cell.zw - 0.5)), 0);
    }
    if (fill == smoothed) {
        return color * smooth_sample(level);
    }
    if (fill == box) {
        return color * box_coverage();
    }
    if (fill == disc) {
        return color * (1.0 - smoothstep(0.0, 0.5, length(place - 0.5)));
    }
    return (place.x < 0.5) == (place.y < 0.5) ? vec4(1.0, 0.0, 1.0, 1.0) : vec4(0.0, 0.0, 0.0, 1.0);
}

void main() {
    pixel = shade() * visibility();
}
