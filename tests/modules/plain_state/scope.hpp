#pragma once

#include "store.hpp"

#include <orrery/jobs.hpp>

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

namespace plain {

/// The code that runs between two barriers: what it may touch, and what waits for its end.
class Scope {
public:
    Scope(Store& store, orrery::Jobs jobs) : store_(&store), jobs_(jobs) {}

    [[nodiscard]] bool is_open() const { return !declared_.empty(); }
    [[nodiscard]] bool is_load() const { return is_open() && kind_ == ORR_SCOPE_LOAD; }

    void begin(const orr_scope& scope) {
        kind_ = scope.kind;
        author_ = scope.author;
        declared_ = {copy(scope.access)};
        broken_.reset();
        ++store_->cursor;
    }

    void push(const orr_access& access) {
        if (is_open()) {
            declared_.push_back(copy(access));
        }
    }

    void pop() {
        if (declared_.size() > 1) {
            declared_.pop_back();
        }
    }

    /// These return null, and fail the scope, unless it may.
    Table* to_read(orr_table id) { return reach(id, false); }
    Table* to_write(orr_table id) { return reach(id, true); }

    /// Any thread. The first of them fails the scope.
    std::nullptr_t refuse(orr_table id, const std::string& deed) {
        const std::scoped_lock lock(mutex_);
        if (!broken_) {
            broken_.emplace(orr_violation{ORR_VIOLATION_ACCESS, id, ORR_UNKNOWN, ORR_UNKNOWN},
                            deed);
        }
        return nullptr;
    }

    /// Any thread. `settle` calls `early`, if there is one, and drops the change unless that
    /// returns false.
    void defer(std::function<void()> change, std::function<bool()> early = {}) {
        const std::scoped_lock lock(mutex_);
        deferred_.emplace(jobs_.position(), Deferred{std::move(change), std::move(early)});
    }

    void settle() {
        if (jobs_.in_parallel_loop()) {
            refuse(0, "settled inside a parallel loop");
            return;
        }
        try {
            for (auto next = deferred_.begin(); next != deferred_.end();) {
                const auto early = std::exchange(next->second.early, {});
                next = early && early() ? deferred_.erase(next) : std::next(next);
            }
        } catch (const Broken& broken) {
            broken_ = broken_.value_or(broken);
        }
    }

    /// Throws, and fills `violation`, if the scope broke a rule.
    void end(bool commits, bool checks_finite, orr_violation& violation) {
        const auto deferred = std::exchange(deferred_, {});
        declared_.clear();
        try {
            if (commits && !broken_) {
                for (const auto& [position, waiting] : deferred) {
                    waiting.change();
                }
                store_->publish_events(author_);
                if (checks_finite) {
                    store_->check_finite();
                }
            }
        } catch (const Broken& broken) {
            broken_ = broken;
        }
        store_->pending.clear();
        ++store_->cursor;
        violation = broken_ ? broken_->where : orr_violation{};
        if (broken_) {
            throw Error(broken_->what());
        }
    }

private:
    struct Deferred {
        std::function<void()> change;
        std::function<bool()> early;
    };

    static orrery::Access copy(const orr_access& access) {
        return {{access.reads, access.reads + access.read_count},
                {access.writes, access.writes + access.write_count},
                access.flags};
    }

    [[nodiscard]] bool is_declared(const Table& table, bool writes) const {
        const orrery::Access& access = declared_.back();
        const auto lists = [&](const std::vector<orr_table>& ids) {
            return std::ranges::find(ids, table.id) != ids.end();
        };
        const bool always_readable = &table == store_->clock || &table == store_->occupants ||
                                     &table == store_->names || &table == store_->parents;
        return (access.flags & ORR_ACCESS_WRITES_ALL) != 0 || lists(access.writes) ||
               (!writes && (access.flags != 0 || always_readable || lists(access.reads))) ||
               (table.owner != nullptr && is_declared(*table.owner, writes));
    }

    [[nodiscard]] bool may(const Table& table, bool writes) const {
        if (!is_open()) {
            return !writes;
        }
        const bool closed =
            table.is_local() ? kind_ == ORR_SCOPE_TICK : kind_ == ORR_SCOPE_PRESENTATION && writes;
        return !closed && is_declared(table, writes);
    }

    Table* reach(orr_table id, bool writes) {
        Table* table = store_->find(id);
        if (table == nullptr) {
            return refuse(0, "used a table that does not exist");
        }
        if (!may(*table, writes)) {
            return refuse(id, (writes ? "wrote " : "read ") + table->name + ", which it may not");
        }
        return table;
    }

    Store* store_;
    orrery::Jobs jobs_;
    std::uint32_t kind_ = 0;
    std::uint64_t author_ = 0;
    std::vector<orrery::Access> declared_;

    std::mutex mutex_;
    std::optional<Broken> broken_;

    /// By position; those of one position stay in the order in which they came.
    std::multimap<std::uint64_t, Deferred> deferred_;
};

} // namespace plain
