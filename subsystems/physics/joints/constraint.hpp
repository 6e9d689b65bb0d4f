// One joint during the substeps. Soft constraints, warm starting, speculative limits and the relax
// pass follow Erin Catto's Box2D v3.
#pragma once

#include "frames.hpp"
#include "rows.hpp"

#include <array>

namespace orrery::physics {

class Constraint {
public:
    /// `dt` is a substep's. The record's frames must have been captured.
    void load(const Joint& joint, const JointRecord& record, Ends ends, double dt);

    /// Finds the rows and their errors for the bodies' present poses.
    void measure(const BodyPair& pair);

    /// Applies the impulses of the substep before, as the first guess for this one.
    void warm_start(const BodyPair& pair) const { pair.apply(total_impulse()); }

    /// Holds the joint as a stiff spring would, which draws it back together.
    void pull_together(const BodyPair& pair);

    /// Holds it rigidly where it is, which takes back the speed that pulling gave.
    void relax(const BodyPair& pair);

    /// The record to start the next tick from.
    [[nodiscard]] JointRecord record() const;
    [[nodiscard]] JointState state(const BodyPair& pair) const;

private:
    /// A frame in the world's axes, from its body's centre of mass.
    struct Arm {
        DVec3 lever;
        Quat rotation;
    };

    /// How a constraint yields: the share of its error that it undoes in a second, and the share of
    /// its impulse that it gives up.
    struct Softness {
        double bias_rate = 0;
        double give = 0;
    };

    struct Impulses {
        PerLock locks{};
        std::array<double, 3> motor{};
        double spring = 0;
        double lower = 0;
        double upper = 0;
        double swing = 0;
    };

    struct Pose;

    [[nodiscard]] bool has_motor() const { return joint_.motor.max_force > 0; }
    [[nodiscard]] bool has_spring() const { return joint_.spring.frequency > 0; }
    [[nodiscard]] bool has_lower() const { return joint_.limits.lower > -no_limit; }
    [[nodiscard]] bool has_upper() const { return joint_.limits.upper < no_limit; }
    [[nodiscard]] bool has_cone() const { return joint_.limits.swing < pi; }
    [[nodiscard]] bool has_friction() const {
        return has_motor() && joint_.kind == JointKind::ball;
    }
    [[nodiscard]] bool guides_axis() const {
        return has_motor() || has_spring() || has_lower() || has_upper();
    }

    void lock_point(const Pose& pose, const BodyPair& pair);
    void lock_rotation(const Pose& pose, const BodyPair& pair);
    void set_axis(const Row& row, double position, const BodyPair& pair);
    void measure_ball(const Pose& pose, const BodyPair& pair);
    void measure_hinge(const Pose& pose, const BodyPair& pair);
    void measure_slider(const Pose& pose, const BodyPair& pair);
    void measure_distance(const Pose& pose, const BodyPair& pair);

    void solve_locks(Softness softness, const BodyPair& pair);
    void solve_spring(const BodyPair& pair);
    void solve_motor(const BodyPair& pair);
    void solve_friction(const BodyPair& pair);
    void solve_limits(Softness softness, const BodyPair& pair);
    [[nodiscard]] Row total_impulse() const;

    Joint joint_; ///< Less what its kind has no use for.
    JointRecord record_;
    double dt_ = 0;
    Arm first_body_; ///< As the tick began.
    Arm first_base_;
    DVec3 first_offset_; ///< From the base's centre of mass to the body's.

    DVec3 body_lever_;
    double position_ = 0;
    double swing_ = 0;
    Locks locks_;
    Freedom axis_;
    Freedom cone_;
    std::array<Freedom, 3> friction_;
    Impulses impulses_;
};

} // namespace orrery::physics
