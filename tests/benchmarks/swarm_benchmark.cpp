// A tick of 150,000 boids beside the same rule in scalar floats, and the two back ends' hashes.
#include "comparison.hpp"

#include "graphics/offscreen_context.hpp"
#include "support/test_engine.hpp"

#include <orrery/swarm.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace orrery::bench {
namespace {

constexpr int side = 34;
constexpr float dt = 1.0F / 60;

/// Five flocks that keep apart enough not to crowd, thirty leaders, and two strikes.
std::string scene() {
    std::string text = R"(
        tick_rate = 60
        plugins = ["murmuration"]
        settings.swarm = { count = 150000, cells = [34, 34, 34], center = [17, 17, 17] }
        settings.murmuration.strike_radius = 3
        actions.strike = []
        input = [{ tick = 200, action = "strike" }, { tick = 400, action = "strike" }]
    )";
    for (int flock = 0; flock < 5; ++flock) {
        text += fmt::format("[[entity]]\nswarm_flock = {{ number = {}, gravity = [0, {}, 0], "
                            "separation = 50, spacing = 0.9, following = 3.5 }}\n",
                            flock, 0.25 * (flock - 2));
    }
    return text;
}

template <class T, class Body> void each_row(const Engine& engine, const Body& body) {
    Read<T>(engine.world()).each(body);
}

/// Scalar floats, a counting sort into a copy, and 27 cells as nine runs. A cell is one metre.
class PlainFlock {
public:
    /// It starts from the engine's world.
    explicit PlainFlock(const Engine& engine) {
        const Swarm swarm = Read<Swarm>(engine.world()).get();
        each_row<Boid>(engine, [&](std::uint32_t, const Boid& boid) {
            if (boid.dead_for == 0) {
                birds_.push_back({narrow(to_world(swarm, boid.position)),
                                  narrow(velocity_of(swarm, boid, dt)), boid.flock});
            }
        });
        each_row<SwarmFlock>(
            engine, [&](std::uint32_t, const SwarmFlock& flock) { flocks_[flock.number] = flock; });
        const Read<Transform> transforms(engine.world());
        each_row<SwarmLeader>(engine, [&](std::uint32_t slot, const SwarmLeader& leader) {
            leaders_[leader.flock].push_back(narrow(transforms.at(slot)->position));
        });
        sorted_ = birds_;
    }

    /// Returns the mean number of neighbours.
    double step() {
        sort();
        std::size_t neighbours = 0;
        for (std::size_t i = 0; i < sorted_.size(); ++i) {
            const Bird& bird = sorted_[i];
            birds_[i] = moved(bird, flocking(bird, neighbours) + urges(bird));
        }
        return static_cast<double>(neighbours) / static_cast<double>(birds_.size());
    }

private:
    struct Bird {
        Vec3 position;
        Vec3 velocity;
        std::uint32_t flock = 0;
    };

    static constexpr int width = side + 2;

    static int cell_of(Vec3 at) {
        return ((static_cast<int>(at.z) + 1) * width + static_cast<int>(at.y) + 1) * width +
               static_cast<int>(at.x) + 1;
    }

    void sort() {
        std::ranges::fill(starts_, 0);
        for (const Bird& bird : birds_) {
            ++starts_[cell_of(bird.position)];
        }
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (const Bird& bird : birds_) {
            sorted_[--starts_[cell_of(bird.position)]] = bird;
        }
    }

    Vec3 flocking(const Bird& bird, std::size_t& neighbours) const {
        const SwarmFlock& flock = flocks_[bird.flock];
        const float spacing = flock.spacing * flock.spacing;
        const int cell = cell_of(bird.position);
        int seen = 0;
        Vec3 velocities;
        Vec3 pull;
        Vec3 push;
        for (int line = 0; line < 9; ++line) {
            const int first = cell + ((line / 3 - 1) * width + line % 3 - 1) * width - 1;
            for (std::uint32_t i = starts_[first]; i < starts_[first + 3]; ++i) {
                const Bird& other = sorted_[i];
                const Vec3 offset = other.position - bird.position;
                if (const float squared = dot(offset, offset); squared < 1) {
                    ++seen;
                    velocities += other.velocity;
                    pull += offset * (other.flock == bird.flock ? 1.0F : -1.0F);
                    push += offset * std::max(spacing - squared, 0.0F);
                }
            }
        }
        neighbours += seen - 1;
        const float inverse = 1 / static_cast<float>(seen);
        return (velocities * inverse - bird.velocity) * flock.alignment +
               pull * (inverse * flock.cohesion) - push * flock.separation;
    }

    [[nodiscard]] Vec3 urges(const Bird& bird) const {
        const SwarmFlock& flock = flocks_[bird.flock];
        Vec3 nearest{1e6F, 0, 0};
        for (const Vec3 leader : leaders_[bird.flock]) {
            const Vec3 offset = leader - bird.position;
            nearest = dot(offset, offset) < dot(nearest, nearest) ? offset : nearest;
        }
        return (normalize(bird.velocity) * flock.speed - bird.velocity) * flock.vigour +
               normalize(nearest) * flock.following + flock.gravity;
    }

    [[nodiscard]] Bird moved(Bird bird, Vec3 acceleration) const {
        bird.velocity += acceleration * dt;
        bird.position += bird.velocity * dt;
        for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
            float& place = bird.position.*axis;
            float& speed = bird.velocity.*axis;
            speed += (std::max(2 - place, 0.0F) - std::max(place + 2 - side, 0.0F)) *
                     (flocks_[bird.flock].avoidance * dt / 2);
            speed = place < 0 || place >= side ? -speed : speed;
            place = std::clamp(place, 0.0F, side - 0.001F);
        }
        return bird;
    }

    std::vector<Bird> birds_;
    std::vector<Bird> sorted_;
    std::vector<std::uint32_t> starts_ = std::vector<std::uint32_t>(width * width * width + 1);
    std::array<SwarmFlock, Swarm::most_flocks> flocks_;
    std::array<std::vector<Vec3>, Swarm::most_flocks> leaders_;
};

Contender ticks_of(Engine& engine) {
    return [&engine] { return cpu_seconds([&] { engine.step(); }); };
}

/// Both sides start from one world, and take a tick in turn.
Row race(Engine& engine, const std::string& stage, double target) {
    PlainFlock plain(engine);
    const double neighbours = plain.step();
    engine.step();
    std::size_t crowded = 0;
    each_row<Boid>(engine, [&](std::uint32_t, const Boid& boid) {
        crowded += boid.neighbours == Boid::in_a_crowd ? 1 : 0;
    });
    if (crowded > 1500) {
        throw Error("over 1% of the boids are in crowds, whose pairs only the peer would look at");
    }
    const Row row{.measure = fmt::format("a tick {} ({:.0f} neighbours)", stage, neighbours),
                  .peer = "scalar floats",
                  .target = target};
    return compare(row, ticks_of(engine), [&] { return cpu_seconds([&] { keep(plain.step()); }); });
}

Row one_cell(Engine& usual) {
    Engine crowded(test::options_for(scene()));
    const Write<Boid> boids(crowded.world());
    const Contender in_one_cell = [&] {
        test::edit(crowded, [&] {
            boids.edit_each([](std::uint32_t, Boid& boid) {
                for (std::int32_t& part : boid.position) {
                    part = (17 << 16) + part % (1 << 16);
                }
            });
        });
        return ticks_of(crowded)();
    };
    return compare({.measure = "a tick with all in one cell", .peer = "the usual", .target = 2},
                   in_one_cell, ticks_of(usual));
}

/// Throws if the back ends differ. The device's threads count towards its time.
Row on_device(Row row) {
    OffscreenContext context;
    EngineOptions options = test::options_for(scene());
    options.interfaces = {{ORR_GL_ID, &context.abi()}};
    Engine cpu(options);
    Engine gpu(options);
    test::set(gpu, "swarm.backend=gpu");
    const auto run = [](Engine& engine) {
        return process_seconds([&] {
                   test::step(engine, 600);
                   keep(engine.hash());
               }) /
               600;
    };
    const double theirs = run(cpu);
    const double ours = run(gpu);
    if (gpu.hash() != cpu.hash() || test::number_at(cpu, "murmuration.deaths") == 0) {
        throw Error("after 600 ticks the back ends differ, or no boid has died");
    }
    return filled(std::move(row), ours, theirs);
}

} // namespace

std::vector<Row> swarm_benchmark(const Choice& choice) {
    Engine engine(test::options_for(scene()));
    std::vector<Row> rows{race(engine, "at the start", 1.0 / 5), one_cell(engine)};
    test::step(engine, 600 - engine.tick());
    rows.push_back(race(engine, "once flocked", 1.0 / 6));

    const Row device{.measure = "600 ticks on the GPU, to the same hash", .peer = "the CPU"};
    if (choice.has(device)) {
        rows.push_back(on_device(device));
    }
    return rows;
}

} // namespace orrery::bench
