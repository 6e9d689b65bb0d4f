#include "state_control.hpp"

namespace orrery {

void StateControl::in_scope(const orr_scope& scope, const std::function<void()>& body) const {
    orr_violation violation{};
    Cause cause;
    control_->begin(control_, &scope);
    try {
        body();
    } catch (...) {
        if (control_->abandon(control_, &violation, &cause) != ORR_OK) {
            throw BrokenRule(violation, message(cause));
        }
        throw;
    }
    if (control_->commit(control_, &violation, &cause) != ORR_OK) {
        throw BrokenRule(violation, message(cause));
    }
}

void StateControl::in_scope(std::uint32_t kind, const std::function<void()>& body) const {
    in_scope({.struct_size = sizeof(orr_scope),
              .kind = kind,
              .access = {.flags = ORR_ACCESS_WRITES_ALL}},
             body);
}

StateControl::Snapshot StateControl::snapshot() const {
    return {new orr_snapshot(control_->snapshot(control_)),
            [control = control_](const orr_snapshot* held) {
                control->release(control, *held);
                delete held;
            }};
}

orr_state_statistics StateControl::statistics() const {
    orr_state_statistics statistics{.struct_size = sizeof statistics};
    control_->statistics(control_, &statistics);
    return statistics;
}

} // namespace orrery
