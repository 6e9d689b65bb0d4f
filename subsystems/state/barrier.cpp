#include "barrier.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace orrery::state {
namespace {

EntityRun alone(Entity entity) {
    return {{entity.slot, 1}, entity.generation};
}

/// The longest run at the start of `entities`.
EntityRun leading_run(std::span<const orr_entity> entities) {
    // Read as one number, the ids of a run count up by one.
    const auto first = std::bit_cast<std::uint64_t>(entities.front());
    std::size_t count = 1;
    while (count < entities.size() &&
           std::bit_cast<std::uint64_t>(entities[count]) == first + count) {
        ++count;
    }
    return {{entities.front().slot, static_cast<std::uint32_t>(count)},
            entities.front().generation};
}

} // namespace

Table* Barrier::table_of_kind(orr_table id, std::uint32_t kind) {
    Table* table = permissions_->to_defer(id);
    if (table != nullptr && (table->schema().kind != kind || table == &entities_->occupants())) {
        permissions_->remember({ORR_VIOLATION_ACCESS, id,
                                "used " + table->name() + " as " +
                                    (kind == ORR_TABLE_EVENT ? "an event table" : "a component") +
                                    ", which it is not"});
        return nullptr;
    }
    return table;
}

void Barrier::despawn(Entity entity) {
    if (permissions_->to_defer(entities_->occupants().id()) != nullptr) {
        add({.deed = Deed::despawn, .entities = alone(entity)});
    }
}

void Barrier::attach(orr_table id, std::span<const orr_entity> entities, const std::byte* values,
                     std::uint32_t stride) {
    Table* table = table_of_kind(id, ORR_TABLE_COMPONENT);
    if (table == nullptr) {
        return;
    }
    if (values == nullptr) {
        values = table->layout().defaults();
        stride = 0;
    }
    while (!entities.empty()) {
        const EntityRun run = leading_run(entities);
        add({.deed = Deed::attach, .table = table, .entities = run}, values, stride);
        entities = entities.subspan(run.slots.count);
        values += std::size_t{run.slots.count} * stride;
    }
}

void Barrier::detach(orr_table id, Entity entity) {
    if (Table* table = table_of_kind(id, ORR_TABLE_COMPONENT)) {
        add({.deed = Deed::detach, .table = table, .entities = alone(entity)});
    }
}

void Barrier::emit(orr_table id, const std::byte* events, std::uint32_t count) {
    Table* table = table_of_kind(id, ORR_TABLE_EVENT);
    if (table != nullptr && count != 0) {
        add({.deed = Deed::emit, .table = table, .entities = {{0, count}, 0}}, events,
            table->row_bytes());
    }
}

void Barrier::add(Waiting change, const std::byte* values, std::size_t stride) {
    change.position = jobs_.position();
    std::unique_lock lock(mutex_, std::defer_lock);
    if ((change.position & ORR_POSITION_PARALLEL) != 0) {
        lock.lock();
    }

    change.values = values_.size();
    if (values != nullptr) {
        const std::uint32_t size = change.table->row_bytes();
        change.stride = stride == 0 ? 0 : size;
        for (std::uint32_t i = 0; i < (stride == 0 ? 1 : change.entities.slots.count); ++i) {
            values_.insert(values_.end(), values + i * stride, values + i * stride + size);
        }
    }
    waiting_.push_back(change);
}

void Barrier::sort_unsettled() {
    const std::span unsettled = std::span(waiting_).subspan(settled_);
    if (!std::ranges::is_sorted(unsettled, {}, &Waiting::position)) {
        std::ranges::stable_sort(unsettled, {}, &Waiting::position);
    }
    if (values_.empty()) {
        values_.emplace_back(); // A tag has no bytes, and still needs an address.
    }
}

void Barrier::perform(const Waiting& change) {
    const Entity entity{change.entities.slots.first, change.entities.generation};
    const std::byte* values = values_.data() + change.values;
    switch (change.deed) {
    case Deed::despawn:
        entities_->despawn(entity);
        break;
    case Deed::attach:
        entities_->attach(*change.table, change.entities, values, change.stride);
        break;
    case Deed::detach:
        entities_->detach(*change.table, entity);
        break;
    case Deed::emit:
        events_->stage(*change.table, values, change.entities.slots.count);
        break;
    }
}

void Barrier::apply(std::uint64_t author) {
    if (!waiting_.empty()) {
        sort_unsettled();
        entities_->prepare_barrier();
    }
    for (const Waiting& change : waiting_) {
        perform(change);
    }
    events_->publish(author);
}

void Barrier::settle() {
    if (jobs_.in_parallel_loop()) {
        permissions_->remember({ORR_VIOLATION_ACCESS, 0, "settled inside a parallel loop"});
        return;
    }
    if (settled_ == waiting_.size()) {
        return;
    }
    sort_unsettled();
    entities_->prepare_settling();
    unsettled_.assign(waiting_.begin() + static_cast<std::ptrdiff_t>(settled_), waiting_.end());
    waiting_.resize(settled_);
    try {
        for (const Waiting& change : unsettled_) {
            if (change.deed == Deed::despawn || change.deed == Deed::emit) {
                waiting_.push_back(change);
            } else if (change.deed == Deed::attach && change.table == &entities_->parents()) {
                settle_parents(change);
            } else {
                perform(change);
            }
        }
    } catch (const Violation& violation) {
        permissions_->remember(violation);
    } catch (const std::bad_alloc&) {
        permissions_->remember({ORR_VIOLATION_STRUCTURE, 0, "ran out of memory"});
    }
    settled_ = waiting_.size();
}

/// The child of a dead parent waits for the barrier to go, so that no entity dies under a system.
void Barrier::settle_parents(const Waiting& change) {
    for (std::uint32_t i = 0; i < change.entities.slots.count; ++i) {
        Waiting one = change;
        one.entities.slots = {change.entities.slots.first + i, 1};
        one.values += std::size_t{i} * change.stride;
        Parent parent;
        std::memcpy(&parent, &values_[one.values], sizeof parent);
        if (parent.entity && !entities_->alive(parent.entity)) {
            one.deed = Deed::despawn;
            waiting_.push_back(one);
        } else {
            perform(one);
        }
    }
}

void Barrier::clear() {
    waiting_.clear();
    settled_ = 0;
    values_.clear();
    events_->drop_staged();
}

} // namespace orrery::state
