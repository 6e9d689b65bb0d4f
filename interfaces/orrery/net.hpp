#pragma once

#include <orrery/abi/net.h>
#include <orrery/interface.hpp>

ORRERY_INTERFACE(orr_net, ORR_NET_ID);
