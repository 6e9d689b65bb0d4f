#pragma once

#include "blob_store.hpp"
#include "table_set.hpp"

namespace orrery::state {

/// Throws if the tables hold something that no run could have made, as a damaged save might.
void validate(const TableSet& tables, const BlobStore& blobs);

} // namespace orrery::state
