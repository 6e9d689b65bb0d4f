// The tables of the subsystem "animation", beside the standard `animator`.
// <orrery/abi/components/animation.h> has them for C, and docs/guides/animation.md says what they
// do.
//
// A joint is any node of the model, by name or number. A phase is a share of a clip, from 0 to 1.
#pragma once

#include <orrery/components/animation.hpp>

#include <limits>

namespace orrery {

/// A clip or a blend that has a part in the pose. With the values of a tick before, a frame can
/// fall between two ticks.
struct PlaybackTrack {
    Text motion; ///< What `animator.clip` was when it began.
    Text clip;
    Text other_clip;  ///< Of a blend: the one that has `share` of the track.
    double phase = 0; ///< A share of the clip.
    double step = 0;  ///< What the last tick added to the phase.
    float weight = 1; ///< Its part in the pose.
    float weight_before = 1;
    float share = 0;
    float share_before = 0;
    float speed = 1;
    bool loop = true;
    Padding<3> padding;
};
ORRERY_STRUCT(PlaybackTrack, motion, clip, other_clip, (phase, .min = 0, .max = 1), step,
              (weight, .min = 0, .max = 1), (weight_before, .min = 0, .max = 1),
              (share, .min = 0, .max = 1), (share_before, .min = 0, .max = 1), speed, loop,
              padding);

/// The subsystem keeps one for each animator.
struct Playback {
    Owned<PlaybackTrack> tracks; ///< The animator's clip, then those that are fading out.
    bool ended = false;          ///< The first track stands at its end, or has just looped.
    Padding<3> padding;
};
ORRERY_REFLECT(Playback, "playback", ORR_TABLE_COMPONENT, ORR_TABLE_WORKING, tracks, ended,
               padding);

struct AnimationParameter {
    Text name;
    float value = 0;
    Padding<4> padding;
};
ORRERY_STRUCT(AnimationParameter, name, value, padding);

/// The numbers that blends and transitions follow.
struct AnimationParameters {
    Owned<AnimationParameter> list;
};
ORRERY_REFLECT(AnimationParameters, "animation_parameters", ORR_TABLE_COMPONENT, 0, list);

struct BlendPoint {
    Text clip;
    float at = 0; ///< The parameter's value at which this clip plays alone.
    Padding<4> padding;
};
ORRERY_STRUCT(BlendPoint, clip, at, padding);

/// Clips that play at one phase, mixed by a parameter.
struct AnimationBlend {
    Text name;                ///< By which `animator.clip` chooses it.
    Text parameter;           ///< The name of one of the entity's `animation_parameters`.
    Owned<BlendPoint> points; ///< In rising order.
};
ORRERY_STRUCT(AnimationBlend, name, parameter, points);

/// Mixes of clips, which an animator plays as it would a clip.
struct AnimationBlends {
    Owned<AnimationBlend> list;
};
ORRERY_REFLECT(AnimationBlends, "animation_blends", ORR_TABLE_COMPONENT, 0, list);

/// A clip that plays over the animator's, on the properties that it has keys for.
struct AnimationLayer {
    Text clip;
    Text mask; ///< Only this joint and those below it are moved. Empty: all.
    float weight = 1;
    float speed = 1;
    bool loop = true;
    bool additive = false; ///< Adds how the clip differs from its own first keys.
    Padding<6> padding;

    /// The subsystem sets it.
    Text playing;     ///< A `clip` that differs from this begins from its start.
    double phase = 0; ///< A share of the clip.
    double step = 0;  ///< What the last tick added to the phase.
};
ORRERY_STRUCT(AnimationLayer, clip, mask, (weight, .min = 0, .max = 1), speed, loop, additive,
              padding, playing, (phase, .min = 0, .max = 1), step);

/// Clips that play over the animator's.
struct AnimationLayers {
    Owned<AnimationLayer> list; ///< Each lies over those before it.
};
ORRERY_REFLECT(AnimationLayers, "animation_layers", ORR_TABLE_COMPONENT, 0, list);

/// What the animator is set to when the machine enters it.
struct AnimationState {
    Text name;
    Text clip; ///< Empty: the clip or blend that has the state's name.
    float speed = 1;
    bool loop = true;
    Padding<3> padding;
};
ORRERY_STRUCT(AnimationState, name, clip, speed, loop, padding);

/// It is taken when all the conditions that it gives hold.
struct AnimationTransition {
    Text from; ///< Empty: any state but `to`.
    Text to;
    Text parameter; ///< It must lie between `above` and `below`.
    Text trigger;   ///< A parameter that must not be zero. Taking the transition zeroes it.
    float above = std::numeric_limits<float>::lowest();
    float below = std::numeric_limits<float>::max();
    float fade = 0.2F;   ///< The seconds of the cross-fade.
    bool at_end = false; ///< The clip must have ended, or just looped.
    Padding<3> padding;
};
ORRERY_STRUCT(AnimationTransition, from, to, parameter, trigger, above, below, (fade, .min = 0),
              at_end, padding);

/// Sets its entity's animator by states and transitions, and gives it one if it has none.
struct AnimationMachine {
    Text state;   ///< Empty: the first. Setting it goes there.
    Text entered; ///< The state that the animator was last set for.
    Owned<AnimationState> states;
    Owned<AnimationTransition> transitions; ///< A tick takes the first that holds.
};
ORRERY_REFLECT(AnimationMachine, "animation_machine", ORR_TABLE_COMPONENT, 0, state, entered,
               states, transitions);

struct ClipMarker {
    Text clip;
    Text name;
    float time = 0; ///< In seconds.
    Padding<4> padding;
};
ORRERY_STRUCT(ClipMarker, clip, name, (time, .min = 0), padding);

/// Moments of clips, each of which makes a `clip_event` when playback passes it.
struct ClipMarkers {
    Owned<ClipMarker> list;
};
ORRERY_REFLECT(ClipMarkers, "clip_markers", ORR_TABLE_COMPONENT, 0, list);

/// An entity's playback has passed one of its markers.
struct ClipEvent {
    Entity entity;
    Text clip;
    Text name; ///< The marker's.
};
ORRERY_REFLECT(ClipEvent, "clip_event", ORR_TABLE_EVENT, 0, entity, clip, name);

/// Takes a joint's travel along the model's X and Z out of the pose, and gives it to the entity.
struct RootMotion {
    Text joint;        ///< A node of the model, by name or number.
    bool turn = false; ///< The same for its turning around Y.
    bool move = true;  ///< False leaves the transform alone, for game code to use the next two.
    Padding<6> padding;

    /// The subsystem sets it, in the frame that the entity's transform is relative to.
    Vec3 velocity;
    float turn_speed = 0;
};
ORRERY_REFLECT(RootMotion, "root_motion", ORR_TABLE_COMPONENT, 0, joint, turn, move, padding,
               velocity, turn_speed);

/// Bends a joint's parent and grandparent so that it reaches a point.
struct LimbTarget {
    Text joint;
    Entity target;
    DVec3 position;   ///< In the frame of `target`; without one, in the world.
    Vec3 pole;        ///< Where the knee or elbow points, in the model's frame. Zero: as animated.
    float weight = 1; ///< Eases it in.
    bool keep_rotation = false; ///< The joint faces as animated, as a foot should.
    Padding<7> padding;
};
ORRERY_STRUCT(LimbTarget, joint, target, position, pole, (weight, .min = 0, .max = 1),
              keep_rotation, padding);

/// Bends limbs so that their ends reach points.
struct LimbIk {
    Owned<LimbTarget> list;
};
ORRERY_REFLECT(LimbIk, "limb_ik", ORR_TABLE_COMPONENT, 0, list);

/// Turns a joint to face a point.
struct LookTarget {
    Text joint;
    Entity target;
    DVec3 position;       ///< In the frame of `target`; without one, in the world.
    Vec3 facing{0, 0, 1}; ///< Where the joint faces at rest, in the model's frame.
    float weight = 1;     ///< Eases it in.
    float limit = 1.4F;   ///< The greatest angle by which it is turned.
    Padding<4> padding;
};
ORRERY_STRUCT(LookTarget, joint, target, position, facing, (weight, .min = 0, .max = 1),
              (limit, .min = 0), padding);

/// Turns joints so that they face points.
struct LookIk {
    Owned<LookTarget> list;
};
ORRERY_REFLECT(LookIk, "look_ik", ORR_TABLE_COMPONENT, 0, list);

/// Keeps the entity's transform at a joint of its parent's model, with an offset in that joint's
/// frame.
struct Attachment {
    Text joint; ///< A node of that model, by name or number.
    Vec3 position;
    Quat rotation;
    Vec3 scale{1, 1, 1};
};
ORRERY_REFLECT(Attachment, "attachment", ORR_TABLE_COMPONENT, 0, joint, position, rotation, scale);

} // namespace orrery
