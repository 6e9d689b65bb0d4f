#pragma once

#include "table_set.hpp"

#include <orrery/abi/state_control.h>
#include <orrery/jobs.hpp>

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace orrery::state {

/// A broken rule, with a message that reads on from the name of the system that broke it.
class Violation : public Error {
public:
    Violation(std::uint32_t kind, orr_table table, const std::string& message,
              std::uint32_t row = ORR_UNKNOWN, std::uint32_t offset = ORR_UNKNOWN)
        : Error(message), where_{kind, table, row, offset} {}

    [[nodiscard]] const orr_violation& where() const { return where_; }

private:
    orr_violation where_;
};

/// What the running scope may touch. A refusal is remembered until the scope ends, so that code
/// which ignores it still fails.
class Permissions {
public:
    Permissions(const TableSet& tables, Jobs jobs);

    void begin(const orr_scope& scope);

    /// Returns the scope's first refusal, if there was one.
    std::optional<Violation> end();

    void push(const orr_access& access);
    void pop();

    [[nodiscard]] bool in_scope() const { return depth_ != 0; }
    [[nodiscard]] bool loading() const { return in_scope() && kind_ == ORR_SCOPE_LOAD; }

    /// Each returns null, and remembers why, if the scope may not do that.
    Table* to_read(orr_table id) {
        return allowed(id, may_read) ? tables_->find(id) : refuse(id, may_read);
    }

    /// For a change that waits for the barrier, and so may come from a parallel loop.
    Table* to_defer(orr_table id) {
        return allowed(id, may_write) ? tables_->find(id) : refuse(id, may_write);
    }

    /// For writing rows in place. A table that is not declared, and that the phase allows, is
    /// opened all the same: the scope is doomed, and what it goes on to change tells which field it
    /// was after.
    Table* to_open(orr_table id);

    /// For any other change that takes effect at once. Throws its refusal.
    Table& to_change(orr_table id);

    /// The root of the table that the first refusal was about, from before it was opened; null if
    /// it was not. The caller releases it.
    Root* take_trespassed_root() { return std::exchange(trespassed_root_, nullptr); }

    /// Any thread.
    void remember(const Violation& violation);

private:
    static constexpr std::uint8_t may_read = 1;
    static constexpr std::uint8_t may_write = 2;

    [[nodiscard]] bool allowed(orr_table id, std::uint8_t right) const {
        if (!in_scope()) {
            return right == may_read && tables_->find(id) != nullptr;
        }
        const std::vector<std::uint8_t>& rights = rights_[depth_ - 1];
        return id < rights.size() && (rights[id] & right) != 0;
    }
    void add_level(const orr_access& access);
    [[nodiscard]] std::uint8_t limit_of(const Table& table) const;
    void grant(std::vector<std::uint8_t>& rights, const Table* table, std::uint8_t right) const;
    [[nodiscard]] Violation refusal(orr_table id, std::uint8_t right) const;
    Table* trespass(orr_table id);
    Table* refuse(orr_table id, std::uint8_t right);

    const TableSet* tables_;
    Jobs jobs_;
    std::vector<const Table*> always_readable_;
    std::uint32_t kind_ = ORR_SCOPE_TICK;

    /// For each level of `push`, the rights by table. Levels are kept for their memory.
    std::vector<std::vector<std::uint8_t>> rights_;
    std::size_t depth_ = 0;

    std::mutex mutex_;
    std::optional<Violation> first_;
    std::uint64_t first_position_ = 0;
    Root* trespassed_root_ = nullptr;
};

} // namespace orrery::state
