#include "draws.hpp"
#include "subsystems/physics/broadphase.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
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

struct Placed {
    Bounds bounds;
    bool dynamic = false;
};
using Colliders = std::map<std::uint32_t, Placed>;

constexpr std::uint32_t slot_count = 200;

bool intervals_meet(const Bounds& a, const Bounds& b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y &&
           b.low.y <= a.high.y && a.low.z <= b.high.z && b.low.z <= a.high.z;
}

void change_one(Draws& draws, Colliders& colliders, Broadphase& broadphase) {
    const std::uint32_t slot = draws.below(slot_count);
    const std::uint32_t choice = draws.below(10);
    if (choice == 0) {
        colliders.erase(slot);
        broadphase.remove(slot);
        return;
    }

    const Vec3 travel = draws.vector(-0.2F, 0.2F);
    if (choice > 2 && colliders.contains(slot)) {
        Bounds& bounds = colliders[slot].bounds;
        bounds = {bounds.low + widen(travel), bounds.high + widen(travel)};
    } else {
        const DVec3 centre = widen(draws.vector(-8, 8));
        const DVec3 half = widen(draws.vector(0.01F, draws.below(20) == 0 ? 10 : 1));
        colliders[slot] = {{centre - half, centre + half}, draws.below(4) != 0};
    }
    broadphase.place(slot, colliders[slot].bounds, travel, colliders[slot].dynamic);
}

/// The slots that pair with `slot`, if each collider has the bounds that `bounds_at` gives.
template <class BoundsAt>
std::vector<std::uint32_t> brute_force(const Colliders& colliders, std::uint32_t slot,
                                       const BoundsAt& bounds_at) {
    std::vector<std::uint32_t> partners;
    const auto own = colliders.find(slot);
    for (const auto& [other, placed] : colliders) {
        if (own != colliders.end() && other != slot && (placed.dynamic || own->second.dynamic) &&
            intervals_meet(bounds_at(slot), bounds_at(other))) {
            partners.push_back(other);
        }
    }
    return partners;
}

TEST(Broadphase, FindsExactlyThePairsThatBruteForceFinds) {
    Draws draws(1);
    Colliders colliders;
    Broadphase broadphase;
    const auto fat = [&](std::uint32_t slot) { return broadphase.fat_bounds(slot); };
    const auto tight = [&](std::uint32_t slot) { return colliders.at(slot).bounds; };

    std::size_t pairs_seen = 0;
    for (std::uint32_t done = 0; done < fuzz_operations();) {
        for (std::uint32_t left = 1 + draws.below(300); left > 0; --left, ++done) {
            change_one(draws, colliders, broadphase);
        }
        broadphase.update_pairs(Jobs(backwards_jobs));

        for (std::uint32_t slot = 0; slot < slot_count; ++slot) {
            const std::span partners = broadphase.partners(slot);
            const std::vector found(partners.begin(), partners.end());
            ASSERT_EQ(found, brute_force(colliders, slot, fat)) << "after " << done;
            ASSERT_TRUE(std::ranges::includes(found, brute_force(colliders, slot, tight)));
            pairs_seen += found.size();
        }
    }
    EXPECT_GT(pairs_seen, 0U);
}

TEST(Broadphase, ForgetsThePairsOfAFastColliderOnceItStops) {
    constexpr Bounds cube{{0, 0, 0}, {1, 1, 1}};
    Broadphase broadphase;
    broadphase.place(0, cube, {10, 0, 0}, true);
    broadphase.place(1, {{20, 0, 0}, {21, 1, 1}}, {}, false);
    broadphase.update_pairs(Jobs(backwards_jobs));
    ASSERT_EQ(broadphase.partners(0).size(), 1U);

    broadphase.place(0, cube, {}, true);
    broadphase.update_pairs(Jobs(backwards_jobs));
    EXPECT_TRUE(broadphase.partners(0).empty());
}

TEST(BoundsTree, VisitsFewNodesEvenIfLeavesArriveInOrder) {
    constexpr std::uint32_t count = 4096;
    const auto cube = [](std::uint32_t i) { return Bounds{{2.0 * i, 0, 0}, {2.0 * i + 1, 1, 1}}; };
    BoundsTree tree;
    for (std::uint32_t i = 0; i < count; ++i) {
        tree.insert(cube(i), i);
    }

    // A balanced tree visits 25 nodes, and a list up to 8,191.
    std::vector<std::uint32_t> visited;
    for (std::uint32_t i = 0; i < count; ++i) {
        std::vector<std::uint32_t> items;
        tree.query(cube(i), items, visited);
        ASSERT_EQ(items, std::vector{i});
        ASSERT_LT(visited.size(), 50U);
    }
}

} // namespace
} // namespace orrery::physics
