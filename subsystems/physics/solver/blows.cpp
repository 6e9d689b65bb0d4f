#include "blows.hpp"

#include <utility>

namespace orrery::physics {
namespace {

/// The impulse at the point of the blow that would end the bodies' closing.
float stopping_impulse(const Contact& contact, const Workspace& work) {
    const Vec3 normal = contact.normal;
    const Vec3 arm = middle_of_deepest(contact);
    float closing = 0;
    float yielding = 0;
    const auto add = [&](std::uint32_t index, Vec3 lever, float sign) {
        const BodyState& state = work.states[index];
        const BodyResponse& response = work.responses[index];
        closing += sign * (dot(state.linear.vector, normal) + dot(state.angular.vector, lever));
        yielding +=
            dot(response.linear.vector * normal, normal) + dot(response.spin_from(lever), lever);
    };
    add(contact.index_a, cross(arm, normal), 1);
    add(contact.index_b, cross(arm - contact.offset, normal), -1);
    return closing > 0 && yielding > 0 ? closing / yielding : 0;
}

} // namespace

void join_blows(std::span<Outcome> outcomes, const Workspace& work) {
    for (Outcome& outcome : outcomes) {
        const Contact& contact = *outcome.contact;
        if (std::exchange(contact.record->mid_blow, false)) {
            outcome.hit = false;
        } else if (outcome.hit && contact.deepest().separation > 0) {
            outcome.impulse_to_come = stopping_impulse(contact, work);
            contact.record->mid_blow = outcome.impulse_to_come > 0;
        }
    }
}

} // namespace orrery::physics
