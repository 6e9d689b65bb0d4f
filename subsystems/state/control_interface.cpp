#include "control_interface.hpp"

#include "validation.hpp"

#include <algorithm>

namespace orrery::state {

ControlInterface::ControlInterface(Store& store)
    : store_(&store), clock_(&store.tables.standard<WorldClock>()),
      abi_(table_for<orr_state_control>(*this)) {
    abi_.begin = method<&ControlInterface::begin>;
    abi_.commit = method<&ControlInterface::commit>;
    abi_.abandon = method<&ControlInterface::abandon>;
    abi_.begin_tick = method<&ControlInterface::begin_tick>;
    abi_.end_tick = method<&ControlInterface::end_tick>;
    abi_.snapshot = method<&ControlInterface::snapshot>;
    abi_.restore = method<&ControlInterface::restore>;
    abi_.release = method<&ControlInterface::release>;
    abi_.hash = method<&ControlInterface::hash>;
    abi_.hash_blocks = method<&ControlInterface::hash_blocks>;
    abi_.validate = method<&ControlInterface::validate>;
    abi_.set_checks = method<&ControlInterface::set_checks>;
    abi_.statistics = method<&ControlInterface::statistics>;
    abi_.retire = method<&ControlInterface::retire>;
}

void ControlInterface::begin(const orr_scope* scope) {
    author_ = scope->author;

    // The change cursor moves on, so that derived data can tell this scope from the time before it.
    store_->tables.settle();
    store_->permissions.begin(*scope);
}

void ControlInterface::commit(orr_violation* violation) {
    *violation = {};
    std::optional<Violation> broken = store_->permissions.end();
    try {
        if (!broken) {
            apply_and_check();
        }
    } catch (const Violation& found) {
        broken = found;
    } catch (const std::bad_alloc&) {
        broken.emplace(ORR_VIOLATION_STRUCTURE, 0, "ran out of memory");
    }
    finish_scope(broken, *violation);
}

void ControlInterface::apply_and_check() {
    store_->barrier.apply(author_);
    if ((checks_ & ORR_CHECK_FINITE) != 0) {
        finite_check_.run(store_->tables, store_->blobs, store_->jobs);
    }
    if ((checks_ & ORR_CHECK_POINTERS) != 0) {
        pointer_check_.run(store_->tables);
    }
}

void ControlInterface::abandon(orr_violation* violation) {
    *violation = {};
    finish_scope(store_->permissions.end(), *violation);
}

void ControlInterface::finish_scope(std::optional<Violation> broken, orr_violation& where) {
    if (Root* before = store_->permissions.take_trespassed_root()) {
        Table& table = *store_->tables.find(broken->where().table);
        broken = locate_change(*broken, table, *before);
        table.pages().release(before);
    }
    store_->barrier.clear();
    store_->tables.settle();
    if (broken) {
        where = broken->where();
        throw Violation(*broken);
    }
}

void ControlInterface::begin_tick() {
    ++reinterpret_cast<WorldClock*>(clock_->write(0))->tick;
    store_->tables.settle();
}

void ControlInterface::end_tick() {
    store_->events.end_tick();
    store_->tables.settle();
    pointer_check_.end_tick();
    if (store_->blobs.wants_collecting()) {
        store_->history.collect(store_->blobs);
    }
}

orr_snapshot ControlInterface::snapshot() {
    return store_->history.take();
}

void ControlInterface::restore(orr_snapshot snapshot) {
    store_->history.restore(snapshot);
}

void ControlInterface::release(orr_snapshot snapshot) {
    store_->history.release(snapshot);
}

std::uint64_t ControlInterface::hash() {
    std::uint64_t sum = 0;
    for (const auto& table : store_->tables.all()) {
        sum += table->is_hashed() ? table->pages().hash() : 0;
    }
    return sum;
}

std::uint64_t ControlInterface::hash_blocks(orr_table id, orr_run blocks) {
    Table* table = store_->tables.find(id);
    if (table == nullptr || !table->is_hashed()) {
        return 0;
    }
    PageTree& pages = table->pages();
    const std::uint64_t whole = pages.hash();
    if (blocks.first == 0 && blocks.count >= ORR_MAX_ROWS / block_rows) {
        return whole;
    }

    const std::uint64_t end = std::uint64_t{blocks.first} + blocks.count;
    std::uint64_t sum = 0;
    for (std::uint32_t index = pages.next_present(blocks.first / pages.page_blocks());
         index != no_page && std::uint64_t{index} * pages.page_blocks() < end;
         index = pages.next_present(index + 1)) {
        for (std::uint32_t block = 0; block < pages.page_blocks(); ++block) {
            const std::uint32_t number = index * pages.page_blocks() + block;
            if (number >= blocks.first && number < end) {
                sum += pages.cached_hash(*pages.find(index), block);
            }
        }
    }
    return sum;
}

void ControlInterface::validate() const {
    state::validate(store_->tables, store_->blobs);
}

void ControlInterface::set_checks(std::uint32_t checks) {
    checks_ = checks;
    pointer_check_.clear();
}

void ControlInterface::statistics(orr_state_statistics* out) const {
    const Ledger& ledger = store_->tables.ledger();
    out->snapshots = static_cast<std::uint32_t>(store_->history.count());
    out->bytes = store_->blobs.bytes();
    out->pages = 0;
    out->blobs = store_->blobs.count();
    out->pages_copied = ledger.pages_copied;
    out->blocks_hashed = ledger.blocks_hashed;
    for (const auto& table : store_->tables.all()) {
        out->bytes += table->pages().bytes_in_use();
        out->pages += table->pages().pages_in_use();
    }
}

} // namespace orrery::state
