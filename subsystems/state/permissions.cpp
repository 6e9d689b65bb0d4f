#include "permissions.hpp"

#include <orrery/components.hpp>

#include <span>
#include <utility>

namespace orrery::state {
namespace {

Violation in_parallel_loop(const Table& table) {
    return {ORR_VIOLATION_ACCESS, table.id(),
            "opened " + table.name() +
                " for writing inside a parallel loop; open its rows before the loop"};
}

} // namespace

Permissions::Permissions(const TableSet& tables, Jobs jobs)
    : tables_(&tables), jobs_(jobs),
      always_readable_{&tables.standard<WorldClock>(), &tables.standard<Occupant>(),
                       &tables.standard<Name>(), &tables.standard<Parent>()} {}

void Permissions::begin(const orr_scope& scope) {
    first_.reset();
    kind_ = scope.kind;
    depth_ = 0;
    add_level(scope.access);
}

std::optional<Violation> Permissions::end() {
    depth_ = 0;
    return std::exchange(first_, std::nullopt);
}

void Permissions::push(const orr_access& access) {
    if (in_scope()) {
        add_level(access);
    }
}

void Permissions::add_level(const orr_access& access) {
    if (rights_.size() <= depth_) {
        rights_.resize(depth_ + 1);
    }
    std::vector<std::uint8_t>& rights = rights_[depth_++];
    rights.assign(tables_->all().size() + 1, 0);

    if (access.flags != 0) {
        const bool writes = (access.flags & ORR_ACCESS_WRITES_ALL) != 0;
        for (const auto& table : tables_->all()) {
            grant(rights, table.get(), writes ? may_read | may_write : may_read);
        }
    }
    for (const Table* table : always_readable_) {
        rights[table->id()] |= may_read;
    }
    for (const orr_table id : std::span(access.reads, access.read_count)) {
        grant(rights, tables_->find(id), may_read);
    }
    for (const orr_table id : std::span(access.writes, access.write_count)) {
        grant(rights, tables_->find(id), may_read | may_write);
    }
}

void Permissions::pop() {
    if (depth_ > 1) {
        --depth_;
    }
}

std::uint8_t Permissions::limit_of(const Table& table) const {
    if (kind_ == ORR_SCOPE_TICK && table.is_local()) {
        return 0;
    }
    return kind_ == ORR_SCOPE_PRESENTATION && !table.is_local() ? may_read : may_read | may_write;
}

void Permissions::grant(std::vector<std::uint8_t>& rights, const Table* table,
                        std::uint8_t right) const {
    if (table == nullptr) {
        return;
    }
    rights[table->id()] |= static_cast<std::uint8_t>(right & limit_of(*table));
    for (const OwnedField& field : table->owned_fields()) {
        grant(rights, field.rows, right);
    }
}

Table* Permissions::to_open(orr_table id) {
    Table* table = allowed(id, may_write) ? tables_->find(id) : trespass(id);
    if (table == nullptr) {
        return nullptr;
    }
    if (table->is_guarded() || table->schema().kind == ORR_TABLE_EVENT) {
        remember(
            {ORR_VIOLATION_ACCESS, id,
             "opened " + table->name() + " for writing, whose rows cannot be changed in place"});
        return nullptr;
    }
    if (jobs_.in_parallel_loop()) {
        remember(in_parallel_loop(*table));
        return nullptr;
    }
    table->lend(tables_->ledger().epoch);
    return table;
}

Table* Permissions::trespass(orr_table id) {
    Table* table = tables_->find(id);
    const bool possible = table != nullptr && in_scope() && (limit_of(*table) & may_write) != 0 &&
                          !jobs_.in_parallel_loop();
    if (possible && !first_ && table->pages().opened().empty()) {
        trespassed_root_ = table->pages().share();
    }
    refuse(id, may_write);
    return possible ? table : nullptr;
}

Table& Permissions::to_change(orr_table id) {
    Table* table = to_defer(id);
    if (table == nullptr) {
        throw refusal(id, may_write);
    }
    if (jobs_.in_parallel_loop()) {
        remember(in_parallel_loop(*table));
        throw in_parallel_loop(*table);
    }
    table->lend(tables_->ledger().epoch);
    return *table;
}

Violation Permissions::refusal(orr_table id, std::uint8_t right) const {
    const Table* table = tables_->find(id);
    if (table == nullptr) {
        return {ORR_VIOLATION_ACCESS, 0,
                "used table number " + std::to_string(id) + ", and there is none"};
    }
    const std::string deed = (right == may_read ? "read " : "wrote ") + table->name();
    if (!in_scope()) {
        return {ORR_VIOLATION_ACCESS, id, deed + " outside a system"};
    }
    if ((limit_of(*table) & right) == 0) {
        return {ORR_VIOLATION_ACCESS, id,
                deed + (table->is_local() ? ", a local table, which is closed during a tick"
                                          : ", but presentation may write only local tables")};
    }
    return {ORR_VIOLATION_ACCESS, id, deed + " without declaring it"};
}

Table* Permissions::refuse(orr_table id, std::uint8_t right) {
    remember(refusal(id, right));
    return nullptr;
}

void Permissions::remember(const Violation& violation) {
    const std::uint64_t position = jobs_.position();
    const std::scoped_lock lock(mutex_);
    if (!first_ || position < first_position_) {
        first_ = violation;
        first_position_ = position;
    }
}

} // namespace orrery::state
