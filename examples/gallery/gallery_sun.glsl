// A surface that boils, and is redder towards its rim.
void shade(inout Surface surface, Fragment fragment) {
    vec3 place = fragment.local_position * fragment.parameters.x;
    place += sin(place.yzx * 1.7 + fragment.time);
    float heat = 0.5 + 0.5 * sin(place.x) * sin(place.y) * sin(place.z);
    float facing = max(dot(surface.normal, fragment.to_eye), 0.0);
    surface.color = vec3(0.0);
    surface.emissive = mix(vec3(0.9, 0.1, 0.0), fragment.color.rgb, facing * (0.3 + heat));
}
