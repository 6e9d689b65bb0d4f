// What every pass of a picture can see. Positions have the world's axes and start at the eye.

layout(std140, binding = 0) uniform Frame {
    mat4 view_axes;
    vec3 sun_direction; // Towards it.
    vec3 sun_color;
    vec2 slopes;        // Half the picture's width and height, at a distance of one.
    vec2 size;          // In pixels.
    vec2 depth_terms;   // The depth at distance d is y / d - x.
} frame;

layout(binding = 8) uniform sampler2DArrayShadow shadow_maps;
layout(binding = 9) uniform sampler2DMS light_samples;
layout(binding = 10) uniform sampler2DMS depth_samples;
layout(binding = 11) uniform sampler2D occlusion_map;

const float pi = 3.14159265;

// The point at a distance of one behind a pixel, in the view's own axes.
vec3 view_ray(vec2 pixel) {
    return vec3((pixel / frame.size * 2.0 - 1.0) * frame.slopes, -1.0);
}
