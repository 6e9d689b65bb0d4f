#pragma once

#include "entity_store.hpp"
#include "event_queue.hpp"
#include "permissions.hpp"

#include <orrery/jobs.hpp>

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

namespace orrery::state {

/// Holds the changes that wait for the end of a scope. Any thread may add to it.
class Barrier {
public:
    Barrier(Permissions& permissions, EntityStore& entities, EventQueue& events, Jobs jobs)
        : permissions_(&permissions), entities_(&entities), events_(&events), jobs_(jobs) {}

    void despawn(Entity entity);
    void attach(orr_table id, std::span<const orr_entity> entities, const std::byte* values,
                std::uint32_t stride);
    void detach(orr_table id, Entity entity);
    void emit(orr_table id, const std::byte* events, std::uint32_t count);

    /// Applies the changes in the order in which one thread would have made them.
    void apply(std::uint64_t author);

    /// Applies the attaches and detaches alone. It looks at each waiting change once in a scope.
    void settle();

    void clear();

private:
    enum class Deed : std::uint8_t { despawn, attach, detach, emit };

    struct Waiting {
        Deed deed;
        Table* table = nullptr;
        EntityRun entities{};
        std::uint32_t stride = 0;
        std::size_t values = 0; ///< An offset into `values_`.
        std::uint64_t position = 0;
    };

    Table* table_of_kind(orr_table id, std::uint32_t kind);

    /// Copies `count` values for the change, or one if `stride` is zero.
    void add(Waiting change, const std::byte* values = nullptr, std::size_t stride = 0);

    /// Puts the changes that `settle` has not seen in order.
    void sort_unsettled();
    void settle_parents(const Waiting& change);
    void perform(const Waiting& change);

    Permissions* permissions_;
    EntityStore* entities_;
    EventQueue* events_;
    Jobs jobs_;
    std::mutex mutex_;
    std::vector<Waiting> waiting_;

    /// The first so many of `waiting_` are despawns and events, in order.
    std::size_t settled_ = 0;
    std::vector<Waiting> unsettled_; ///< Kept for its memory.
    std::vector<std::byte> values_;
};

} // namespace orrery::state
