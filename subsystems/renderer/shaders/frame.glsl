// What every pass of a picture can see. Positions have the world's axes and start at the eye.

layout(std140, binding = 0) uniform Frame {
    mat4 view_axes;
    vec3 sun_direction; // Towards it.
    float time;
    vec3 sun_color;
    float exposure;
    vec3 eye;           // In the world, rounded.
    bool multisampled;
    vec2 slopes;        // At distance d, half the picture's width and height is slopes * d + spans.
    vec2 spans;         // One of the two is zero.
    vec2 depth_terms;   // The depth at distance d is y / d - x, or y - d * x if orthographic.
    vec2 size;          // In pixels.
    vec2 offset;        // Of the finished picture in its framebuffer, for the passes that draw there.
} frame;

// The frame's target is bound as samples if it is multisampled, and else as pixels.
layout(binding = 9) uniform sampler2DMS light_samples;
layout(binding = 10) uniform sampler2DMS depth_samples;
layout(binding = 11) uniform sampler2D occlusion_map;
layout(binding = 12) uniform sampler2D light_pixels;
layout(binding = 13) uniform sampler2D depth_pixels;

const float pi = 3.14159265;

bool is_orthographic() {
    return frame.spans.y > 0.0;
}

vec2 half_view_at(float ahead) {
    return frame.slopes * ahead + frame.spans;
}

// The point at a distance behind a pixel, in the view's own axes.
vec3 view_point(vec2 pixel, float ahead) {
    return vec3((pixel / frame.size * 2.0 - 1.0) * half_view_at(ahead), -ahead);
}

float distance_ahead(vec3 position) {
    return -dot(position, frame.view_axes[2].xyz);
}

vec3 direction_to_eye(vec3 position) {
    return is_orthographic() ? frame.view_axes[2].xyz : normalize(-position);
}

// The depth of the opaque surfaces, once they are drawn. It is zero where there is none.
float depth_at(ivec2 pixel) {
    pixel = clamp(pixel, ivec2(0), ivec2(frame.size) - 1);
    return frame.multisampled ? texelFetch(depth_samples, pixel, 0).r
                              : texelFetch(depth_pixels, pixel, 0).r;
}

float distance_of(float depth) {
    return is_orthographic() ? (frame.depth_terms.y - depth) / frame.depth_terms.x
                             : frame.depth_terms.y / max(depth + frame.depth_terms.x, 1e-9);
}
