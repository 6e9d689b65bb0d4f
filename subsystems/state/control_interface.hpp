#pragma once

#include "checks.hpp"
#include "store.hpp"

#include <cstdint>
#include <optional>

namespace orrery::state {

/// Implements `orr_state_control`, whose header documents each function.
class ControlInterface {
public:
    explicit ControlInterface(Store& store);
    ControlInterface(const ControlInterface&) = delete;
    ControlInterface& operator=(const ControlInterface&) = delete;
    ~ControlInterface() = default;

    [[nodiscard]] const orr_state_control& abi() const { return abi_; }

private:
    void begin(const orr_scope* scope);
    void commit(orr_violation* violation);
    void abandon(orr_violation* violation);
    void begin_tick();
    void end_tick();
    orr_snapshot snapshot();
    void restore(orr_snapshot snapshot);
    void release(orr_snapshot snapshot);
    std::uint64_t hash();
    std::uint64_t hash_blocks(orr_table id, orr_run blocks);
    void validate() const;
    void set_checks(std::uint32_t checks);
    void statistics(orr_state_statistics* out) const;
    void retire(orr_table table, bool retired) { store_->tables.retire(table, retired); }

    void apply_and_check();

    /// Leaves the store ready for the next scope, then throws `broken` if there is one.
    void finish_scope(std::optional<Violation> broken, orr_violation& where);

    Store* store_;
    Table* clock_;
    std::uint64_t author_ = 0;
    std::uint32_t checks_ = 0;
    FiniteCheck finite_check_;
    PointerCheck pointer_check_;
    orr_state_control abi_;
};

} // namespace orrery::state
