// The light of all but the sun, from the lists that lamp_pass.cpp makes.

layout(std140, binding = 4) uniform Lamps {
    ivec3 cluster_counts;
    int directional_count;
    vec2 slice_terms; // The slice is x * d + y at distance d, or x * log2(d) + y in perspective.
    float tiles_per_pixel;
} lamps;

// Three rows a lamp, as `LampRows`. The directional ones come first.
layout(binding = 15) uniform samplerBuffer lamp_rows;

// Where in this buffer each cluster's list starts, where the last one ends, and then the lists.
layout(binding = 16) uniform isamplerBuffer lamp_lists;

#ifdef SPOT_SHADOWS
layout(std140, binding = 5) uniform SpotShadows {
    mat4 to_clip[16];
} spot_shadows;

layout(binding = 14) uniform sampler2DArrayShadow spot_maps;

// `texel_size` is in metres, at the point.
float spotlight_at(vec3 point, vec3 normal, vec3 to_light, float texel_size, float layer) {
    vec3 lifted = point + normal * shadow_lift(dot(normal, to_light)) * texel_size;
    vec4 clip = spot_shadows.to_clip[int(layer)] * vec4(lifted, 1.0);
    bool mapped = max(abs(clip.x), abs(clip.y)) < clip.w;
    return mapped ? filter_shadow(spot_maps, clip.xyz / clip.w, layer) : 1.0;
}
#endif

// With multisampling a point may lie beyond its triangle's edge, and so even behind the eye.
int cluster_of(vec3 point) {
    float ahead = distance_ahead(point);
    float measure = is_orthographic() ? ahead : log2(max(ahead, 1e-9));
    float slice = measure * lamps.slice_terms.x + lamps.slice_terms.y;
    ivec3 cell = ivec3(gl_FragCoord.xy * lamps.tiles_per_pixel, clamp(slice, 0.0, 255.0));
    cell = min(cell, lamps.cluster_counts - 1);
    return cell.x + lamps.cluster_counts.x * (cell.y + lamps.cluster_counts.y * cell.z);
}

// The light falls with the square of the distance, and is eased to nothing at the lamp's range.
vec3 local_light(int lamp, Reflector reflector, vec3 point, vec3 normal) {
    vec4 place = texelFetch(lamp_rows, 3 * lamp);
    vec4 color = texelFetch(lamp_rows, 3 * lamp + 1);
    vec4 axis = texelFetch(lamp_rows, 3 * lamp + 2);

    vec3 offset = place.xyz - point;
    float square = max(dot(offset, offset), 1e-4);
    vec3 to_light = offset * inversesqrt(square);
    float within = max(1.0 - (square * place.w) * (square * place.w), 0.0);
    float cone = clamp(dot(to_light, axis.xyz) + color.w, 0.0, 1.0);
    float strength = (within * cone) * (within * cone) / square;
#ifdef SPOT_SHADOWS
    if (axis.w >= 0.0 && strength > 0.0) {
        strength *= spotlight_at(point, normal, to_light, fract(axis.w) * sqrt(square), floor(axis.w));
    }
#endif
    return reflected_share(reflector, to_light) * color.rgb * strength;
}

// `normal` is the geometry's, with no map.
vec3 lamp_light(Reflector reflector, vec3 point, vec3 normal) {
    vec3 sum = vec3(0.0);
    for (int lamp = 0; lamp < lamps.directional_count; ++lamp) {
        sum += reflected_share(reflector, texelFetch(lamp_rows, 3 * lamp + 2).xyz) *
               texelFetch(lamp_rows, 3 * lamp + 1).rgb;
    }

    int cluster = cluster_of(point);
    int end = texelFetch(lamp_lists, cluster + 1).r;
    for (int entry = texelFetch(lamp_lists, cluster).r; entry < end; ++entry) {
        sum += local_light(texelFetch(lamp_lists, entry).r, reflector, point, normal);
    }
    return sum;
}
