#include "event_queue.hpp"

#include <algorithm>

namespace orrery::state {
namespace {

/// Takes the rows of the batches that are over out of `table`, and closes the gaps.
void compact(Table& table, const std::vector<EventBatch>& batches,
             const std::function<bool(const EventBatch&)>& is_over) {
    const std::uint32_t total = table.row_count();
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    for (const EventBatch& batch : batches) {
        if (batch.table != table.name_hash()) {
            continue;
        }
        const auto count = static_cast<std::uint32_t>(batch.count);
        if (!is_over(batch)) {
            for (std::uint32_t i = 0; from != to && i < count; ++i) {
                table.put_bytes({to + i, 1}, table.read(from + i), 0);
            }
            to += count;
        }
        from += count;
    }
    table.erase({to, total - to});
}

} // namespace

EventQueue::EventQueue(const TableSet& tables)
    : tables_(&tables), clock_(&tables.standard<WorldClock>()),
      batches_(&tables.standard<EventBatch>()) {}

void EventQueue::stage(Table& table, const std::byte* events, std::uint32_t count) {
    Staged& staged = staged_[table.name_hash()];
    staged.table = &table;
    staged.count += count;
    staged.rows.insert(staged.rows.end(), events, events + std::size_t{count} * table.row_bytes());
}

void EventQueue::publish(std::uint64_t author) {
    if (author != 0) {
        expire([author](const EventBatch& batch) { return batch.author == author; });
    }
    for (const auto& [name_hash, staged] : staged_) {
        Table& table = *staged.table;
        const std::byte* rows =
            staged.rows.empty() ? table.layout().defaults() : staged.rows.data();
        table.put_bytes({table.row_count(), staged.count}, rows, table.row_bytes());
        batches_->put_as(batches_->row_count(),
                         EventBatch{name_hash, author, tick(), staged.count});
    }
    staged_.clear();
}

void EventQueue::end_tick() {
    expire([now = tick()](const EventBatch& batch) { return batch.tick != now; });
}

void EventQueue::expire(const std::function<bool(const EventBatch&)>& is_over) {
    const std::uint32_t total = batches_->row_count();
    std::vector<EventBatch> batches;
    batches.reserve(total);
    for (std::uint32_t row = 0; row < total; ++row) {
        batches.push_back(*batches_->read_as<EventBatch>(row));
    }
    if (std::ranges::none_of(batches, is_over)) {
        return;
    }

    for (const auto& table : tables_->all()) {
        if (table->schema().kind == ORR_TABLE_EVENT && !table->is_retired()) {
            compact(*table, batches, is_over);
        }
    }
    std::erase_if(batches, is_over);
    const auto kept = static_cast<std::uint32_t>(batches.size());
    batches_->put_bytes({0, kept}, reinterpret_cast<const std::byte*>(batches.data()),
                        sizeof(EventBatch));
    batches_->erase({kept, total - kept});
}

} // namespace orrery::state
