// Builds batches from their contacts.
//
// Highway includes this once for each instruction set, so it has no ordinary guard.
#if defined(ORRERY_BATCH_SETUP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_BATCH_SETUP_INL
#undef ORRERY_BATCH_SETUP_INL
#else
#define ORRERY_BATCH_SETUP_INL
#endif

#include "contact_batch-inl.hpp"
#include "contacts/manifold_numbers.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

HWY_BEFORE_NAMESPACE();
namespace orrery::physics::HWY_NAMESPACE {

/// A point's share in the centre of friction fades over this height above the deepest point.
inline constexpr float friction_fade = 0.005F;

// A body in a plane hardly yields to a normal that is nearly across it. Below the first of these
// parts of its usual ease a point is dropped, and below the second it is pushed no harder.
inline constexpr float least_ease = 0.001F;
inline constexpr float low_ease = 0.05F;

inline constexpr ContactRecord no_record;

using PointForces = std::array<float, max_manifold_points>;

/// Each point takes the force that its feature had. The force of features that are gone is shared
/// among the new ones, so that a stack does not sag when a manifold changes its points.
inline PointForces inherit_forces(const Contact& contact, const ContactRecord& record) {
    PointForces unclaimed = record.forces;
    PointForces forces{};
    PointForces is_new{};
    float new_count = 0;
    for (std::uint32_t i = 0; i < contact.count; ++i) {
        const auto* same = std::ranges::find(record.features, contact.features[i]);
        if (same != record.features.end() && contact.count > 1) {
            forces[i] = std::exchange(unclaimed[same - record.features.begin()], 0.0F);
        } else {
            is_new[i] = 1;
            ++new_count;
        }
    }

    const float rest = unclaimed[0] + unclaimed[1] + unclaimed[2] + unclaimed[3];
    for (std::uint32_t i = 0; i < contact.count && new_count > 0; ++i) {
        forces[i] += is_new[i] * rest / new_count;
    }
    return forces;
}

/// A vector of length one, at right angles to `normal`.
HWY_INLINE Vec3Lanes tangent_of(const Vec3Lanes& normal) {
    const LaneMask along_x = normal.x * normal.x > 0.5F;
    const Vec3Lanes tangent{or_zero(along_x, normal.y), select(along_x, -normal.x, normal.z),
                            select(along_x, 0, -normal.y)};
    return tangent * (1 / sqrt(dot(tangent, tangent)));
}

class BatchBuilder {
public:
    HWY_INLINE BatchBuilder(ContactBatch& batch, const Contact* const* contacts,
                            const Workspace& work)
        : batch_(batch), contacts_(contacts), work_(work), dt_(work.step->substep_dt()) {
        batch.point_count = 0;
        batch.a_is_active = false;
        for (std::size_t lane = 0; lane < lane_count; ++lane) {
            const Contact& contact = *contacts[lane];
            places_[lane] = reinterpret_cast<const float*>(&contact);
            batch.annex->impact.records[lane] = contact.record;
            records_[lane] = contact.record != nullptr ? contact.record : &no_record;
            batch.a.bodies[lane] = contact.index_a;
            batch.b.bodies[lane] = contact.index_b;
            batch.point_count = std::max<std::uint32_t>(batch.point_count, contact.count);
            batch.a_is_active |= contact.index_a != 0;
        }
        batch.points = batch.point_count > 1 ? batch.annex->points.data() : &batch.only_point;
    }

    HWY_INLINE void set_bodies() {
        const QuadLanes normal = field(offsetof(Contact, normal));
        const QuadLanes offset = field(offsetof(Contact, offset));
        batch_.normal = normal.vector;
        batch_.annex->impact.point_count = normal.number;
        offset_ = offset.vector;
        batch_.friction.coefficient = offset.number;

        const Lanes weight_a = set_side(batch_.a, batch_.dynamic_a);
        const Lanes weight_b = set_side(batch_.b, batch_.dynamic_b);
        const Vec3 gravity = work_.step->gravity;
        batch_.annex->impact.closing_acceleration =
            (weight_a - weight_b) * dot({gravity.x, gravity.y, gravity.z}, batch_.normal);
        linear_ease_ = batch_.a.inverse_mass + batch_.b.inverse_mass;
    }

    HWY_INLINE void set_points() {
        const std::array forces = last_forces();
        const Lanes along_normal = dot(batch_.normal * linear_ease_, batch_.normal);
        const Motions velocity = velocities(batch_, work_.states);
        for (std::uint32_t i = 0; i < batch_.point_count; ++i) {
            BatchPoint& point = batch_.points[i];
            const QuadLanes found = field(offsetof(Contact, points) + i * sizeof(ManifoldPoint));
            anchors_[i] = found.vector;
            point.separation = found.number;
            point.arm_a = cross(found.vector, batch_.normal);
            point.arm_b = cross(found.vector - offset_, batch_.normal);

            const Lanes ease =
                along_normal + (dot(point.arm_a, batch_.a.inverse_inertia * point.arm_a) +
                                dot(point.arm_b, batch_.b.inverse_inertia * point.arm_b));
            const LaneMask used = both(batch_.annex->impact.point_count > static_cast<float>(i),
                                       ease > linear_ease_.x * least_ease);
            point.mass = or_zero(used, reciprocal(max(ease, linear_ease_.x * low_ease)));
            point.impulse = or_zero(used, forces[i] * dt_);
            batch_.annex->impact.first_speeds[i] = or_zero(used, velocity.parting(batch_, point));
        }
        batch_.total_impulse = 0;
    }

    HWY_INLINE void set_friction() {
        BatchFriction& friction = batch_.friction;
        set_friction_centre();
        friction.tangent = tangent_of(batch_.normal);
        const Vec3Lanes& first = friction.tangent;
        const Vec3Lanes second = cross(batch_.normal, first);

        const QuadLanes surface = field(offsetof(Contact, surface_velocity));
        friction.slip = {dot(surface.vector, first), dot(surface.vector, second)};
        batch_.annex->impact.restitution = surface.number;

        // Dividing by the masses first keeps the determinant within a float's range. The slight
        // surplus keeps it above zero for a body that cannot move along one tangent.
        const Lanes scale = reciprocal(linear_ease_.x);
        const Response to_first = response_to(first);
        const Response to_second = response_to(second);
        const Lanes along_first = least_ease + scale * to_first.along(to_first);
        const Lanes mixed = scale * to_first.along(to_second);
        const Lanes along_second = least_ease + scale * to_second.along(to_second);
        const Lanes factor = scale * reciprocal(along_first * along_second - mixed * mixed);
        friction.mass = {along_second * factor, -mixed * factor, along_first * factor};
        friction.twist_mass = reciprocal(
            dot(batch_.a.inverse_inertia * batch_.normal + batch_.b.inverse_inertia * batch_.normal,
                batch_.normal));

        const QuadLanes last = record_field(offsetof(ContactRecord, friction_force));
        const Lanes share = or_zero(batch_.annex->impact.point_count > 0, dt_);
        batch_.sliding_impulse =
            first * (dot(last.vector, first) * share) + second * (dot(last.vector, second) * share);
        batch_.twist_impulse = or_zero(batch_.annex->impact.point_count > 1, last.number * dt_);
    }

    HWY_INLINE void set_impact() {
        BatchImpact& impact = batch_.annex->impact;
        Lanes fastest = 0;
        Lanes least = std::numeric_limits<float>::max();
        for (std::uint32_t i = 0; i < batch_.point_count; ++i) {
            fastest = min(fastest, impact.first_speeds[i]);
            least = select(impact.point_count > static_cast<float>(i),
                           min(least, batch_.points[i].separation), least);
        }
        impact.closing_speed = storable(-fastest);
        impact.least_separation = least;
        batch_.may_bounce = any(both(impact.restitution > 0, fastest < -least_bounce_speed));
    }

    /// Writes what the solver will not change, while the records are in the cache.
    HWY_INLINE void renew_records() const {
        for (std::size_t lane = 0; lane < lane_count && contacts_[lane]->record != nullptr;
             ++lane) {
            const Contact& contact = *contacts_[lane];
            contact.record->features = contact.features;
            contact.record->disabled = contact.point_count == 0;
            if (!contact.alone) {
                contact.record->heading = heading_of(contact.normal);
            }
        }
    }

private:
    /// What a unit impulse along one direction, at the centre of friction, does to the bodies.
    struct Response {
        Vec3Lanes direction;
        Vec3Lanes arm_a;
        Vec3Lanes arm_b;
        Vec3Lanes linear;
        Vec3Lanes spin_a;
        Vec3Lanes spin_b;

        [[nodiscard]] HWY_INLINE Lanes along(const Response& other) const {
            return dot(linear, other.direction) +
                   (dot(spin_a, other.arm_a) + dot(spin_b, other.arm_b));
        }
    };

    [[nodiscard]] HWY_INLINE QuadLanes field(std::size_t offset) const {
        return gather(places_, offset / sizeof(float));
    }

    [[nodiscard]] HWY_INLINE QuadLanes record_field(std::size_t offset) const {
        Places<const float> places;
        for (std::size_t lane = 0; lane < lane_count; ++lane) {
            places[lane] = reinterpret_cast<const float*>(records_[lane]);
        }
        return gather(places, offset / sizeof(float));
    }

    [[nodiscard]] HWY_INLINE std::array<Lanes, max_manifold_points> last_forces() const {
        std::array<PointForces, lane_count> inherited;
        Places<const float> places;
        for (std::size_t lane = 0; lane < lane_count; ++lane) {
            const ContactRecord& record = *records_[lane];
            places[lane] = record.forces.data();
            if (std::bit_cast<std::uint64_t>(record.features) !=
                std::bit_cast<std::uint64_t>(contacts_[lane]->features)) {
                inherited[lane] = inherit_forces(*contacts_[lane], record);
                places[lane] = inherited[lane].data();
            }
        }
        const QuadLanes forces = gather(places);
        return {forces.vector.x, forces.vector.y, forces.vector.z, forces.number};
    }

    /// Returns the side's scale of gravity.
    HWY_INLINE Lanes set_side(BatchSide& side, std::uint32_t& dynamic) const {
        Places<const float> places;
        dynamic = 0;
        for (std::size_t lane = 0; lane < lane_count; ++lane) {
            const BodyResponse& response = work_.responses[side.bodies[lane]];
            places[lane] = reinterpret_cast<const float*>(&response);
            dynamic |= (response.is_dynamic() ? 1U : 0U) << lane;
        }
        const QuadLanes linear = gather(places);
        const Vec3Lanes x = gather(places, 4).vector;
        const Vec3Lanes y = gather(places, 8).vector;
        const Vec3Lanes z = gather(places, 12).vector;
        side.inverse_mass = linear.vector;
        side.inverse_inertia = {{x.x, y.y, z.z}, x.y, x.z, y.z};
        return linear.number;
    }

    [[nodiscard]] HWY_INLINE Response response_to(const Vec3Lanes& direction) const {
        const Vec3Lanes arm_a = cross(batch_.friction.anchor_a, direction);
        const Vec3Lanes arm_b = cross(batch_.friction.anchor_b, direction);
        return {direction,
                arm_a,
                arm_b,
                direction * linear_ease_,
                batch_.a.inverse_inertia * arm_a,
                batch_.b.inverse_inertia * arm_b};
    }

    /// The middle of the points that bear the load, which leaves out those that are still in the
    /// air. Each body is held at its own surface, so that a ball keeps its radius across a gap.
    HWY_INLINE void set_friction_centre() {
        const std::span points = points_of(batch_);
        Lanes deepest = points[0].separation;
        for (const BatchPoint& point : points) {
            deepest = select(point.mass > 0, min(deepest, point.separation), deepest);
        }

        Vec3Lanes anchor{0, 0, 0};
        Lanes separation = 0;
        Lanes total = 0;
        for (std::size_t i = 0; i < points.size(); ++i) {
            const Lanes height = points[i].separation - max(deepest, 0);
            const Lanes weight =
                or_zero(points[i].mass > 0, min(max(1 - height * (1 / friction_fade), 0), 1));
            anchor = anchor + anchors_[i] * weight;
            separation = separation + points[i].separation * weight;
            total = total + weight;
        }

        const Lanes share = reciprocal(total);
        BatchFriction& friction = batch_.friction;
        friction.anchor_a = anchor * share;
        friction.anchor_b = friction.anchor_a + batch_.normal * (separation * share) - offset_;
        for (std::size_t i = 0; i < points.size(); ++i) {
            const Vec3Lanes spoke = cross(anchors_[i] - friction.anchor_a, batch_.normal);
            points[i].twist_radius = sqrt(dot(spoke, spoke));
        }
    }

    ContactBatch& batch_;
    const Contact* const* contacts_;
    const Workspace& work_;
    float dt_;
    Places<const float> places_;
    std::array<const ContactRecord*, lane_count> records_;
    Vec3Lanes offset_;
    Vec3Lanes linear_ease_;
    std::array<Vec3Lanes, max_manifold_points> anchors_;
};

/// The contacts of a colour lie far apart in memory. This fetches those of a later batch, the
/// records of a nearer one, whose addresses have arrived by now, and the place of the next.
HWY_INLINE void fetch_to_prepare(const ContactBatch& batch, const Contact* const* lanes,
                                 const Workspace& work) {
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
        const Contact* later = lanes[batches_ahead * lane_count + lane];
        prefetch(later, later + 1);
        const Contact& nearer = *lanes[2 * lane_count + lane];
        prefetch(nearer.record);
        for (const std::uint32_t body : {nearer.index_a, nearer.index_b}) {
            prefetch(work.states + body);
            prefetch(work.responses + body);
        }
    }
    const ContactBatch& next = (&batch)[1];
    const BatchAnnex& annex = batch.annex[1];
    const std::uint32_t points = lanes[lane_count]->count;
    prefetch(&next, &next + 1);
    prefetch(&annex, annex.points.data() + (points > 1 ? points : 0));
}

inline bool prepare(const Workspace& work, orr_run run) {
    const Contact* const* lanes = work.lanes + run.first * lane_count;
    bool may_bounce = false;
    BatchAnnex* annex = annexes_of(work, run).data();
    for (ContactBatch& batch : batches_of(work, run)) {
        batch.annex = annex++;
        fetch_to_prepare(batch, lanes, work);
        BatchBuilder builder(batch, lanes, work);
        builder.set_bodies();
        builder.set_points();
        builder.set_friction();
        builder.set_impact();
        builder.renew_records();
        may_bounce = may_bounce || batch.may_bounce;
        lanes += lane_count;
    }
    return may_bounce;
}

} // namespace orrery::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
