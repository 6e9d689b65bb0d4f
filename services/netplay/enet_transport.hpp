#pragma once

#include <orrery/transport.hpp>

#include <memory>

namespace orrery::netplay {

/// The default transport: ENet over UDP and IPv4, with addresses of the form "HOST:PORT".
std::shared_ptr<const orr_transport> make_enet_transport();

} // namespace orrery::netplay
