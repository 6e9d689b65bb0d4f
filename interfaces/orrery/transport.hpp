#pragma once

#include <orrery/abi/transport.h>
#include <orrery/interface.hpp>

ORRERY_INTERFACE(orr_transport, ORR_TRANSPORT_ID);
