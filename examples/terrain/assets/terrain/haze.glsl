// Fades the land into the sky before its last chunk, ripples the water and speckles the ground. The
// colours are those of the scene's sky.
const vec3 zenith = vec3(0.13, 0.33, 0.8);
const vec3 horizon = vec3(0.68, 0.79, 0.9);
const float hidden_from = 235.0; // Along the view; its corners see 1.35 times as far.

float speckle(vec2 place) {
    uvec2 cell = uvec2(ivec2(floor(place)));
    uvec4 bits = (cell.x + uvec4(0, 1, 0, 1)) * 0x9e3779b9u ^
                 (cell.y + uvec4(0, 0, 1, 1)) * 0x85ebca6bu;
    vec4 corners = vec4((bits ^ bits >> 15) * 0x2c1b3c6du >> 24) / 127.5 - 1.0;
    vec2 part = smoothstep(0.0, 1.0, fract(place));
    return mix(mix(corners.x, corners.y, part.x), mix(corners.z, corners.w, part.x), part.y);
}

// The first parameter is how strongly the surface is speckled. Nearer than the second, it dissolves,
// so that a tree does not hide the walker.
void shade(inout Surface surface, Fragment fragment) {
    float depth = 1.0 / gl_FragCoord.w;
    float stipple = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403)));
    if (depth < fragment.parameters.y - stipple) {
        discard;
    }
    if (surface.roughness < 0.2) {
        vec2 place = fragment.position.xz * 2.1;
        place += sin(place.yx * 0.7 + fragment.time);
        surface.normal.xz += 0.05 / (1.0 + depth / 20.0) * sin(place + 1.3 * fragment.time);
    } else if (fragment.parameters.x > 0.0 && depth < 60.0) {
        vec2 place = fragment.position.xz;
        float grain = speckle(place * 1.1) + speckle(mat2(3.6, 2.7, -2.7, 3.6) * place);
        surface.color *= 1.0 + fragment.parameters.x * grain * (1.0 - depth / 60.0);
    }

    float clear = 1.0 - pow(smoothstep(0.0, hidden_from, depth), 2.2);
    surface.color *= clear;
    surface.occlusion *= clear;
    surface.emissive = (1.0 - clear) * mix(zenith, horizon, exp(4.0 * min(fragment.to_eye.y, 0.0)));
    surface.opacity = mix(1.0, surface.opacity, clear);
    surface.metallic = 1.0 - smoothstep(0.0, 0.3, clear); // Black metal has no highlight.
}
