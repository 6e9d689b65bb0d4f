#pragma once

#include "contacts/contact_graph.hpp"
#include "joints/joint_graph.hpp"
#include "objects.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace orrery::physics {

/// The objects that take part in a step: those that move, and those that were disturbed.
class Activity {
public:
    Activity(Objects& objects, const ContactGraph& graph, const JointGraph& joints)
        : objects_(&objects), graph_(&graph), joints_(&joints) {}

    /// Starts a step with the objects that move, in an order that keeps neighbours together.
    void begin(std::span<Object* const> moving);

    /// Makes the body of the object in `slot` active, and restarts its wait for sleep. A sleeper's
    /// whole island wakes with it. For one that is not dynamic, so does all that it touches.
    void disturb(std::uint32_t slot);

    /// The same, but it passes over an object that is not dynamic.
    void wake(std::uint32_t slot);

    /// The resting objects that have become active since the last call. It ends their wave.
    std::vector<const Object*> take_wave();

    /// By `Object::index`, in an order that depends on history. The first is null and stands for
    /// all that is not active; there are other gaps, and parts have places that nothing refers to.
    [[nodiscard]] std::span<Object* const> all() const { return active_; }

    [[nodiscard]] const JointGraph& joints() const { return *joints_; }

private:
    void stir(std::uint32_t slot);
    void activate(Object& body);
    void wake_neighbours(const Object& body);
    void spread();

    Objects* objects_;
    const ContactGraph* graph_;
    const JointGraph* joints_;
    std::vector<Object*> active_;
    std::vector<const Object*> spreading_; ///< Their neighbours have yet to be woken.
    std::size_t wave_start_ = 0;
    std::uint32_t wave_ = 0;
};

/// Whether an entry of `Activity::all` is a dynamic body.
inline bool is_dynamic_body(const Object* object) {
    return object != nullptr && object->is_dynamic() && !object->is_part();
}

} // namespace orrery::physics
