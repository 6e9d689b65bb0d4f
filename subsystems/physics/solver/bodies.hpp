// The bodies as the substeps see them, by `Object::index`.
#pragma once

#include <orrery/math.hpp>

#include <array>

namespace orrery::physics {

/// A vector and a number, which vector code loads as one.
struct alignas(16) Quad {
    Vec3 vector;
    float number = 0;
};

template <class T> float* floats_in(T& quads) {
    return reinterpret_cast<float*>(&quads);
}

template <class T> const float* floats_in(const T& quads) {
    return reinterpret_cast<const float*>(&quads);
}

/// All of a body that the substeps change, in one cache line. Positions are kept as the change
/// since the tick began, so that floats serve anywhere in the world.
struct alignas(64) BodyState {
    Quad linear;
    Quad angular;
    Quad shift; ///< Of its centre of mass.
    Quad turn;  ///< Around this by its length in radians, after the tick's first rotation.
};

/// How an impulse moves a body throughout the tick. It is all zero unless the body is dynamic.
struct alignas(64) BodyResponse {
    Quad linear;                 ///< The inverse mass along each axis, and the scale of gravity.
    std::array<Quad, 3> angular; ///< The columns of the inverse inertia.

    [[nodiscard]] bool is_dynamic() const { return linear.vector.x > 0; }

    [[nodiscard]] Vec3 spin_from(Vec3 impulse) const {
        return angular[0].vector * impulse.x + angular[1].vector * impulse.y +
               angular[2].vector * impulse.z;
    }
};

/// How a body would move without its contacts.
struct alignas(64) Drift {
    /// What a substep adds to each velocity, and how much of the sum is kept.
    Quad linear{{}, 1};
    Quad angular{{}, 1};

    /// Each velocity, less what contacts have given it in this substep.
    Quad free_linear;
    Quad free_angular;
};

} // namespace orrery::physics
