#include "draws.hpp"
#include "lab.hpp"
#include "tables.hpp"
#include "vector_targets.hpp"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <vector>

namespace orrery::physics {
namespace {

/// Drops `layers` of `side` by `side` balls and cubes, close enough to land on each other.
void add_pile(Lab& lab, int side, int layers) {
    Draws draws(5);
    lab.add(ground());
    for (int layer = 0; layer < layers; ++layer) {
        for (int row = 0; row < side; ++row) {
            for (int column = 0; column < side; ++column) {
                const DVec3 place = DVec3{1.1 * column, 0.6 + 1.1 * layer, 1.1 * row} +
                                    widen(draws.vector(-0.1F, 0.1F));
                Thing thing = draws.below(2) == 0 ? ball(place) : cube(place);
                thing.collider->restitution = draws.between(0, 0.5F);
                thing.body->angular_damping = 10;
                lab.add(thing);
            }
        }
    }
}

/// Makes the edit, if any, that belongs to `tick`, and steps. The edits leave time to fall asleep.
void step_with_edits(Lab& lab, std::uint32_t tick) {
    Draws draws(tick);
    const Entity victim = lab.world().entity_at(1 + draws.below(18));
    const DVec3 above = DVec3{1, 3, 1} + widen(draws.vector(-1, 1));
    if (tick % 300 < 40 && victim != Entity{}) {
        switch (draws.below(16)) {
        case 0:
            lab.despawn(victim);
            break;
        case 1:
            lab.add(cube(above));
            break;
        case 2:
            lab.set(victim, Transform{above, draws.rotation()});
            break;
        case 3:
            lab.set(victim,
                    Collider{.shape = Shape::box, .half_extents = draws.vector(0.3F, 0.6F)});
            break;
        case 4:
            lab.detach<Body>(victim);
            lab.detach<Velocity>(victim);
            break;
        case 5:
            lab.add(part_of(victim, cube({0.6, 0, 0})));
            break;
        case 6:
            lab.set(
                victim,
                Collider{.shape = Shape::capsule, .radius = 0.3F, .sensor = draws.below(2) == 0});
            break;
        case 7:
            lab.set(victim, Force{.impulse = draws.vector(-500, 500)});
            break;
        default:
            break;
        }
    }
    lab.step();
}

std::uint32_t sleeper_count(const Lab& lab) {
    std::uint32_t count = 0;
    lab.table<ObjectRecord>().each(
        [&](std::uint32_t, const ObjectRecord& record) { count += record.asleep ? 1 : 0; });
    return count;
}

constexpr std::uint32_t eventful_ticks = 900;

/// The hash after each tick of a run that is never disturbed.
std::vector<std::uint64_t> eventful_hashes() {
    Lab lab;
    add_pile(lab, 3, 2);
    std::vector<std::uint64_t> hashes;
    bool some_woke = false;
    for (std::uint32_t tick = 0; tick < eventful_ticks; ++tick) {
        const std::uint32_t sleepers = sleeper_count(lab);
        step_with_edits(lab, tick);
        hashes.push_back(lab.hash());
        some_woke = some_woke || sleeper_count(lab) + 1 < sleepers;
    }
    EXPECT_TRUE(some_woke);
    return hashes;
}

std::uint64_t hash_of_a_large_pile(std::uint32_t threads) {
    Lab lab({.threads = threads});
    add_pile(lab, 24, 3);
    lab.run(60);

    // A job solves 128 contacts of one colour, and those with the ground alone are four times that.
    EXPECT_GT(lab.table<ContactRecord>().size(), 2000U);
    return lab.hash();
}

TEST(Determinism, OneTwoAndEightThreadsGiveOneHash) {
    const std::uint64_t serial = hash_of_a_large_pile(1);
    EXPECT_EQ(hash_of_a_large_pile(2), serial);
    EXPECT_EQ(hash_of_a_large_pile(8), serial);
}

TEST(Determinism, EveryVectorWidthGivesOneHash) {
    const std::uint64_t widest = hash_of_a_large_pile(1);
    const std::vector eventful = eventful_hashes();
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        EXPECT_EQ(hash_of_a_large_pile(1), widest) << hwy::TargetName(target);
        EXPECT_EQ(eventful_hashes(), eventful) << hwy::TargetName(target);
        hwy::SetSupportedTargetsForTest(0);
    }
}

TEST(Determinism, QueriesBetweenTicksChangeNoHash) {
    const std::vector hashes = eventful_hashes();
    Lab lab;
    add_pile(lab, 3, 2);
    for (std::uint32_t tick = 0; tick < eventful_ticks; ++tick) {
        ASSERT_TRUE(lab.physics().cast(Ray{{1, 50, 1}, -up}));
        step_with_edits(lab, tick);
        ASSERT_EQ(lab.hash(), hashes[tick]) << "at tick " << tick;
    }
}

TEST(Determinism, DroppingDerivedDataOnEveryTickChangesNoHash) {
    const std::vector hashes = eventful_hashes();
    Lab lab;
    add_pile(lab, 3, 2);
    for (std::uint32_t tick = 0; tick < eventful_ticks; ++tick) {
        lab.drop_derived();
        step_with_edits(lab, tick);
        ASSERT_EQ(lab.hash(), hashes[tick]) << "at tick " << tick;
    }
}

// Among fast bodies, the order of the moving tree is soon far from that of a new one.
TEST(Determinism, TheOrderOfTheTreesDoesNotReachAResult) {
    const auto hash_of_swarm = [](bool forgetful) {
        Lab lab({.settings = {.gravity = {0, -300 * g, 0}}});
        Draws draws(8);
        for (int i = 0; i < 200; ++i) {
            const Vec3 place = draws.vector(-10, 10);
            lab.add(ball(widen(place), draws.vector(-20, 20) - place * 10));
        }
        for (int tick = 0; tick < 30; ++tick) {
            lab.step();
            if (forgetful) {
                lab.drop_derived();
            }
        }
        return lab.hash();
    };
    EXPECT_EQ(hash_of_swarm(true), hash_of_swarm(false));
}

TEST(Determinism, NoPointerToARowOutlivesItsSystem) {
    const std::vector hashes = eventful_hashes();
    Lab lab;
    lab.control().set_checks(ORR_CHECK_FINITE | ORR_CHECK_POINTERS);
    add_pile(lab, 3, 2);
    for (std::uint32_t tick = 0; tick < eventful_ticks; ++tick) {
        step_with_edits(lab, tick);
    }
    EXPECT_EQ(lab.hash(), hashes.back());
}

TEST(Determinism, RestoringAnyOlderOrNewerSnapshotRepeatsTheRun) {
    const std::vector hashes = eventful_hashes();
    Lab lab;
    add_pile(lab, 3, 2);
    std::vector<Engine::Snapshot> snapshots;
    for (std::uint32_t tick = 0; tick < eventful_ticks; ++tick) {
        snapshots.push_back(lab.snapshot());
        step_with_edits(lab, tick);
    }

    Draws draws(6);
    for (std::uint32_t jump = 0; jump < fuzz_operations() / 10; ++jump) {
        const std::uint32_t start = draws.below(eventful_ticks - 8);
        lab.restore(snapshots[start]);
        for (std::uint32_t tick = start; tick < start + 8; ++tick) {
            step_with_edits(lab, tick);
            ASSERT_EQ(lab.hash(), hashes[tick]) << "at tick " << tick << ", from " << start;
        }
    }
}

} // namespace
} // namespace orrery::physics
