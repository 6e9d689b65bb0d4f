// Writes the forces of solved batches to their records, and lists the outcomes that are news.
//
// Highway includes this once for each instruction set, so it has no ordinary guard.
#if defined(ORRERY_BATCH_RESULTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_BATCH_RESULTS_INL
#undef ORRERY_BATCH_RESULTS_INL
#else
#define ORRERY_BATCH_RESULTS_INL
#endif

#include "contact_batch-inl.hpp"

#include <vector>

HWY_BEFORE_NAMESPACE();
namespace orrery::physics::HWY_NAMESPACE {

HWY_INLINE void record_forces(const ContactBatch& batch, const Step& step) {
    const Lanes rate = 1 / step.substep_dt();
    std::array<Lanes, max_manifold_points> forces{0, 0, 0, 0};
    for (std::uint32_t i = 0; i < batch.point_count; ++i) {
        forces[i] = storable(batch.points[i].impulse * rate);
    }

    ContactRecord unused;
    Places<float> places;
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
        ContactRecord* record = batch.annex->impact.records[lane];
        places[lane] = floats_in(record != nullptr ? *record : unused);
    }
    const Vec3Lanes sliding = batch.sliding_impulse * rate;
    scatter({{forces[0], forces[1], forces[2]}, forces[3]}, places,
            offsetof(ContactRecord, forces) / sizeof(float));
    scatter({{storable(sliding.x), storable(sliding.y), storable(sliding.z)},
             storable(batch.twist_impulse * rate)},
            places, offsetof(ContactRecord, friction_force) / sizeof(float));
}

HWY_INLINE void record_touches(const ContactBatch& batch, const Contact* const* contacts,
                               const Step& step, std::vector<Outcome>& outcomes) {
    const std::array impulses = floats_of(storable(batch.total_impulse));
    const std::array speeds = floats_of(batch.annex->impact.closing_speed);
    const std::array gaps = floats_of(batch.annex->impact.least_separation);
    for (std::size_t lane = 0; lane < lane_count && batch.annex->impact.records[lane] != nullptr;
         ++lane) {
        const ContactRecord& record = *batch.annex->impact.records[lane];
        const bool touched = record.touching;
        const bool pressed = impulses[lane] > 0;
        const bool touches = pressed || gaps[lane] < (touched ? parting_gap : touching_gap);
        const bool hit = pressed && speeds[lane] > step.hit_speed;
        if (touches != touched || hit || record.mid_blow) {
            prefetch(contacts[lane], contacts[lane] + 1);
            outcomes.push_back({contacts[lane], impulses[lane], speeds[lane], touches, hit});
        }
    }
}

inline void record(const Workspace& work, orr_run run, std::vector<Outcome>& outcomes) {
    const std::span batches = batches_of(work, run);
    for (const ContactBatch& batch : batches) {
        prefetch(&batch);
        prefetch(&batch.sliding_impulse, &batch.friction);
        prefetch(&batch.only_point.impulse);
    }
    for (const BatchAnnex& annex : annexes_of(work, run)) {
        prefetch(&annex, &annex.impact.point_count);
    }
    for (const BatchAnnex& annex : annexes_of(work, run)) {
        for (const ContactRecord* record : annex.impact.records) {
            prefetch(record);
        }
    }

    const Contact* const* lanes = work.lanes + run.first * lane_count;
    for (const ContactBatch& batch : batches) {
        record_forces(batch, *work.step);
        record_touches(batch, lanes, *work.step, outcomes);
        lanes += lane_count;
    }
}

} // namespace orrery::physics::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
