// `orrery.physics/1`, as a host and as a plugin use it.
#include "draws.hpp"
#include "lab.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

namespace orrery::physics {
namespace {

using testing::HasSubstr;

struct Marked {
    float strength = 0;
};
ORRERY_REFLECT(Marked, "test_marked", ORR_TABLE_COMPONENT, 0, strength);

/// Balls of many sizes, static, kinematic, awake and asleep, whose answers a formula gives.
class Balls : public testing::Test {
protected:
    static constexpr DVec3 middle{20000, 0, -20000};

    Balls() {
        for (int i = 0; i < 300; ++i) {
            Thing thing = ball(middle + widen(draws.vector(-15, 15)),
                               i % 3 == 0 ? Vec3{} : draws.vector(-2, 2));
            thing.collider->radius = draws.between(0.1F, 1.5F);
            thing.collider->layer = 1U << draws.below(3);
            thing.body->kind = i % 5 == 0 ? BodyKind::kinematic : BodyKind::dynamic;
            if (i % 4 == 0) {
                thing.body.reset();
                thing.velocity.reset();
            }
            balls.push_back(lab.add(thing));
        }
        lab.run(100);
    }

    /// A ball of `radius` that moves from `origin`; for an overlap, the direction is zero.
    [[nodiscard]] std::vector<Hit> brute_force(DVec3 origin, Vec3 direction, float radius,
                                               float distance, std::uint32_t mask) const {
        std::vector<Hit> hits;
        for (const Entity entity : balls) {
            const Collider collider = lab.read<Collider>(entity);
            const DVec3 offset = lab.position(entity) - origin;
            const double reach = collider.radius + radius;
            const double along = dot(offset, widen(direction));
            const double half_chord = reach * reach - (dot(offset, offset) - along * along);
            double found = length(offset) - reach;
            if (direction != Vec3{} && found > 0) {
                found = along > 0 && half_chord > 0 ? along - std::sqrt(half_chord) : 1e9;
            } else if (direction != Vec3{}) {
                found = radius == 0 || along > 0 ? 0 : 1e9;
            }
            if (found <= distance && (collider.layer & mask) != 0) {
                hits.push_back({.collider = entity, .distance = static_cast<float>(found)});
            }
        }
        std::ranges::stable_sort(hits, {}, &Hit::distance);
        return hits;
    }

    static void expect_same(const std::vector<Hit>& found, const std::vector<Hit>& expected) {
        ASSERT_EQ(found.size(), expected.size());
        for (std::size_t i = 0; i < found.size(); ++i) {
            EXPECT_EQ(found[i].collider, expected[i].collider);
            EXPECT_NEAR(found[i].distance, expected[i].distance, 2e-3);
        }
    }

    static std::vector<Hit> only_first(std::vector<Hit> hits) {
        hits.resize(1);
        return hits;
    }

    Draws draws{11};
    Lab lab{{.settings = {.gravity = {}}, .threads = 2}};
    std::vector<Entity> balls;
};

TEST_F(Balls, RaysAgreeWithBruteForceOneByOneAndInABatch) {
    std::vector<Ray> rays;
    rays.reserve(600);
    for (int i = 0; i < 600; ++i) {
        rays.push_back({middle + widen(draws.vector(-20, 20)),
                        normalize(draws.vector(-1, 1)),
                        draws.between(0, 60),
                        {.mask = 1 + draws.below(7)}});
    }
    const std::vector batch = lab.physics().cast(rays);
    EXPECT_GT(std::ranges::count_if(batch, [](const Hit& hit) { return hit.distance > 0; }), 30);

    for (std::size_t i = 0; i < rays.size(); ++i) {
        const Ray& ray = rays[i];
        const std::vector expected =
            brute_force(ray.origin, ray.direction, 0, ray.distance, ray.filter.mask);
        expect_same(lab.physics().cast_through(ray), expected);
        expect_same({batch[i]}, only_first(expected));
    }
}

TEST_F(Balls, ShapeCastsAndOverlapsAgreeWithBruteForce) {
    std::size_t overlaps = 0;
    for (int i = 0; i < 200; ++i) {
        const Probe probe{{.radius = draws.between(0.1F, 6)},
                          {middle + widen(draws.vector(-20, 20))},
                          normalize(draws.vector(-1, 1)),
                          draws.between(0, 5)};
        const auto expected = [&](Vec3 direction) {
            return brute_force(probe.transform.position, direction, probe.collider.radius,
                               probe.distance, all_layers);
        };
        expect_same({lab.physics().cast(probe)}, only_first(expected(probe.direction)));
        expect_same(lab.physics().overlap(probe), expected({}));
        overlaps = std::max(overlaps, expected({}).size());
    }
    EXPECT_GT(overlaps, 16U);
}

TEST(Queries, GiveThePointAndNormalAndBreakATieByTheLowerSlot) {
    Lab lab;
    const Entity first = lab.add(cube({0, 0, -5}));
    const Entity second = lab.add(slab({0, 0, -5}, {0.5F, 0.5F, 0.5F}));
    const std::vector hits = lab.physics().cast_through({{0.25, 0, 0}, {0, 0, -3}});
    ASSERT_EQ(hits.size(), 2U);
    EXPECT_EQ(hits[0].collider, first);
    EXPECT_EQ(hits[1].collider, second);
    EXPECT_EQ(hits[0].point, (DVec3{0.25, 0, -4.5}));
    EXPECT_EQ(hits[0].normal, (Vec3{0, 0, 1}));
    EXPECT_EQ(hits[0].distance, 4.5F);
}

TEST(Queries, PassOverSensorsUnlessAskedAndOverAWholeIgnoredBody) {
    Lab lab;
    const Entity gate = lab.add({{{0, 0, -2}}, Collider{.sensor = true}});
    const Entity body = lab.add(cube({0, 0, -4}));
    const Entity part = lab.add(part_of(body, cube({0, 0, -2})));
    const auto first_with = [&](ColliderFilter filter) {
        return lab.physics().cast(Ray{.filter = filter});
    };
    EXPECT_EQ(first_with({}).collider, body);
    EXPECT_EQ(first_with({.flags = ORR_FILTER_SENSORS}).collider, gate);
    EXPECT_FALSE(first_with({.ignore = body}));

    const Hit from_behind = lab.physics().cast(Ray{{0, 0, -9}, {0, 0, 1}});
    EXPECT_EQ(from_behind.collider, part);
    EXPECT_EQ(from_behind.body, body);
}

TEST(Queries, SeeEditsAndRestoresAtOnce) {
    Lab lab;
    const Entity box = lab.add(cube({0, 0, -5}));
    const Engine::Snapshot before = lab.snapshot();
    EXPECT_EQ(lab.physics().cast(Ray{}).distance, 4.5F);
    lab.set(box, Transform{{0, 0, -7}});
    EXPECT_EQ(lab.physics().cast(Ray{}).distance, 6.5F);
    lab.despawn(box);
    EXPECT_FALSE(lab.physics().cast(Ray{}));
    lab.restore(before);
    EXPECT_EQ(lab.physics().cast(Ray{}).distance, 4.5F);
}

TEST(Queries, InASystemSeeWhatItWroteBeforeItsFirstWhateverWasAskedBeforeIt) {
    Lab lab;
    const Entity box = lab.add(cube({0, 0, -5}));
    EXPECT_TRUE(lab.physics().cast(Ray{}));
    test::edit(lab, [&, transforms = Write<Transform>(lab.world())] {
        transforms.edit(box)->position.z = -7;
        EXPECT_EQ(lab.physics().cast(Ray{}).distance, 6.5F);
        transforms.edit(box)->position.z = -9;
        EXPECT_EQ(lab.physics().cast(Ray{}).distance, 6.5F);
        lab.physics().refresh();
        EXPECT_EQ(lab.physics().cast(Ray{}).distance, 8.5F);
    });
}

TEST(Queries, ThatAreMalformedSayWhy) {
    Lab lab;
    const auto error_of = [&](const auto& query) {
        return test::error_of([&] { (void)lab.physics().cast(query); });
    };
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    EXPECT_THAT(error_of(Ray{.direction = {}}), HasSubstr("direction"));
    EXPECT_THAT(error_of(Ray{.origin = {nan, 0, 0}}), HasSubstr("position"));
    EXPECT_THAT(error_of(Ray{.distance = -1}), HasSubstr("distance"));
    EXPECT_THAT(error_of(Probe{.collider = {.radius = -1}}), HasSubstr("radius"));
    EXPECT_THAT(test::error_of([&] { (void)lab.physics().mass(lab.add({})); }),
                HasSubstr("no body"));
}

TEST(Pushes, AnImpulseAtAPointGivesTheVelocityOfTheFormula) {
    Lab lab(weightless());
    const Entity box = lab.add(cube({5, 0, 0}));
    lab.run(120);
    test::edit(lab, [&] { lab.physics().apply_impulse(box, {{5, 0.5, 0}, {1000, 0, 0}}); });
    EXPECT_LT(length(lab.read<Velocity>(box).angular - Vec3{0, 0, -3}), 1e-5F);
    EXPECT_LT(length(lab.physics().point_velocity(box, {5, 0.5, 0}) - Vec3{2.5F, 0, 0}), 1e-5F);
    lab.run(120);
    EXPECT_NEAR(lab.position(box).x, 6, 1e-4);
}

TEST(Pushes, ImpulsesAddUpOnABodyThatHasNoVelocityYet) {
    Lab lab(weightless());
    const Entity box = lab.add({.collider = Collider{.shape = Shape::box}, .body = Body{}});
    test::edit(lab, [&] {
        lab.physics().apply_impulse(box, {{}, {1000, 0, 0}});
        lab.physics().apply_impulse(box, {{}, {2000, 0, 0}});
    });
    lab.step();
    EXPECT_NEAR(lab.velocity(box).x, 3, 1e-5);
}

TEST(Pushes, ForcesAddUpAndLastOneStep) {
    Lab lab(weightless());
    const Entity box = lab.add(cube({}));
    lab.run(120);
    test::edit(lab, [&] {
        lab.physics().apply_force(box, {{}, {0, 120000, 0}});
        lab.physics().apply_force(box, {{}, {0, 240000, 0}});
    });
    lab.run(10);
    EXPECT_NEAR(lab.velocity(box).y, 3, 1e-5);
}

class Hooked : public testing::Test {
protected:
    void hook(PhysicsHook::Calls calls) {
        hook_.emplace(lab.physics(), "test", lab.world().table<Marked>(), std::move(calls));
    }

    Entity add_marked(const Thing& thing) {
        const Entity entity = lab.add(thing);
        lab.set(entity, Marked{});
        return entity;
    }

    Lab lab;

private:
    std::optional<PhysicsHook> hook_;
};

// With the force of a tick held for all its substeps, a spring this stiff would gain energy.
TEST_F(Hooked, AForceAtEachSubstepMakesAStiffSpringWithThePeriodOfTheFormula) {
    constexpr float rate = 2 * pi * 10;
    lab.configure({.gravity = {}});
    hook({.add_force = [](float, SubstepBody& body) {
        body.force = narrow(body.centre) * (-body.mass * rate * rate);
    }});
    const Entity bob = add_marked(ball({1, 0, 0}));
    const Entity other = lab.add(ball({10, 0, 0}));
    lab.run(120);
    EXPECT_NEAR(lab.position(bob).x, 1, 0.02);
    lab.run(6);
    EXPECT_NEAR(lab.position(bob).x, -1, 0.02);
    EXPECT_EQ(lab.position(other).x, 10);
}

TEST_F(Hooked, ASurfaceVelocityCarriesABox) {
    hook({.adjust_contact = [](HookedContact& contact) { contact.surface_velocity = {2, 0, 0}; }});
    const Entity box = lab.add(cube({0, 0.5, 0}));
    add_marked(ground());
    lab.run(120);
    EXPECT_NEAR(lab.velocity(box).x, 2, 1e-3);
}

TEST_F(Hooked, ADisabledContactLetsEvenAFastBodyThrough) {
    hook({.adjust_contact = [](HookedContact& contact) {
        contact.enabled = contact.normal.y > 0 && !contact.was_disabled;
    }});
    add_marked(slab({}, {5, 0.1F, 5}));
    Thing thrown = ball({0, -2, 0}, {0, 12, 0});
    thrown.collider->radius = 0.05F;
    thrown.body->bullet = true;
    const Entity body = lab.add(thrown);
    lab.run(480);
    EXPECT_NEAR(lab.position(body).y, 0.15, 1e-3);
}

TEST_F(Hooked, AHookThatFailsOrCallsBackIsNamed) {
    hook({.add_force = [&](float, SubstepBody&) { lab.physics().refresh(); }});
    add_marked(ball({}));
    EXPECT_THAT(test::error_of([&] { lab.step(); }),
                HasSubstr(R"(the hook "test" failed: a hook cannot call)"));
}

} // namespace
} // namespace orrery::physics
