#pragma once

#include <orrery/abi/glsl.h>
#include <orrery/interface.hpp>

ORRERY_INTERFACE(orr_glsl, ORR_GLSL_ID);
