#pragma once

#include "reflection/world_reader.hpp"
#include "remote/client.hpp"

namespace orrery {

/// One page of a query. Its status is left unset.
api::QueryReply run_query(const WorldReader& reader, const api::QueryRequest& request);

} // namespace orrery
