#include "broadphase/pair_search.hpp"
#include "draws.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

namespace orrery::physics {
namespace {

/// Runs the pieces of a loop last to first, which a result must not show.
constexpr orr_jobs backwards_jobs{
    .struct_size = sizeof(orr_jobs),
    .parallel_for = [](const orr_jobs*, std::uint32_t count, std::uint32_t grain, orr_job job,
                       void* user, orr_error* error) {
        orr_status status = ORR_OK;
        for (std::uint32_t piece = (count + grain - 1) / grain; piece-- > 0;) {
            status |= job(user, piece * grain, std::min(count, (piece + 1) * grain), error);
        }
        return status;
    }};

using PairSet = std::multiset<std::pair<std::uint32_t, std::uint32_t>>;

bool intervals_meet(const Bounds& a, const Bounds& b) {
    return std::max(a.low.x, b.low.x) <= std::min(a.high.x, b.high.x) &&
           std::max(a.low.y, b.low.y) <= std::min(a.high.y, b.high.y) &&
           std::max(a.low.z, b.low.z) <= std::min(a.high.z, b.high.z);
}

/// Objects, of which the first `moving` are in one tree and the rest in the other.
struct Crowd {
    Crowd(Draws& draws, std::uint32_t count, std::uint32_t moving_count)
        : objects(count), moving(moving_count) {
        for (std::uint32_t slot = 0; slot < count; ++slot) {
            objects[slot].entity = {slot, 1};
            scatter(draws, objects[slot]);
            if (slot < moving) {
                moving_tree.add(objects[slot]);
            } else {
                resting_tree.insert(objects[slot].bounds, slot);
            }
        }
    }

    static void scatter(Draws& draws, Object& object) {
        const Vec3 centre = draws.vector(-8, 8);
        const Vec3 half = draws.vector(0.01F, draws.below(20) == 0 ? 10 : 1);
        object.position = widen(centre);
        object.bounds = {centre - half, centre + half};
    }

    PairSet search() {
        moving_tree.fit(Jobs(backwards_jobs));
        const std::span listed = moving_tree.objects();
        pairs.clear();
        for (std::uint32_t leaf = 0; leaf < (listed.size() + 7) / 8; ++leaf) {
            search_pairs(moving_tree, resting_tree, leaf, pairs);
        }
        PairSet found;
        for (const auto [place, other] : pairs.moving) {
            found.insert(std::minmax(listed[place]->entity.slot, listed[other]->entity.slot));
        }
        for (const auto [place, slot] : pairs.resting) {
            found.emplace(listed[place]->entity.slot, slot);
        }
        return found;
    }

    [[nodiscard]] PairSet brute_force() const {
        PairSet found;
        for (std::uint32_t a = 0; a < moving; ++a) {
            for (std::uint32_t b = a + 1; b < objects.size(); ++b) {
                if (intervals_meet(objects[a].bounds, objects[b].bounds)) {
                    found.emplace(a, b);
                }
            }
        }
        return found;
    }

    std::vector<Object> objects;
    std::uint32_t moving;
    MovingTree moving_tree;
    BoundsTree resting_tree;
    Pairs pairs;
};

TEST(Broadphase, FindsExactlyThePairsThatBruteForceFindsWhetherOrNotItIsSorted) {
    Draws draws(1);
    for (const std::uint32_t moving : {0U, 1U, 7U, 8U, 9U, 64U, 65U, 300U, 513U, 700U}) {
        Crowd crowd(draws, moving + draws.below(100), moving);
        EXPECT_EQ(crowd.search(), crowd.brute_force()) << moving;

        crowd.moving_tree.sort(Jobs(backwards_jobs));
        EXPECT_EQ(crowd.search(), crowd.brute_force()) << moving;

        for (std::uint32_t place = 0; place < moving; place += 1 + draws.below(5)) {
            Object& object = *crowd.moving_tree.objects()[place];
            Crowd::scatter(draws, object);
            if (draws.below(2) == 0) {
                object.bounds = {};
                crowd.moving_tree.remove(place);
            }
        }
        EXPECT_EQ(crowd.search(), crowd.brute_force()) << moving;
    }
}

TEST(MovingTree, AsksToBeSortedOnceItsOrderHasGrownCostly) {
    Draws draws(2);
    Crowd crowd(draws, 1000, 1000);
    const auto shuffle = [&] {
        for (Object& object : crowd.objects) {
            const Vec3 centre = draws.vector(-50, 50);
            object.position = widen(centre);
            object.bounds = inflate({centre, centre}, 0.5F);
        }
    };
    const auto work_of_a_tick = [&] {
        crowd.search();
        crowd.moving_tree.count_work(crowd.pairs.leaves_compared);
        return crowd.pairs.leaves_compared;
    };

    shuffle();
    crowd.moving_tree.sort(Jobs(backwards_jobs));
    const std::uint64_t sorted = work_of_a_tick();
    EXPECT_LT(sorted, 125U * 10);
    EXPECT_FALSE(crowd.moving_tree.needs_sorting());

    shuffle();
    EXPECT_GT(work_of_a_tick(), 5 * sorted);
    work_of_a_tick();
    EXPECT_TRUE(crowd.moving_tree.needs_sorting());
}

TEST(BoundsTree, VisitsFewNodesEvenIfLeavesArriveInOrder) {
    constexpr std::uint32_t count = 4096;
    const auto cube = [](std::uint32_t i) {
        const auto x = static_cast<float>(2 * i);
        return Bounds{{x, 0, 0}, {x + 1, 1, 1}};
    };
    BoundsTree tree;
    for (std::uint32_t i = 0; i < count; ++i) {
        tree.insert(cube(i), i);
    }

    // A balanced tree visits 25 nodes, and a list up to 8,191.
    for (std::uint32_t i = 0; i < count; ++i) {
        std::uint32_t visited = 0;
        std::vector<std::uint32_t> items;
        tree.each([&](const Bounds& bounds) { return ++visited, overlap(bounds, cube(i)); },
                  [&](std::uint32_t item) { items.push_back(item); });
        ASSERT_EQ(items, std::vector{i});
        ASSERT_LT(visited, 50U);
    }
}

} // namespace
} // namespace orrery::physics
