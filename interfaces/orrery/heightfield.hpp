// Reads a height field: `resources.acquire<orr_heightfield>("valley.png")`.
#pragma once

#include <orrery/abi/heightfield.h>
#include <orrery/interface.hpp>

ORRERY_INTERFACE(orr_heightfield, ORR_HEIGHTFIELD_ID);
