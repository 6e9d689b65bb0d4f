#pragma once

#include "activity.hpp"
#include "contacts/contacts.hpp"
#include "joints/joints.hpp"
#include "objects.hpp"

#include <orrery/host.hpp>

namespace orrery::physics {

/// Acts on all that differs from what the last step left: removes the contacts of what is gone,
/// wakes what an edit disturbs, and brings the records up to date.
void take_edits(const Tables& tables, const Step& step, Host host, Objects& objects,
                Activity& activity, Contacts& contacts, Joints& joints);

} // namespace orrery::physics
