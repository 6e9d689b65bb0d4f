// The GPU back end, beside the CPU one.
#include "aviary.hpp"

#include "engine/module_search.hpp"
#include "graphics/offscreen_context.hpp"
#include "support/process.hpp"
#include "timeline/save.hpp"

#include <orrery/renderer.hpp>

#include <numeric>

namespace orrery::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// A context that notes the size of each read from a buffer, and may hide its compute shaders.
class WatchedContext {
public:
    static inline std::vector<std::ptrdiff_t> reads;
    bool computes = true;

    WatchedContext() {
        reads.clear();
        table_.make_current = method<&WatchedContext::make_current>;
        table_.find_function = method<&WatchedContext::find_function>;
        table_.window_size = context_.abi().window_size;
    }

    [[nodiscard]] EngineOptions in(EngineOptions options) const {
        options.interfaces = {{ORR_GL_ID, &table_}};
        return options;
    }

private:
    using ReadBuffer = void (*)(unsigned, std::ptrdiff_t, std::ptrdiff_t, void*);

    void make_current() { context_.make_current(); }

    orr_gl_function find_function(std::string_view name) {
        const orr_gl_function found = GlContext(context_.abi()).find_function(name);
        if (name == "glGetNamedBufferSubData") {
            static ReadBuffer real = nullptr;
            real = reinterpret_cast<ReadBuffer>(found);
            const ReadBuffer noted = [](unsigned buffer, std::ptrdiff_t offset, std::ptrdiff_t size,
                                        void* data) {
                reads.push_back(size);
                real(buffer, offset, size, data);
            };
            return reinterpret_cast<orr_gl_function>(noted);
        }
        const bool hidden = name.starts_with("glMap") || name == "glGetBufferSubData" ||
                            (name == "glDispatchCompute" && !computes);
        return hidden ? nullptr : found;
    }

    OffscreenContext context_;
    orr_gl table_ = table_for<orr_gl>(*this);
};

class Backends : public testing::Test {
protected:
    /// Starts the same world on each back end.
    void start(const std::string& scene, std::vector<Assignment> overrides = {}) {
        cpu.emplace(context.in(with(options_for(scene), overrides)));
        overrides.push_back({"swarm.backend", "gpu"});
        gpu.emplace(context.in(with(options_for(scene), overrides)));
    }

    void both(const std::function<void(Engine&)>& deed) {
        deed(*cpu);
        deed(*gpu);
    }

    /// Compares the deaths of each tick, which leaves the boids on the device. Returns how many.
    std::size_t step_both(int ticks) {
        const Read<SwarmDeath> on_cpu(cpu->world());
        const Read<SwarmDeath> on_gpu(gpu->world());
        std::size_t deaths = 0;
        for (int tick = 0; tick < ticks && !HasFailure(); ++tick) {
            both([](Engine& engine) { engine.step(); });
            EXPECT_EQ(told_deaths(on_gpu), told_deaths(on_cpu)) << "at tick " << cpu->tick();
            deaths += on_cpu.size();
        }
        return deaths;
    }

    static std::ptrdiff_t readbacks_of(std::size_t count) {
        return std::ranges::count(WatchedContext::reads, count * sizeof(Boid));
    }

    WatchedContext context;
    std::optional<Engine> cpu;
    std::optional<Engine> gpu;
};

TEST_F(Backends, AgreeAfter600TicksOf20000BoidsWithOneReadback) {
    start(read_file(find_scene("boids")) + "[[input]]\ntick = 200\naction = 'strike'\n" +
              "[[input]]\ntick = 598\naction = 'strike'",
          {{"swarm.count", 20'000}, {"swarm.cells", Value::List{30, 24, 24}}});
    EXPECT_GT(step_both(600), 500);
    EXPECT_EQ(readbacks_of(20'000), 0);
    EXPECT_EQ(gpu->hash(), cpu->hash());
    EXPECT_EQ(readbacks_of(20'000), 1);
}

TEST_F(Backends, AgreeInACrowdAndOnRowsThatGameCodeFilledWithNoise) {
    start(busy_sky, {{"swarm.count", 5000}});
    both([](Engine& engine) { herd(engine, 1); });
    step_both(40);
    EXPECT_EQ(gpu->hash(), cpu->hash());

    both([](Engine& engine) {
        Random random(1, "noise", 0, 0);
        change_boids(engine, [&](Boid& boid) {
            std::array<std::uint32_t, sizeof(Boid) / 4> noise{};
            std::ranges::generate(noise, [&] { return static_cast<std::uint32_t>(random.bits()); });
            boid = std::bit_cast<Boid>(noise);
            boid.dead_for = random.below(4) == 0 ? boid.dead_for : 0;
        });
    });
    EXPECT_GT(step_both(10), 1000);
    EXPECT_EQ(gpu->hash(), cpu->hash());
}

TEST_F(Backends, CanBeChangedWhileDeathsAreInFlight) {
    start(busy_sky);
    std::size_t deaths = 0;
    for (const int ticks : {7, 1, 2, 3, 5, 1, 1, 6, 4, 9}) {
        deaths += step_both(ticks);
        const bool on_gpu = to_text(gpu->get("swarm.backend")) == "\"gpu\"";
        set(*gpu, on_gpu ? "swarm.backend=cpu" : "swarm.backend=gpu");
    }
    EXPECT_GT(deaths, 20);
    EXPECT_EQ(gpu->hash(), cpu->hash());
}

TEST_F(Backends, KeepDeathsInFlightThroughARestoreAndEachOthersSaves) {
    start(busy_sky);
    both([](Engine& engine) { engine.call("swarm.attack", {{"radius", 5}}); });
    step_both(2);
    const Engine::Snapshot cpu_moment = cpu->snapshot();
    const Engine::Snapshot gpu_moment = gpu->snapshot();
    const Save cpu_save = make_save(*cpu);
    const Save gpu_save = make_save(*gpu);
    const std::size_t deaths = step_both(3);
    EXPECT_GT(deaths, 50);
    const std::uint64_t hash = cpu->hash();

    cpu->restore(cpu_moment);
    gpu->restore(gpu_moment);
    EXPECT_EQ(step_both(3), deaths);
    EXPECT_EQ(gpu->hash(), hash);

    step_both(1);
    load_save(*cpu, gpu_save);
    load_save(*gpu, cpu_save);
    EXPECT_EQ(step_both(3), deaths);
    EXPECT_EQ(gpu->hash(), hash);
}

TEST_F(Backends, AgreeWhenGameCodeChangesTheCountAndTheBoxUnderThem) {
    const InlineModule game("game", [](orrery::Setup& setup) {
        setup.system("resize", Phase::logic, [](const Tick& tick, Swarm& swarm) {
            constexpr std::array<std::uint32_t, 5> counts{600, 2000, 130, 0, 900};
            swarm.count = counts[tick.number / 9 % counts.size()];
            swarm.cells[0] = tick.number < 14 ? 7 : static_cast<std::uint32_t>(4 + tick.number % 9);
        });
    });
    Engine on_cpu(game.in(options_for(busy_sky)));
    Engine on_gpu(context.in(game.in(with(options_for(busy_sky), {{"swarm.backend", "gpu"}}))));
    for (const int ticks : {24, 20}) {
        step(on_cpu, ticks);
        step(on_gpu, ticks);
        EXPECT_EQ(on_gpu.hash(), on_cpu.hash());
    }
}

TEST_F(Backends, DrawTheSameLivingBoidsAndTheDeviceKeepsItsOwn) {
    for (std::optional<Engine>* engine : {&cpu, &gpu}) {
        EngineOptions options = context.in(options_for(busy_sky + R"(
            [[entity]]
            transform.position = [1, 2, 22]
            camera = {})"));
        options.roles = {"renderer"};
        engine->emplace(std::move(options));
    }
    set(*gpu, "swarm.backend=gpu");
    const auto picture_of = [](const Engine& engine) {
        return Renderer(*engine.find<orr_renderer>()).capture({160, 120}, 0.5F).pixels;
    };
    const auto differences = [](const auto& a, const auto& b) {
        return std::inner_product(a.begin(), a.end(), b.begin(), 0, std::plus(),
                                  [](int x, int y) { return std::abs(x - y) > 8 ? 1 : 0; });
    };
    const auto first = picture_of(*cpu);
    EXPECT_LT(differences(picture_of(*gpu), first), 30);
    step_both(30);
    const auto later = picture_of(*cpu);
    EXPECT_GT(differences(later, first), 1000);
    EXPECT_LT(differences(picture_of(*gpu), later), 30);
    EXPECT_EQ(readbacks_of(600), 0);

    both([](Engine& engine) { engine.call("swarm.attack", {{"radius", 100}}); });
    step_both(1);
    const auto empty = picture_of(*gpu);
    set(*gpu, "swarm.backend=cpu");
    set(*gpu, "swarm.count=0");
    gpu->step();
    EXPECT_EQ(differences(picture_of(*gpu), empty), 0);
    EXPECT_EQ(differences(picture_of(*cpu), empty), 0);
}

TEST_F(Backends, WithoutComputeShadersTheErrorNamesTheCpuOneWhichGoesOn) {
    context.computes = false;
    Engine engine(context.in(options_for(busy_sky)));
    EXPECT_THAT(error_of([&] { set(engine, "swarm.backend=gpu"); }),
                AllOf(HasSubstr("compute shaders"), HasSubstr("\"cpu\"")));
    EXPECT_NO_THROW(engine.step());
}

TEST(GpuBackend, PassesVerifyWithTheHashOfTheCpuOne) {
    Arguments command{"run", "boids", "--json", "--ticks", "40", "--set", "swarm.count=2000"};
    const std::string hash = run_orrery(command).text("hash");
    command[0] = "verify";
    command.insert(command.end(), {"--set", "swarm.backend=gpu"});
    const Finished verified = run_orrery(command);
    EXPECT_EQ(verified.status, 0) << verified;
    EXPECT_EQ(verified.text("hash"), hash);
}

} // namespace
} // namespace orrery::test
