// Continuous collision. Speculative contacts cover the path that a body was expected to take, and
// this covers the one that it took, after a blow or a ricochet.
#pragma once

#include "bodies.hpp"
#include "broadphase/broadphase.hpp"
#include "contacts/contact_graph.hpp"
#include "joints/joint_graph.hpp"

#include <span>

namespace orrery::physics {

struct Surroundings {
    const Step& step;
    const Broadphase& broadphase;
    const ContactGraph& graph;
    const JointGraph& joints;
    std::span<const BodyState> states;
};

/// The part of `shift` that a dynamic body can make before the core of one of its colliders would
/// enter a static collider or, for a bullet, any other. Any thread.
Vec3 sweep_body(const Object& body, Vec3 shift, Quat end_rotation, const Surroundings& around);

} // namespace orrery::physics
