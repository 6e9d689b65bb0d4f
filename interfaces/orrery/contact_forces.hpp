#pragma once

#include <orrery/abi/contact_forces.h>
#include <orrery/fields.hpp>
#include <orrery/interface.hpp>

ORRERY_INTERFACE(orr_contact_forces, ORR_CONTACT_FORCES_ID);

namespace orrery {

/// How hard other colliders press on this one, in newtons. <orrery/abi/contact_forces.h> has the
/// contract.
inline float contact_force(const orr_contact_forces& forces, Entity collider) {
    float newtons = 0;
    call(forces, &orr_contact_forces::read_total, to_abi(collider), &newtons);
    return newtons;
}

} // namespace orrery
