// The two forms in which a profile is shown.
#pragma once

#include "remote/client.hpp"

#include <string>

namespace orrery::ctl {

/// A row for each system, with the zones inside it indented below.
std::string profile_table(const api::ProfileReply& profile);

/// The spans as Chrome trace-event JSON, which Perfetto opens.
std::string profile_trace(const api::ProfileReply& profile);

} // namespace orrery::ctl
