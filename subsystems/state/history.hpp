#pragma once

#include "blob_store.hpp"
#include "table_set.hpp"

#include <orrery/abi/state_control.h>

#include <cstddef>
#include <map>
#include <vector>

namespace orrery::state {

/// The snapshots of a world.
class History {
public:
    explicit History(TableSet& tables) : tables_(&tables) {}
    History(const History&) = delete;
    History& operator=(const History&) = delete;
    ~History();

    orr_snapshot take();
    void restore(orr_snapshot snapshot);
    void release(orr_snapshot snapshot);

    [[nodiscard]] std::size_t count() const { return snapshots_.size(); }

    /// Frees the blobs that neither the world nor a snapshot names.
    void collect(BlobStore& blobs) const;

private:
    /// A root for each table that there was, null for a local one.
    using Roots = std::vector<Root*>;

    void drop_orphaned_local_rows(const Roots& roots);

    TableSet* tables_;
    std::map<orr_snapshot, Roots> snapshots_;
    orr_snapshot newest_ = 0;
};

} // namespace orrery::state
