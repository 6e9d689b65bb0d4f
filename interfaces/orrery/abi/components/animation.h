/// The rows of the tables of animation. <orrery/components/animation.hpp> and
/// <orrery/components/animation_controls.hpp> give each field's meaning, default and range.
#ifndef ORRERY_ABI_COMPONENTS_ANIMATION_H
#define ORRERY_ABI_COMPONENTS_ANIMATION_H

#include <orrery/abi/schema.h>

ORR_BEGIN_C

typedef struct orr_animator {
    orr_blob clip;
    float speed;
    float fade;
    float start;
    bool loop;
    bool restart;
    uint8_t padding[2];
} orr_animator;

typedef struct orr_playback_track {
    orr_blob motion;
    orr_blob clip;
    orr_blob other_clip;
    double phase;
    double step;
    float weight;
    float weight_before;
    float share;
    float share_before;
    float speed;
    bool loop;
    uint8_t padding[3];
} orr_playback_track;

typedef struct orr_playback {
    orr_run tracks;
    bool ended;
    uint8_t padding[3];
} orr_playback;

/// The row of "animation_parameters", "animation_blends", "animation_layers", "clip_markers",
/// "limb_ik" and "look_ik". Its elements lie in the table "NAME.list".
typedef struct orr_animation_list {
    orr_run list;
} orr_animation_list;

typedef struct orr_animation_parameter {
    orr_blob name;
    float value;
    uint32_t padding;
} orr_animation_parameter;

typedef struct orr_blend_point {
    orr_blob clip;
    float at;
    uint32_t padding;
} orr_blend_point;

typedef struct orr_animation_blend {
    orr_blob name;
    orr_blob parameter;
    orr_run points;
} orr_animation_blend;

typedef struct orr_animation_layer {
    orr_blob clip;
    orr_blob mask;
    float weight;
    float speed;
    bool loop;
    bool additive;
    uint8_t padding[6];
    orr_blob playing;
    double phase;
    double step;
} orr_animation_layer;

typedef struct orr_animation_state {
    orr_blob name;
    orr_blob clip;
    float speed;
    bool loop;
    uint8_t padding[3];
} orr_animation_state;

typedef struct orr_animation_transition {
    orr_blob from;
    orr_blob to;
    orr_blob parameter;
    orr_blob trigger;
    float above;
    float below;
    float fade;
    bool at_end;
    uint8_t padding[3];
} orr_animation_transition;

typedef struct orr_animation_machine {
    orr_blob state;
    orr_blob entered;
    orr_run states;
    orr_run transitions;
} orr_animation_machine;

typedef struct orr_clip_marker {
    orr_blob clip;
    orr_blob name;
    float time;
    uint32_t padding;
} orr_clip_marker;

typedef struct orr_clip_event {
    orr_entity entity;
    orr_blob clip;
    orr_blob name;
} orr_clip_event;

typedef struct orr_root_motion {
    orr_blob joint;
    bool turn;
    bool move;
    uint8_t padding[6];
    float velocity[3];
    float turn_speed;
} orr_root_motion;

typedef struct orr_limb_target {
    orr_blob joint;
    orr_entity target;
    double position[3];
    float pole[3];
    float weight;
    bool keep_rotation;
    uint8_t padding[7];
} orr_limb_target;

typedef struct orr_look_target {
    orr_blob joint;
    orr_entity target;
    double position[3];
    float facing[3];
    float weight;
    float limit;
    uint32_t padding;
} orr_look_target;

typedef struct orr_attachment {
    orr_blob joint;
    float position[3];
    float rotation[4];
    float scale[3];
} orr_attachment;

ORR_END_C
#endif
