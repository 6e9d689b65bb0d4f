#pragma once

#include <orrery/abi/panorama.h>
#include <orrery/interface.hpp>

ORRERY_INTERFACE(orr_panorama, ORR_PANORAMA_ID);
