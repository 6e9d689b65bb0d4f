/// The lasting loads on colliders, of which contact events tell nothing. A physics subsystem
/// provides it beside `orrery.physics/1`.
#ifndef ORRERY_ABI_CONTACT_FORCES_H
#define ORRERY_ABI_CONTACT_FORCES_H

#include <orrery/abi/base.h>

ORR_BEGIN_C

#define ORR_CONTACT_FORCES_ID "orrery.contact_forces/1"

typedef struct orr_contact_forces {
    uint32_t struct_size;
    uint32_t padding;
    void* instance;

    /// Any phase, but not from a hook; the caller declares no table for it. Gives the force with
    /// which other colliders pressed on this one as the last step ended: the sum of the forces
    /// along its contacts' normals, so two that oppose each other add up. It lasts while the bodies
    /// sleep, and is zero for a sensor and for an entity with no collider. The measure of a blow is
    /// the impulse of its "hit" event.
    orr_status (*read_total)(const struct orr_contact_forces* self, orr_entity collider,
                             float* newtons, orr_error* error);
} orr_contact_forces;

ORR_END_C
#endif
