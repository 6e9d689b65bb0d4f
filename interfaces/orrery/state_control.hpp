#pragma once

#include <orrery/abi/state_control.h>
#include <orrery/world.hpp>

ORRERY_INTERFACE(orr_state_control, ORR_STATE_CONTROL_ID);
