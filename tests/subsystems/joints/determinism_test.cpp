#include "../physics/draws.hpp"
#include "rig.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace orrery::physics {
namespace {

constexpr std::uint32_t eventful_ticks = 900;

Joint any_joint(Draws& draws, Entity body, Entity base) {
    Joint joint{.kind = static_cast<JointKind>(draws.below(5)),
                .collide = draws.below(2) == 0,
                .body = body,
                .base = base,
                .anchor = widen(draws.vector(-1, 1)),
                .axis = draws.vector(-1, 1)};
    if (draws.below(2) == 0) {
        joint.limits = {-0.5F, joint.kind == JointKind::distance ? 9 : 0.5F, 0.5F};
    }
    if (draws.below(3) == 0) {
        joint.motor.max_force = 500;
    }
    if (draws.below(3) == 0) {
        joint.spring = {3, 1};
    }
    return joint;
}

Entity add_link(Rig& rig, Draws& draws, DVec3 place, Entity base) {
    Thing thing = cube(place);
    thing.body = {.linear_damping = 3, .angular_damping = 10};
    const Entity body = rig.add(thing);
    rig.join(any_joint(draws, body, base));
    return body;
}

void add_rows(Rig& rig, int rows, int length) {
    Draws draws(3);
    rig.add(ground());
    for (int row = 0; row < rows; ++row) {
        Entity last;
        for (int i = 0; i < length; ++i) {
            last = add_link(rig, draws, {1.2 * i, 0.7, 1.5 * row}, last);
        }
    }
}

/// Makes the edit, if any, that belongs to `tick`, and steps. The edits leave time to fall asleep.
void step_with_edits(Rig& rig, std::uint32_t tick) {
    Draws draws(tick);
    const Entity victim = rig.world().entity_at(1 + draws.below(30));
    const bool is_body = rig.table<Body>().find(victim) != nullptr;
    const std::uint32_t edit = tick % 300 < 40 && tick > 0 && victim ? draws.below(8) : 8;
    if (edit == 0) {
        rig.despawn(victim);
    } else if (edit == 1 && is_body) {
        add_link(rig, draws, rig.position(victim) + DVec3{0, 1.2, 0}, victim);
    } else if (edit == 2 && is_body) {
        rig.set(victim, Velocity{draws.vector(-2, 2)});
    } else if (edit < 5 && rig.table<Joint>().find(victim) != nullptr) {
        rig.change(victim, [&](Joint& joint) { joint = any_joint(draws, joint.body, joint.base); });
    }
    rig.step();
}

struct History {
    std::vector<Engine::Snapshot> snapshots; ///< Before each tick.
    std::vector<std::uint64_t> hashes;       ///< After it.
};

History eventful_history(Rig& rig) {
    add_rows(rig, 5, 3);
    History history;
    int sleepers = 0;
    int wakings = 0;
    for (std::uint32_t tick = 0; tick < eventful_ticks; ++tick) {
        history.snapshots.push_back(rig.snapshot());
        step_with_edits(rig, tick);
        history.hashes.push_back(rig.hash());

        const int before = std::exchange(sleepers, 0);
        rig.table<ObjectRecord>().each(
            [&](std::uint32_t, const ObjectRecord& record) { sleepers += record.asleep ? 1 : 0; });
        wakings += sleepers + 1 < before ? 1 : 0;
    }
    EXPECT_GT(wakings, 1);
    return history;
}

TEST(JointDeterminism, OneTwoAndEightThreadsGiveOneHash) {
    const auto hash_with = [](std::uint32_t threads) {
        Rig rig({.threads = threads});
        add_rows(rig, 20, 20);

        // One body has more joints than there are colours.
        Draws draws(4);
        const Entity hub = add_link(rig, draws, {0, 20, 0}, {});
        for (int i = 1; i <= 40; ++i) {
            add_link(rig, draws, {1.2 * i, 20, 0}, hub);
        }
        rig.run(60);
        return rig.hash();
    };
    const std::uint64_t serial = hash_with(1);
    EXPECT_EQ(hash_with(2), serial);
    EXPECT_EQ(hash_with(8), serial);
}

TEST(JointDeterminism, DroppingDerivedDataOnEveryTickChangesNoHash) {
    Rig first;
    const History history = eventful_history(first);
    Rig rig;
    rig.control().set_checks(ORR_CHECK_FINITE | ORR_CHECK_POINTERS);
    add_rows(rig, 5, 3);
    for (std::uint32_t tick = 0; tick < eventful_ticks; ++tick) {
        rig.drop_derived();
        step_with_edits(rig, tick);
        ASSERT_EQ(rig.hash(), history.hashes[tick]) << "at tick " << tick;
    }
}

TEST(JointDeterminism, RestoringAnyOlderOrNewerSnapshotRepeatsTheRun) {
    Rig rig;
    const History history = eventful_history(rig);
    Draws draws(6);
    for (std::uint32_t jump = 0; jump < fuzz_operations() / 10; ++jump) {
        const std::uint32_t start = draws.below(eventful_ticks - 8);
        rig.restore(history.snapshots[start]);
        for (std::uint32_t tick = start; tick < start + 8; ++tick) {
            step_with_edits(rig, tick);
            ASSERT_EQ(rig.hash(), history.hashes[tick]) << "at tick " << tick << ", from " << start;
        }
    }
}

} // namespace
} // namespace orrery::physics
