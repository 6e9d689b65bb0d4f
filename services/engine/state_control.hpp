#pragma once

#include <orrery/state_control.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace orrery {

/// A rule that a scope broke. The message reads on from the name of whoever broke it.
class BrokenRule : public Error {
public:
    BrokenRule(const orr_violation& violation, const std::string& message)
        : Error(message), violation_(violation) {}

    [[nodiscard]] const orr_violation& violation() const { return violation_; }

private:
    orr_violation violation_;
};

/// The engine's side of the state subsystem. <orrery/abi/state_control.h> documents the calls.
class StateControl {
public:
    /// It is released when its last copy goes, which must be before the engine does.
    using Snapshot = std::shared_ptr<const orr_snapshot>;

    explicit StateControl(const orr_state_control& control) : control_(&control) {}

    /// Runs `body` in a scope, then the barrier. Throws `BrokenRule` if the scope broke one, and
    /// otherwise what `body` throws.
    void in_scope(const orr_scope& scope, const std::function<void()>& body) const;

    /// The same, in a scope of that kind that may touch every table.
    void in_scope(std::uint32_t kind, const std::function<void()>& body) const;

    void begin_tick() const { control_->begin_tick(control_); }
    void end_tick() const { control_->end_tick(control_); }

    [[nodiscard]] Snapshot snapshot() const;
    void restore(const Snapshot& snapshot) const {
        call(*control_, &orr_state_control::restore, *snapshot);
    }

    [[nodiscard]] std::uint64_t hash() const { return control_->hash(control_); }
    [[nodiscard]] std::uint64_t
    hash_blocks(orr_table table, orr_run blocks = {0, ORR_MAX_ROWS / ORR_BLOCK_ROWS}) const {
        return control_->hash_blocks(control_, table, blocks);
    }

    void retire(orr_table table, bool retired) const {
        call(*control_, &orr_state_control::retire, table, retired);
    }

    void validate() const { call(*control_, &orr_state_control::validate); }
    void set_checks(std::uint32_t checks) const { control_->set_checks(control_, checks); }
    [[nodiscard]] orr_state_statistics statistics() const;

private:
    const orr_state_control* control_;
};

} // namespace orrery
