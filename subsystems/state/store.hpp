#pragma once

#include "barrier.hpp"
#include "blob_store.hpp"
#include "entity_store.hpp"
#include "event_queue.hpp"
#include "history.hpp"
#include "permissions.hpp"
#include "table_set.hpp"

namespace orrery::state {

/// The parts of one world, which its two interfaces share.
struct Store {
    explicit Store(Jobs pool)
        : jobs(pool), permissions(tables, jobs), barrier(permissions, entities, events, jobs) {}

    Jobs jobs;
    TableSet tables;
    BlobStore blobs;
    History history{tables};
    EventQueue events{tables};
    EntityStore entities{tables, events};
    Permissions permissions;
    Barrier barrier;
};

} // namespace orrery::state
