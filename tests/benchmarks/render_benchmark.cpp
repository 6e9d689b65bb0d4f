// What a picture of many cubes costs, in the processor time of all the driver's threads.
#include "bare_loop.hpp"
#include "comparison.hpp"

#include "support/test_engine.hpp"

#include <orrery/components/rendering.hpp>

#include <fmt/core.h>

#include <cmath>

namespace orrery::bench {
namespace {

constexpr orr_size size{1280, 720};
constexpr std::size_t rounds = 11;

/// It stands at the origin and looks along -Z.
constexpr std::string_view camera = "[[entity]]\ntransform = {}\ncamera = {}\n";

/// Red cubes of one metre, turned at random and strewn through a box that the camera sees whole.
/// Those that are out of view lie as far behind it, and are mixed in with the others.
std::vector<Transform> strew(std::uint32_t count, std::uint32_t one_seen_in) {
    std::vector<Transform> cubes;
    for (std::uint32_t i = 0; i < count; ++i) {
        Random random(1, "cubes", 0, i);
        const auto between = [&](float low, float high) { return random.between(low, high); };
        const Vec3 place{between(-250, 250), between(-140, 140), between(-500, -300)};
        const Vec3 axis{between(-1, 1), between(-1, 1), between(-1, 1)};
        cubes.push_back({.position = widen(i % one_seen_in == 0 ? place : -place),
                         .rotation = Quat::around(normalize(axis), between(0, pi))});
    }
    return cubes;
}

std::vector<BareInstance> bare_instances(std::span<const Transform> cubes) {
    std::vector<BareInstance> instances;
    for (const Transform& cube : cubes) {
        const Vec3 x = cube.rotation * Vec3{0.5F, 0, 0};
        const Vec3 y = cube.rotation * Vec3{0, 0.5F, 0};
        const Vec3 z = cube.rotation * Vec3{0, 0, 0.5F};
        const Vec3 at = narrow(cube.position);
        instances.push_back(
            {{x.x, y.x, z.x, at.x, x.y, y.y, z.y, at.y, x.z, y.z, z.z, at.z}, {0.8F, 0, 0, 1}});
    }
    return instances;
}

enum class Passes : std::uint8_t { all, without_shadows_and_occlusion };

/// A real engine in which each cube is an entity.
class Cubes {
public:
    Cubes(WatchedContext& context, std::span<const Transform> cubes, Passes passes)
        : engine_(options(context, passes)), renderer_(*engine_.find<orr_renderer>()) {
        const Write<Transform> transforms(engine_.world());
        const Write<Model> models(engine_.world());
        test::edit(engine_, [&] {
            const auto made =
                Entities(engine_.world()).spawn(static_cast<std::uint32_t>(cubes.size()));
            models.attach(made, {.color = {0.8F, 0, 0}});
            for (std::size_t i = 0; i < made.size(); ++i) {
                transforms.attach(made[i], cubes[i]);
            }
        });
        keep(draw());
    }

    [[nodiscard]] Picture draw() const { return renderer_.capture(size); }

    [[nodiscard]] Contender timed() const {
        return [this] { return process_seconds([this] { keep(draw()); }); };
    }

private:
    static EngineOptions options(WatchedContext& context, Passes passes) {
        EngineOptions options = test::options_for(camera);
        options.roles = {"renderer"};
        options.interfaces = {{ORR_GL_ID, &context.abi()}};
        if (passes != Passes::all) {
            options.overrides = {{"graphics.shadows", false},
                                 {"graphics.ambient_occlusion", false}};
        }
        return options;
    }

    Engine engine_;
    Renderer renderer_;
};

/// Both sides must have drawn the cubes. The peer's rows run upwards, and its light is linear.
void expect_same_cubes(const Picture& ours, const Picture& theirs) {
    std::size_t red = 0;
    std::size_t missed = 0;
    for (std::size_t y = 0; y < size.height; ++y) {
        for (std::size_t x = 0; x < size.width; ++x) {
            const std::uint8_t* our = &ours.pixels[3 * (y * size.width + x)];
            const std::uint8_t* their =
                &theirs.pixels[3 * ((size.height - 1 - y) * size.width + x)];
            const bool is_red = our[0] > 3 * our[2];
            red += is_red ? 1 : 0;
            missed += is_red && their[0] == 0 ? 1 : 0;
        }
    }
    if (red == 0 || missed > red / 100) {
        throw Error(fmt::format("the bare loop lacks {} of our {} red pixels", missed, red));
    }
}

Row against_bare_loop(Row row, WatchedContext& context, std::uint32_t count, Passes passes) {
    const std::vector<Transform> cubes = strew(count, 1);
    const Cubes ours(context, cubes, passes);

    // One cube is enough to leave the bare loop the shader's inputs, with no shadows to look up.
    const Cubes lender(context, std::span(cubes).first(1), Passes::without_shadows_and_occlusion);
    BareLoop bare(size, bare_instances(cubes));
    const Picture theirs = bare.draw();
    expect_same_cubes(ours.draw(), theirs);

    const Contender bare_time = [&] {
        keep(lender.draw());
        return process_seconds([&] { keep(bare.draw()); });
    };
    return compare(std::move(row), ours.timed(), bare_time, rounds);
}

Row mostly_out_of_view(Row row, WatchedContext& context, Passes passes) {
    const Cubes few_seen(context, strew(100'000, 10), passes);
    const Cubes all_seen(context, strew(100'000, 1), passes);
    return compare(std::move(row), few_seen.timed(), all_seen.timed(), rounds);
}

} // namespace

std::vector<Row> render_benchmark(const Choice& choice) {
    WatchedContext context;
    std::vector<Row> rows;
    for (const Passes passes : {Passes::without_shadows_and_occlusion, Passes::all}) {
        const bool all = passes == Passes::all;
        const std::string frame = all ? "all passes" : "no shadows or occlusion";
        const auto target = [&](double ratio) { return all ? std::nullopt : std::optional(ratio); };
        for (const std::uint32_t count : {10'000, 100'000}) {
            const Row row{.measure = fmt::format("{},000 cubes, {}", count / 1000, frame),
                          .peer = "a bare instanced loop",
                          .target = target(1.25)};
            if (choice.has(row)) {
                rows.push_back(against_bare_loop(row, context, count, passes));
            }
        }
        const Row row{.measure = "nine tenths of 100,000 out of view, " + frame,
                      .peer = "all in view",
                      .target = target(0.25)};
        if (choice.has(row)) {
            rows.push_back(mostly_out_of_view(row, context, passes));
        }
    }
    for (const Row& row : lights_benchmark(choice)) {
        rows.push_back(row);
    }
    return rows;
}

} // namespace orrery::bench
