/// Makes the entities of a scene file inside a tick, and knows what the world's own scene declares.
/// The engine offers this to each module that lists it.
#ifndef ORRERY_ABI_SCENE_H
#define ORRERY_ABI_SCENE_H

#include <orrery/abi/components.h>
#include <orrery/abi/schema.h>

ORR_BEGIN_C

#define ORR_SCENE_ID "orrery.scene/1"

enum {
    /// The entities get their names, and the call fails if one is taken. Without it, a name only
    /// serves references within the file.
    ORR_SCENE_KEEP_NAMES = 1,

    /// With that, a name may be taken already. It is for a caller that will despawn one of the two.
    ORR_SCENE_ALLOW_NAMESAKES = 2
};

typedef struct orr_scene_instance {
    uint32_t struct_size;
    uint32_t flags;

    /// A resource's name. The modules that the file needs start when a scene or an edit names it in
    /// a resource field; otherwise they must be running.
    orr_str file;

    /// Of the file's origin. It moves each entity that has no parent, and is the first, has a
    /// transform or has children. These all get a transform.
    orr_transform placement;
} orr_scene_instance;

typedef struct orr_scene {
    uint32_t struct_size;
    uint32_t padding;
    void* instance;

    /// In a system or a command that declares ORR_ACCESS_WRITES_ALL. Spawns the file's entities at
    /// once, in its order, and writes their slots to `slots`; their components arrive at the
    /// barrier. An entity field names one of the file's own, else one of the world. All but the
    /// entities is ignored. A file that gives owned rows makes it call `settle`, and so must not be
    /// made during a loop. After a failure the caller must fail too, as some entities may be left.
    orr_status (*instantiate)(const struct orr_scene* self, const orr_scene_instance* instance,
                              orr_run* slots, orr_error* error);

    /// Any phase. Fails, and suggests another, unless the world's scene declares the action. It is
    /// for a module that takes the name from a field or a script: an unknown action reads as zero.
    orr_status (*check_action)(const struct orr_scene* self, orr_str action, orr_error* error);
} orr_scene;

ORR_END_C
#endif
