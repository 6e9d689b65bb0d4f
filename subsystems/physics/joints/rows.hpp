// The algebra of constraints between two bodies. It is in doubles, because a small body on a long
// lever gives sums whose terms differ by more than a float can hold.
#pragma once

#include "joint_record.hpp"
#include "solver/bodies.hpp"

#include <array>
#include <cstdint>

namespace orrery::physics {

/// One way in which a body can move against its base: a row of the Jacobian. Times an impulse, it
/// is what the body is given and what the base loses.
struct Row {
    DVec3 linear;
    DVec3 body_turn;
    DVec3 base_turn;

    friend Row operator+(const Row& a, const Row& b) {
        return {a.linear + b.linear, a.body_turn + b.body_turn, a.base_turn + b.base_turn};
    }
    friend Row operator*(const Row& row, double factor) {
        return {row.linear * factor, row.body_turn * factor, row.base_turn * factor};
    }
};

inline double dot(const Row& a, const Row& b) {
    return dot(a.linear, b.linear) + dot(a.body_turn, b.body_turn) + dot(a.base_turn, b.base_turn);
}

/// The two bodies of a joint, for the length of one pass.
class BodyPair {
public:
    BodyPair(BodyState& body, BodyState& base, const BodyResponse& body_response,
             const BodyResponse& base_response)
        : body_(&body), base_(&base), body_response_(&body_response),
          base_response_(&base_response) {}

    [[nodiscard]] const BodyState& body() const { return *body_; }
    [[nodiscard]] const BodyState& base() const { return *base_; }

    /// Its product with a row is the speed along that row.
    [[nodiscard]] Row motion() const {
        return {widen(body_->linear.vector) - widen(base_->linear.vector),
                widen(body_->angular.vector), -widen(base_->angular.vector)};
    }

    /// What an impulse would add to `motion`.
    [[nodiscard]] Row response(const Row& impulse) const {
        return {impulse.linear *
                    (widen(body_response_->linear.vector) + widen(base_response_->linear.vector)),
                spin(*body_response_, impulse.body_turn), spin(*base_response_, impulse.base_turn)};
    }

    /// A row that responds less than this is one along which the bodies cannot move, as when it
    /// leaves their plane.
    [[nodiscard]] double least_response(const Row& row) const;

    /// It writes only to a dynamic body, since other threads may be reading one that is not.
    void apply(const Row& impulse) const {
        give(*body_, *body_response_, impulse.linear, impulse.body_turn);
        give(*base_, *base_response_, -impulse.linear, -impulse.base_turn);
    }

private:
    static DVec3 spin(const BodyResponse& response, DVec3 impulse) {
        return widen(response.angular[0].vector) * impulse.x +
               widen(response.angular[1].vector) * impulse.y +
               widen(response.angular[2].vector) * impulse.z;
    }

    static void give(BodyState& state, const BodyResponse& response, DVec3 linear, DVec3 angular) {
        if (response.is_dynamic()) {
            state.linear.vector += narrow(widen(response.linear.vector) * linear);
            state.angular.vector += narrow(spin(response, angular));
        }
    }

    BodyState* body_;
    BodyState* base_;
    const BodyResponse* body_response_;
    const BodyResponse* base_response_;
};

/// A number for each lock.
using PerLock = std::array<double, most_locks>;

/// A row that a joint leaves free, for a motor, a spring or a limit to act on.
struct Freedom {
    Row row;
    Row guided;      ///< A unit impulse along `row`, with what the locks add so as to stay still.
    double mass = 0; ///< As felt through the locks, such as a door's inertia at its hinge.
};

/// The rows along which a joint allows no motion. They are solved together, exactly.
class Locks {
public:
    void clear() { count_ = 0; }

    /// Add turns before shifts: then only a row that adds nothing to the others has a small pivot.
    void add(const Row& row, double error, const BodyPair& pair);

    [[nodiscard]] std::uint32_t count() const { return count_; }
    [[nodiscard]] const PerLock& errors() const { return errors_; }

    /// False for a row that the bodies cannot move along, or that the earlier ones already hold.
    [[nodiscard]] bool acts(std::uint32_t lock) const { return masses_[lock] > 0; }

    [[nodiscard]] PerLock speeds(const Row& motion) const;

    /// The impulses that would cancel these speeds.
    [[nodiscard]] PerLock cancel(PerLock speeds) const;

    [[nodiscard]] Row total(const PerLock& impulses) const;
    [[nodiscard]] Freedom freedom(const Row& row, const BodyPair& pair) const;

private:
    std::uint32_t count_ = 0;
    std::array<Row, most_locks> rows_;
    PerLock errors_{};

    /// The rows' responses to each other, factored as L D Lᵀ: L, and the inverse of D.
    std::array<PerLock, most_locks> lower_{};
    PerLock masses_{};
};

} // namespace orrery::physics
