#pragma once

#include <orrery/abi/shell.h>
#include <orrery/interface.hpp>

ORRERY_INTERFACE(orr_shell, ORR_SHELL_ID);
