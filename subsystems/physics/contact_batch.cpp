// Builds a batch from its contacts, and writes its forces back. contact_solver.cpp solves it.
#include "contact_batch.hpp"

#include <algorithm>
#include <utility>

namespace orrery::physics {
namespace {

// A contact is a heavily damped spring, as stiff as the substep allows. One against something
// immovable can be twice as stiff.
constexpr float cycles_per_substep = 1.0F / 6;
constexpr float damping_ratio = 10;

/// A point's share in the centre of friction fades over this height above the deepest point.
constexpr float friction_fade = 0.005F;

/// What an unused lane holds: no points, between two bodies that nothing moves.
constexpr Object no_object;
constexpr ContactRecord no_record;
constexpr Contact no_contact{.a = &no_object, .b = &no_object, .manifold = {.normal = up}};

using PointForces = std::array<float, max_manifold_points>;

/// Each point takes the force that its feature had. The force of features that are gone is shared
/// among the new ones, so that a stack does not sag when a manifold changes its points.
PointForces inherit_forces(const Manifold& manifold, const ContactRecord& record) {
    if (manifold.count == 1) {
        const auto& [first, second, third, fourth] = record.points;
        return {first.force + second.force + third.force + fourth.force};
    }

    std::array unclaimed = record.points;
    PointForces forces{};
    PointForces is_new{};
    float new_count = 0;
    for (std::uint32_t i = 0; i < manifold.count; ++i) {
        auto* const same =
            std::ranges::find(unclaimed, manifold.storage[i].feature, &PointRecord::feature);
        if (same != unclaimed.end()) {
            forces[i] = std::exchange(same->force, 0.0F);
        } else {
            is_new[i] = 1;
            ++new_count;
        }
    }

    const float rest =
        unclaimed[0].force + unclaimed[1].force + unclaimed[2].force + unclaimed[3].force;
    for (std::uint32_t i = 0; i < manifold.count && new_count > 0; ++i) {
        forces[i] += is_new[i] * rest / new_count;
    }
    return forces;
}

/// A vector of length one, at right angles to `normal`.
Vec3Lanes tangent_of(const Vec3Lanes& normal) {
    const LaneMask along_x = normal.x * normal.x > 0.5F;
    const Vec3Lanes tangent{select(along_x, normal.y, 0), select(along_x, -normal.x, normal.z),
                            select(along_x, 0, -normal.y)};
    return tangent * (1 / sqrt(dot(tangent, tangent)));
}

class BatchBuilder {
public:
    BatchBuilder(ContactBatch& batch, const ContactGroup& group, const Step& step)
        : batch_(batch), substep_dt_(step.substep_dt()) {
        for (std::size_t lane = 0; lane < lane_count; ++lane) {
            contacts_[lane] = group[lane] != nullptr ? group[lane] : &no_contact;
            records_[lane] = group[lane] != nullptr ? group[lane]->record : &no_record;
        }
    }

    void set_bodies(std::span<const InverseInertia> inertias) {
        inertia_a_ = set_side(batch_.a, &Contact::a, inertias);
        inertia_b_ = set_side(batch_.b, &Contact::b, inertias);
        offset_ = vectors([](const Contact& c) { return narrow(c.b->position - c.a->position); });
        batch_.normal = vectors([](const Contact& c) { return c.manifold.normal; });
    }

    void set_material(const Step& step) {
        const Lanes falls_a = select(batch_.a.inverse_mass > 0, 1, 0);
        const Lanes falls_b = select(batch_.b.inverse_mass > 0, 1, 0);
        const Vec3Lanes gravity{step.gravity.x, step.gravity.y, step.gravity.z};
        batch_.closing_acceleration = (falls_a - falls_b) * dot(gravity, batch_.normal);

        const Lanes phase = select(falls_a * falls_b > 0, 1, 2) * (2 * pi * cycles_per_substep);
        const Lanes damped = 2 * damping_ratio + phase;
        batch_.bias_rate = phase / (damped * substep_dt_);
        batch_.impulse_scale = 1 / (1 + phase * damped);
        batch_.mass_scale = 1 - batch_.impulse_scale;

        batch_.friction.coefficient =
            sqrt(floats([](const Contact& c) { return c.a->friction * c.b->friction; }));
        batch_.restitution =
            floats([](const Contact& c) { return std::max(c.a->restitution, c.b->restitution); });
    }

    void set_points() {
        std::array<PointForces, lane_count> forces;
        batch_.point_count = 0;
        for (std::size_t lane = 0; lane < lane_count; ++lane) {
            forces[lane] = inherit_forces(contacts_[lane]->manifold, *records_[lane]);
            batch_.point_count = std::max(batch_.point_count, contacts_[lane]->manifold.count);
        }

        const Lanes counts =
            floats([](const Contact& c) { return static_cast<float>(c.manifold.count); });
        for (std::uint32_t i = 0; i < batch_.point_count; ++i) {
            BatchPoint& point = batch_.points[i];
            anchors_[i] = vectors([i](const Contact& c) { return c.manifold.storage[i].anchor; });
            point.separation =
                floats([i](const Contact& c) { return c.manifold.storage[i].separation; });
            point.lever = lever(anchors_[i], point.separation, batch_.normal);
            point.mass = select(counts > static_cast<float>(i),
                                reciprocal(linear_ease() + coupling(point.lever, point.lever)), 0);
            point.impulse =
                gather_floats([&](std::size_t lane) { return forces[lane][i]; }) * substep_dt_;
            point.largest_impulse = 0;
        }
    }

    void set_friction() {
        const auto [centre, separation] = friction_centre();
        for (std::uint32_t i = 0; i < batch_.point_count; ++i) {
            const Vec3Lanes spoke = cross(anchors_[i] - centre, batch_.normal);
            batch_.points[i].twist_radius = sqrt(dot(spoke, spoke));
        }

        BatchFriction& friction = batch_.friction;
        const Vec3Lanes force =
            gather_vectors([&](std::size_t lane) { return pack(records_[lane]->friction_force); });
        friction.tangents[0] = tangent_of(batch_.normal);
        friction.tangents[1] = cross(batch_.normal, friction.tangents[0]);
        for (std::size_t i = 0; i < 2; ++i) {
            friction.levers[i] = lever(centre, separation, friction.tangents[i]);
            friction.impulse[i] = dot(force, friction.tangents[i]) * substep_dt_;
        }

        // Dividing by the masses first keeps the determinant within a float's range.
        const Lanes scale = reciprocal(linear_ease());
        const Lanes first = 1 + scale * coupling(friction.levers[0], friction.levers[0]);
        const Lanes mixed = scale * coupling(friction.levers[0], friction.levers[1]);
        const Lanes second = 1 + scale * coupling(friction.levers[1], friction.levers[1]);
        const Lanes factor = scale * reciprocal(first * second - mixed * mixed);
        friction.mass = {second * factor, -mixed * factor, first * factor};
    }

    void set_twist() {
        BatchFriction& friction = batch_.friction;
        friction.twist_spin_a = inertia_a_ * batch_.normal;
        friction.twist_spin_b = inertia_b_ * batch_.normal;
        friction.twist_mass =
            reciprocal(dot(friction.twist_spin_a + friction.twist_spin_b, batch_.normal));

        const Lanes torque = gather_floats([&](std::size_t lane) {
            return contacts_[lane]->manifold.count > 1 ? records_[lane]->twist_torque : 0;
        });
        friction.twist_impulse = torque * substep_dt_;
    }

private:
    struct Centre {
        Vec3Lanes anchor;
        Lanes separation;
    };

    template <class Read> [[nodiscard]] Lanes floats(const Read& read) const {
        return gather_floats([&](std::size_t lane) { return read(*contacts_[lane]); });
    }

    template <class Read> [[nodiscard]] Vec3Lanes vectors(const Read& read) const {
        return gather_vectors([&](std::size_t lane) { return pack(read(*contacts_[lane])); });
    }

    /// Returns the side's inverse inertia.
    Mat3Lanes set_side(BatchSide& side, const Object* Contact::* object,
                       std::span<const InverseInertia> inertias) const {
        for (std::size_t lane = 0; lane < lane_count; ++lane) {
            side.bodies[lane] = (contacts_[lane]->*object)->index;
        }
        side.inverse_mass =
            floats([&](const Contact& c) { return (c.*object)->inverse_mass.linear; });

        const auto column = [&](std::size_t i) {
            return gather_vectors([&](std::size_t lane) { return inertias[side.bodies[lane]][i]; });
        };
        return {column(0), column(1), column(2)};
    }

    /// Each body is pushed at its own surface, so that a ball keeps its radius across a gap.
    [[nodiscard]] Lever lever(const Vec3Lanes& anchor, Lanes separation,
                              const Vec3Lanes& direction) const {
        const Vec3Lanes arm_a = cross(anchor, direction);
        const Vec3Lanes arm_b = cross(anchor + batch_.normal * separation - offset_, direction);
        return {arm_a, arm_b, inertia_a_ * arm_a, inertia_b_ * arm_b};
    }

    [[nodiscard]] Lanes linear_ease() const {
        return batch_.a.inverse_mass + batch_.b.inverse_mass;
    }

    /// The speed along `to` that a unit impulse along `from` causes through spin.
    static Lanes coupling(const Lever& from, const Lever& to) {
        return dot(from.spin_a, to.arm_a) + dot(from.spin_b, to.arm_b);
    }

    /// The middle of the points that bear the load, which leaves out those that are still in the
    /// air.
    [[nodiscard]] Centre friction_centre() const {
        const std::span points(batch_.points.data(), batch_.point_count);
        Lanes deepest = points[0].separation;
        for (const BatchPoint& point : points) {
            deepest = select(point.mass > 0, min(deepest, point.separation), deepest);
        }

        Centre sum;
        Lanes total;
        for (std::size_t i = 0; i < points.size(); ++i) {
            const Lanes height = points[i].separation - max(deepest, 0);
            const Lanes weight =
                select(points[i].mass > 0, min(max(1 - height / friction_fade, 0), 1), 0);
            sum.anchor += anchors_[i] * weight;
            sum.separation += points[i].separation * weight;
            total += weight;
        }
        return {sum.anchor * reciprocal(total), sum.separation * reciprocal(total)};
    }

    ContactBatch& batch_;
    float substep_dt_;
    ContactGroup contacts_{};
    std::array<const ContactRecord*, lane_count> records_{};
    Mat3Lanes inertia_a_;
    Mat3Lanes inertia_b_;
    Vec3Lanes offset_;
    std::array<Vec3Lanes, max_manifold_points> anchors_;
};

} // namespace

[[gnu::flatten]] void prepare(ContactBatch& batch, const ContactGroup& group,
                              std::span<const InverseInertia> inertias, const Step& step) {
    BatchBuilder builder(batch, group, step);
    builder.set_bodies(inertias);
    builder.set_material(step);
    builder.set_points();
    builder.set_friction();
    builder.set_twist();
}

void record_forces(const ContactBatch& batch, const ContactGroup& group, const Step& step) {
    const Lanes rate = 1 / step.substep_dt();
    const BatchFriction& friction = batch.friction;
    const std::array sliding = split(friction.tangents[0] * (friction.impulse[0] * rate) +
                                     friction.tangents[1] * (friction.impulse[1] * rate));
    const Lanes twisting = storable(friction.twist_impulse * rate);

    for (std::size_t lane = 0; lane < lane_count && group[lane] != nullptr; ++lane) {
        const Manifold& manifold = group[lane]->manifold;
        ContactRecord& record = *group[lane]->record;
        record.points = {};
        for (std::uint32_t i = 0; i < manifold.count; ++i) {
            record.points[i] = {manifold.storage[i].feature,
                                storable(batch.points[i].impulse * rate)[lane]};
        }
        record.friction_force = unpack(storable(sliding[lane]));
        record.twist_torque = twisting[lane];
    }
}

} // namespace orrery::physics
