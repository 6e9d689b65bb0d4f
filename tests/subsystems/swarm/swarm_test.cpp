// The rule, on the CPU back end.
#include "aviary.hpp"
#include "reference.hpp"

#include "engine/module_search.hpp"
#include "subsystems/swarm/rule_reader.hpp"
#include "support/files.hpp"

#include <hwy/targets.h>

#include <cstring>

namespace orrery::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

DVec3 place_of(const Engine& engine, const Boid& boid) {
    return to_world(Read<Swarm>(engine.world()).get(), boid.position);
}

DVec3 velocity_at(const Engine& engine, std::uint32_t id) {
    return velocity_of(rows_of<Swarm>(engine)[0], rows_of<Boid>(engine)[id], 1.0F / 120);
}

std::ptrdiff_t crowded_among(const std::vector<Boid>& boids) {
    return std::ranges::count(boids, Boid::in_a_crowd, &Boid::neighbours);
}

/// Returns how many boids were in a crowd on the first tick.
std::ptrdiff_t expect_reference_steps(Engine& engine, int ticks) {
    const swarm::RuleReader reader(engine.world());
    std::ptrdiff_t crowded = 0;
    for (int tick = 0; tick < ticks; ++tick) {
        const std::vector<Boid> before = rows_of<Boid>(engine);
        engine.step();
        const std::vector<Boid> after = rows_of<Boid>(engine);
        const std::vector<Boid> expected =
            reference_step(before, reader.read(rows_of<Swarm>(engine)[0], 1.0F / 60));
        EXPECT_EQ(std::memcmp(after.data(), expected.data(), after.size() * sizeof(Boid)), 0)
            << "at tick " << engine.tick();
        crowded = tick == 0 ? crowded_among(after) : crowded;
    }
    return crowded;
}

TEST(Swarm, GivesTheBitsOfAPlainReferenceThatLooksAtEveryPair) {
    Engine engine(options_for(busy_sky));
    EXPECT_EQ(expect_reference_steps(engine, 25), 0);
    EXPECT_LT(number_at(engine, "swarm.alive"), 600);
}

TEST(Swarm, GivesTheBitsOfTheReferenceInAndAroundACrowd) {
    for (const std::int32_t side : {1, 3}) {
        Engine engine(with(options_for(busy_sky), {{"swarm.count", 1300}}));
        herd(engine, side);
        const std::ptrdiff_t crowded = expect_reference_steps(engine, 3);
        EXPECT_GT(crowded, 500);
        EXPECT_EQ(crowded == 1300, side == 1);
    }
}

TEST(Swarm, HashesTheSameAtEveryVectorWidthAndThreadCount) {
    const auto hash_with = [](std::uint32_t threads) {
        EngineOptions options = with(options_for(busy_sky), {{"swarm.count", 5000}});
        options.threads = threads;
        Engine engine(std::move(options));
        step(engine, 20);
        const std::ptrdiff_t crowded = crowded_among(rows_of<Boid>(engine));
        EXPECT_THAT(crowded, AllOf(testing::Gt(100), testing::Lt(4900)));
        return engine.hash();
    };
    const std::uint64_t expected = hash_with(1);
    EXPECT_EQ(hash_with(3), expected);
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        EXPECT_EQ(hash_with(1), expected) << hwy::TargetName(target);
        hwy::SetSupportedTargetsForTest(0);
    }
}

TEST(Swarm, FindsTheNeighboursThatBruteForceFindsInMetres) {
    Engine engine(with(options_for(busy_sky), {{"swarm.count", 1000}}));
    step(engine, 2);
    const std::vector<Boid> before = rows_of<Boid>(engine);
    std::vector<DVec3> places;
    std::ranges::transform(before, std::back_inserter(places),
                           [&](const Boid& boid) { return place_of(engine, boid); });
    engine.step();
    const std::vector<Boid> after = rows_of<Boid>(engine);
    ASSERT_EQ(crowded_among(after), 0);

    int pairs = 0;
    for (std::size_t id = 0; id < after.size(); ++id) {
        const auto within = [&](double radius) {
            return std::ranges::count_if(
                       places, [&](DVec3 other) { return length(other - places[id]) < radius; }) -
                   1;
        };
        EXPECT_GE(after[id].neighbours, within(1.999)) << id;
        EXPECT_LE(after[id].neighbours, within(2.001)) << id;
        pairs += after[id].neighbours;
    }
    EXPECT_GT(pairs, 10'000);
}

/// Over the pairs of the first 300 boids with the living boids that they can see.
double mean_heading_cosine(const Engine& engine) {
    const Swarm swarm = rows_of<Swarm>(engine)[0];
    std::vector<std::pair<DVec3, DVec3>> living;
    for (const Boid& boid : rows_of<Boid>(engine)) {
        if (boid.dead_for == 0) {
            living.emplace_back(to_world(swarm, boid.position),
                                normalize(velocity_of(swarm, boid, 1)));
        }
    }
    double sum = 0;
    int pairs = 0;
    for (std::size_t a = 0; a < 300; ++a) {
        for (std::size_t b = 0; b < living.size(); ++b) {
            if (a != b && std::abs(living[a].first.x - living[b].first.x) < swarm.view_radius &&
                length(living[a].first - living[b].first) < swarm.view_radius) {
                sum += dot(living[a].second, living[b].second);
                ++pairs;
            }
        }
    }
    EXPECT_GT(pairs, 50);
    return sum / pairs;
}

TEST(Swarm, AlignsTheHeadingsOfNeighboursInTheBuiltInScene) {
    Engine engine(with(options_for(read_file(find_scene("boids"))), {{"swarm.count", 20'000}}));
    EXPECT_EQ(rows_of<SwarmLeader>(engine).size(), 30);
    EXPECT_LT(mean_heading_cosine(engine), 0.2);
    step(engine, 600);
    EXPECT_GT(mean_heading_cosine(engine), 0.9);
}

const std::string lone_boid = R"(
    settings.swarm = { count = 1, cells = [40, 40, 40], view_radius = 2 }
    [[entity]]
    name = "flock"
    swarm_flock = { vigour = 0, avoidance = 0, speed = 0 }
)";

void put_in_the_middle(const Engine& engine) {
    change_boids(engine, [](Boid& boid) { boid.position = {20 << 16, 20 << 16, 20 << 16}; });
}

TEST(Swarm, ABoidFallsByItsFlocksGravityAndBouncesOffAPlane) {
    Engine engine(options_for(lone_boid + R"(
        [[entity]]
        transform = { position = [0, -4.5, 0], euler_degrees = [0, 0, -45] }
        swarm_plane = {})"));
    put_in_the_middle(engine);
    set(engine, "flock/swarm_flock.gravity=[0, -9, 0]");
    step(engine, 100);
    EXPECT_NEAR(velocity_at(engine, 0).y, -9 * 100 / 120.0, 0.01);
    EXPECT_NEAR(place_of(engine, rows_of<Boid>(engine)[0]).y, -4.5 * 100 * 101 / 14400, 0.01);

    // It meets the slope after a second, at 9 m/s, and leaves it along X.
    step(engine, 32);
    EXPECT_NEAR(velocity_at(engine, 0).x, 9, 0.1);
    EXPECT_NEAR(velocity_at(engine, 0).y, -0.9, 0.15);
}

TEST(Swarm, ALeaderReachesItsWaypointAndOnlyItsOwnFlockFollows) {
    Engine engine(options_for(lone_boid + R"(
        [[entity]]
        name = "leader"
        transform.position = [20, 0, 0]
        swarm_leader = { flock = 1, waypoint = [0, 0, 30], speed = 10 })"));
    put_in_the_middle(engine);
    step(engine, 1200);
    EXPECT_NEAR(number_at(engine, "leader/transform.position.z"), 30, 0.05);
    EXPECT_EQ(velocity_at(engine, 0), DVec3{});

    set(engine, "leader/swarm_leader.flock=0");
    step(engine, 120);
    EXPECT_NEAR(velocity_at(engine, 0).z, 3, 0.05);
    EXPECT_NEAR(velocity_at(engine, 0).x, 0, 0.05);
}

TEST(Swarm, AnAttackHarmsThoseInItsVolumeAndTheirDeathsAreToldOnceAfterTheDelay) {
    Engine engine(options_for("settings.swarm = { count = 3000, cells = [10, 10, 10] }"));
    std::uint32_t label = 1000;
    change_boids(engine, [&](Boid& boid) { boid.user_data = label++; });
    const auto attack = [&](double radius, int damage) {
        engine.call("swarm.attack", {{"center", Value::List{1, 0, 0}},
                                     {"half_extents", Value::List{0, 2, 0}},
                                     {"radius", radius},
                                     {"damage", damage}});
    };
    engine.call("swarm.attack", {{"center", Value::List{100000, 0, 0}}, {"radius", 9000}});
    attack(3, 60);
    attack(1.5, 40);
    const std::vector<Boid> before = rows_of<Boid>(engine);
    engine.step();

    const std::vector<Boid> after = rows_of<Boid>(engine);
    std::vector<std::uint32_t> killed;
    for (std::uint32_t id = 0; id < before.size(); ++id) {
        const DVec3 at = place_of(engine, before[id]);
        const double gap = length(DVec3{at.x - 1, std::max(std::abs(at.y) - 2, 0.0), at.z});
        if (std::abs(gap - 3) > 0.001 && std::abs(gap - 1.5) > 0.001) {
            EXPECT_EQ(after[id].health, 100 - (gap < 3 ? 60 : 0) - (gap < 1.5 ? 40 : 0)) << id;
        }
        if (after[id].health == 0) {
            killed.push_back(id);
        }
    }
    ASSERT_GT(killed.size(), 50);

    const Read<SwarmDeath> deaths(engine.world());
    step(engine, Swarm::death_delay - 1);
    EXPECT_THAT(told_deaths(deaths), ElementsAre());
    EXPECT_EQ(number_at(engine, "swarm.alive"), 3000);
    engine.step();
    ASSERT_EQ(told_deaths(deaths), killed);
    EXPECT_EQ(deaths.at(0)->user_data, 1000 + killed[0]);
    EXPECT_EQ(deaths.at(0)->position, place_of(engine, after[killed[0]]));
    EXPECT_EQ(number_at(engine, "swarm.alive"), 3000 - killed.size());
    engine.step();
    EXPECT_THAT(told_deaths(deaths), ElementsAre());
}

TEST(Swarm, FollowsItsCountAndSharesNewBoidsAmongTheFlocks) {
    Engine engine(options_for(busy_sky));
    set(engine, "red/swarm_flock.share=2");
    set(engine, "swarm.count=100");
    engine.step();
    EXPECT_EQ(rows_of<Boid>(engine).size(), 100);
    set(engine, "swarm.count=4100");
    engine.step();
    EXPECT_EQ(number_at(engine, "swarm.alive"), 4100);
    const auto size_of_flock = [&](int flock) {
        return static_cast<double>(std::ranges::count(rows_of<Boid>(engine), flock, &Boid::flock));
    };
    EXPECT_NEAR(size_of_flock(0), 2033, 100);
    EXPECT_NEAR(size_of_flock(7), 1033, 100);
}

TEST(Swarm, RefusesWhatItCannotTakeAndSaysWhy) {
    const auto error_with = [](const std::string& scene) {
        return error_of([&] { const Engine engine(options_for(scene)); });
    };
    EXPECT_THAT(error_with("settings.swarm.count = 2000001"),
                HasSubstr("2000001, past the limit of 2000000; swarm.limit raises it"));
    EXPECT_THAT(error_with("settings.swarm.cells = [256, 256, 256]"),
                HasSubstr("at most 2097152 cells"));
    EXPECT_THAT(error_with("[[entity]]\nname = 'wall'\nswarm_plane.normal = [0, 0, 0]"),
                HasSubstr("wall has a normal of no length"));
    EXPECT_THAT(error_with("settings.swarm.backend = 'gpu'"),
                AllOf(HasSubstr("compute shaders"), HasSubstr("\"cpu\"")));
}

} // namespace
} // namespace orrery::test
