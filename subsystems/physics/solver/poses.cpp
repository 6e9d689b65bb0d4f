#include "poses.hpp"

#include "prefetch.hpp"
#include "world/motion.hpp"
#include "world/sleep.hpp"

namespace orrery::physics {
namespace {

constexpr std::uint32_t pose_blocks_per_job = 2;

/// A block's rows, open for writing, and what comes of them.
struct OpenBlock {
    std::uint32_t number = 0;
    RowBlock<Transform> transforms;
    RowBlock<Velocity> velocities;
    std::uint64_t drowsy = 0; ///< The slots whose records must change.
};

void store_dynamic(Object& body, const Surroundings& around, Transform& transform,
                   Velocity& velocity) {
    const BodyState& state = around.states[body.index];
    const auto [planned, turn] =
        limit_speed({storable(state.shift.vector), storable(state.turn.vector)});
    const Quat rotation = turned(body.rotation, turn);
    const Vec3 shift = sweep_body(body, planned, rotation, around);

    Vec3 origin_shift = shift;
    if (body.mass.centre != Vec3{}) {
        const Vec3 swing = rotation * -body.mass.centre - body.arm;
        origin_shift += swing * free_axes(body.settings.plane);
    }
    transform.position = body.position + widen(origin_shift);
    transform.rotation = rotation;

    velocity = limit_speed({storable(state.linear.vector), storable(state.angular.vector)});
    if (!body.mass.spins_evenly && body.settings.plane == Plane::none) {
        velocity.angular = storable(precess(velocity.angular, rotation, body.mass, around.step.dt));
    }
    time_stillness(body, velocity, {shift, turn}, around.step);
}

void store_block(OpenBlock& block, Objects& objects, const Surroundings& around) {
    const std::uint64_t slots =
        objects.occupied(block.number) & block.transforms.present() & block.velocities.present();
    each_bit(slots, [&](std::uint32_t bit) {
        prefetch(&around.states[objects.at(block.number * block_size + bit).index]);
    });
    each_bit(slots, [&](std::uint32_t bit) {
        const std::uint32_t slot = block.number * block_size + bit;
        Object& object = objects.moving(slot);
        if (bit + 3 < block_size) {
            prefetch(&object + 3, &(&object)[3].mass.inverse_inertia);
        }
        if (object.wave == 0 || object.is_part() || !object.has_body) {
            return;
        }
        if (!object.is_dynamic()) {
            advance(*block.transforms.at(slot), *block.velocities.at(slot), around.step.dt);
            return;
        }
        store_dynamic(object, around, *block.transforms.at(slot), *block.velocities.at(slot));
        if (object.still_seconds > 0 || object.record.still_seconds > 0 || object.record.asleep) {
            block.drowsy |= std::uint64_t{1} << bit;
        }
    });
}

} // namespace

std::vector<Object*> store_poses(const Tables& tables, Objects& objects, const Surroundings& around,
                                 Jobs jobs) {
    std::vector<OpenBlock> blocks;
    for (const std::uint32_t number : objects.lively_blocks()) {
        blocks.push_back({number, {tables.transforms, number}, {tables.velocities, number}});
    }
    jobs.parallel_for(blocks.size(), pose_blocks_per_job,
                      [&](std::uint32_t begin, std::uint32_t end) {
                          for (OpenBlock& block : std::span(blocks).subspan(begin, end - begin)) {
                              store_block(block, objects, around);
                          }
                      });

    std::vector<Object*> drowsy;
    for (const OpenBlock& block : blocks) {
        each_bit(block.drowsy, [&](std::uint32_t bit) {
            drowsy.push_back(&objects.moving(block.number * block_size + bit));
        });
    }
    return drowsy;
}

} // namespace orrery::physics
