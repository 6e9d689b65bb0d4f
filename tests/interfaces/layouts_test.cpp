#include <orrery/abi/components.h>
#include <orrery/abi/components/audio.h>
#include <orrery/abi/components/character.h>
#include <orrery/abi/components/joint.h>
#include <orrery/abi/components/layer.h>
#include <orrery/abi/components/overlays.h>
#include <orrery/abi/components/physics.h>
#include <orrery/abi/components/rendering.h>
#include <orrery/abi/components/tile_level.h>
#include <orrery/components/character.hpp>
#include <orrery/components/tile_level.hpp>
#include <orrery/physics.hpp>
#include <orrery/standard_tables.hpp>

#include <gtest/gtest.h>

#include <span>
#include <vector>

namespace orrery {
namespace {

template <class T> std::vector<std::size_t> layout_of() {
    std::vector<std::size_t> layout{sizeof(T)};
    for (const orr_field& field :
         std::span(schema_of<T>.layout->fields, schema_of<T>.layout->field_count)) {
        if (field.type != ORR_TYPE_PADDING) {
            layout.push_back(field.offset);
        }
    }
    return layout;
}

#define OFFSET(Struct, field) , offsetof(Struct, field)
#define C_LAYOUT(Struct, ...)                                                                      \
    (std::vector<std::size_t>{sizeof(Struct) ORRERY_EACH(OFFSET, Struct, __VA_ARGS__)})

TEST(StandardTables, HaveOneLayoutInBothLanguages) {
    EXPECT_EQ(layout_of<WorldClock>(), C_LAYOUT(orr_clock, tick, seed, tick_rate));
    EXPECT_EQ(layout_of<Change>(), C_LAYOUT(orr_change, entity, attached));
    EXPECT_EQ(layout_of<Name>(), C_LAYOUT(orr_name, text));
    EXPECT_EQ(layout_of<Parent>(), C_LAYOUT(orr_parent, entity));
    EXPECT_EQ(layout_of<Transform>(), C_LAYOUT(orr_transform, position, rotation, scale));
    EXPECT_EQ(layout_of<Velocity>(), C_LAYOUT(orr_velocity, linear, angular));
    EXPECT_EQ(layout_of<SceneLayer>(), C_LAYOUT(orr_scene_layer, name));
}

TEST(StandardTables, OfRenderingHaveOneLayoutInBothLanguages) {
    EXPECT_EQ(layout_of<Model>(), C_LAYOUT(orr_model_component, file, color));
    EXPECT_EQ(layout_of<Material>(),
              C_LAYOUT(orr_material_component, metallic, roughness, emissive, unlit, casts_shadow));
    EXPECT_EQ(layout_of<SurfaceShader>(),
              C_LAYOUT(orr_surface_shader, file, parameters, color, blend));
    EXPECT_EQ(layout_of<Camera>(),
              C_LAYOUT(orr_camera, field_of_view, near_distance, far_distance, projection, height));
    EXPECT_EQ(layout_of<Light>(), C_LAYOUT(orr_light, color, intensity, kind, range, inner_angle,
                                           outer_angle, shadows));
    EXPECT_EQ(layout_of<Sky>(), C_LAYOUT(orr_sky, file, zenith, horizon, ground, brightness,
                                         ambient, rotation, exposure));
    EXPECT_EQ(layout_of<GraphicsSettings>(),
              C_LAYOUT(orr_graphics_settings, shadows, ambient_occlusion, multisampling));
}

TEST(StandardTables, OfPhysicsHaveOneLayoutInBothLanguages) {
    EXPECT_EQ(layout_of<Body>(), C_LAYOUT(orr_body, kind, plane, mass, gravity_scale,
                                          linear_damping, angular_damping, bullet));
    EXPECT_EQ(layout_of<Collider>(),
              C_LAYOUT(orr_collider, shape, radius, half_extents, half_height, file, density,
                       friction, restitution, layer, mask, sensor));
    EXPECT_EQ(layout_of<Force>(), C_LAYOUT(orr_force, linear, torque, impulse, angular_impulse));
    EXPECT_EQ(layout_of<PhysicsSettings>(),
              C_LAYOUT(orr_physics_settings, gravity, substeps, sleep, bounds, hit_speed));
    EXPECT_EQ(layout_of<ContactEvent>(), C_LAYOUT(orr_contact_event, kind, sensor, a, b, body_a,
                                                  body_b, point, normal, impulse, speed));
}

TEST(CharacterComponent, HasOneLayoutInBothLanguages) {
    EXPECT_EQ(layout_of<Character>(),
              C_LAYOUT(orr_character, walk, jump, on_ground, ground, ground_normal, ground_velocity,
                       velocity, acceleration, air_control, jump_speed, steepest_slope, step_height,
                       snap_distance, mass, strength));
}

TEST(TileLevelComponents, HaveOneLayoutInBothLanguages) {
    EXPECT_EQ(layout_of<TileLevel>(), C_LAYOUT(orr_tile_level, map, variant, cell_size, wall_height,
                                               floor_thickness, floor_color, wall_color));
    EXPECT_EQ(layout_of<TileLevelState>(), C_LAYOUT(orr_tile_level_state, built, map, start,
                                                    farthest, steps, floor_cells, boxes, builds));
    EXPECT_EQ(layout_of<TileBox>(), C_LAYOUT(orr_tile_box, wall));
}

TEST(StandardTables, OfJointsHaveOneLayoutInBothLanguages) {
    EXPECT_EQ(layout_of<Joint>(), C_LAYOUT(orr_joint, kind, collide, body, base, anchor,
                                           base_anchor, axis, limits, motor, spring));
    EXPECT_EQ(layout_of<JointLimits>(), C_LAYOUT(orr_joint_limits, lower, upper, swing));
    EXPECT_EQ(layout_of<JointMotor>(), C_LAYOUT(orr_joint_motor, speed, max_force));
    EXPECT_EQ(layout_of<JointSpring>(),
              C_LAYOUT(orr_joint_spring, frequency, damping_ratio, target));
    EXPECT_EQ(layout_of<JointState>(),
              C_LAYOUT(orr_joint_state, position, speed, swing, motor_force, force, torque, slack));
    EXPECT_EQ(no_limit, ORR_NO_LIMIT);
}

TEST(StandardTables, OfOverlaysHaveOneLayoutInBothLanguages) {
    EXPECT_EQ(layout_of<Sprite>(),
              C_LAYOUT(orr_sprite, image, region, start_tick, first_cell, frames, frames_per_second,
                       mode, pixels_per_metre, pivot, tiles, color, order, flip_x, flip_y, smooth,
                       billboard));
    EXPECT_EQ(layout_of<Emitter>(),
              C_LAYOUT(orr_emitter, image, region, start_tick, rate, duration, burst, seed,
                       lifetime, speed, variation, cone, half_extents, gravity, drag, spin, follow,
                       start_size, end_size, start_color, end_color, order, additive, planar,
                       smooth));
    EXPECT_EQ(layout_of<Hud>(), C_LAYOUT(orr_hud, text, font, image, region, anchor, offset, size,
                                         inset, corner_radius, text_size, align, color, background,
                                         shadow, order, hidden, smooth));
}

TEST(StandardTables, OfSoundHaveOneLayoutInBothLanguages) {
    EXPECT_EQ(layout_of<Sound>(), C_LAYOUT(orr_sound_component, file, start_tick, volume, pitch,
                                           radius, rolloff, cone, bus, loop, spatial));
    EXPECT_EQ(layout_of<SoundCone>(),
              C_LAYOUT(orr_sound_cone, inner_angle, outer_angle, outer_volume));
    EXPECT_EQ(layout_of<PlaySound>(), C_LAYOUT(orr_play_sound, file, entity, position, volume,
                                               pitch, radius, rolloff, bus, spatial));
    EXPECT_EQ(layout_of<ImpactSound>(), C_LAYOUT(orr_impact_sound, file, volume, full_impulse,
                                                 pitch, pitch_spread, radius, rolloff, bus));
    EXPECT_EQ(layout_of<Listener>(), C_LAYOUT(orr_listener, volume));
    EXPECT_EQ(layout_of<ReverbZone>(),
              C_LAYOUT(orr_reverb_zone, half_extents, fade, decay, damping, volume));
    EXPECT_EQ(layout_of<Volumes>(),
              C_LAYOUT(orr_volumes, master, effects, music, speech, ambience, menus));
    EXPECT_EQ(layout_of<AudioSettings>(), C_LAYOUT(orr_audio_settings, volume, voices,
                                                   speed_of_sound, doppler, muffling, walls));
    EXPECT_EQ(layout_of<LocalAudio>(), C_LAYOUT(orr_local_audio, listener, volume));
}

#define EXPECT_TWINS(Cpp, C, ...) EXPECT_EQ(C_LAYOUT(Cpp, __VA_ARGS__), C_LAYOUT(C, __VA_ARGS__))

TEST(PhysicsInterface, HasOneLayoutInBothLanguages) {
    EXPECT_TWINS(ColliderFilter, orr_collider_filter, mask, flags, ignore);
    EXPECT_TWINS(Ray, orr_ray, origin, direction, distance, filter);
    EXPECT_TWINS(Probe, orr_probe, collider, transform, direction, distance, filter);
    EXPECT_TWINS(Hit, orr_hit, collider, body, point, normal, distance);
    EXPECT_TWINS(Mass, orr_mass, centre, mass, inertia, inverse_inertia);
    EXPECT_TWINS(Push, orr_push, point, linear, angular);
    EXPECT_TWINS(HookedContact, orr_contact, own, other, point, normal, separation, friction,
                 restitution, surface_velocity, enabled, was_disabled);
    EXPECT_TWINS(SubstepBody, orr_substep_body, entity, centre, rotation, velocity, mass, force,
                 torque);
    EXPECT_TWINS(Line, orr_line, from, to, color);
}

} // namespace
} // namespace orrery
