// How the cost of the pile changes with snapshots, threads, size and sleep.
#include "../comparison.hpp"
#include "ours.hpp"

#include <malloc.h>

#include <iterator>
#include <thread>

namespace orrery::bench {
namespace {

constexpr std::size_t steps_a_turn = 10;

/// By this step every layer of the pile has landed.
constexpr std::size_t landed = 150;

void run_steps(Simulator& simulator, std::size_t steps) {
    for (std::size_t i = 0; i < steps; ++i) {
        simulator.step();
    }
}

void check_twins(Ours& one, Ours& other, const Row& row) {
    if (one.engine().hash() != other.engine().hash()) {
        throw Error(row.measure + ": the two runs differ, so their times cannot be compared");
    }
}

using Maker = std::function<std::unique_ptr<Ours>()>;

/// In each round, steps two new runs in short turns, and compares their whole times. `after` gets
/// the two when they end.
template <class After>
Row compare_runs(const Row& row, const Maker& make_ours, const Maker& make_theirs,
                 std::size_t steps, Timer timer, std::size_t rounds, const After& after) {
    double their_seconds = 0;
    const Contender round = [&] {
        std::unique_ptr<Ours> ours = make_ours();
        std::unique_ptr<Ours> theirs = make_theirs();
        double our_seconds = 0;
        their_seconds = 0;
        for (std::size_t step = 0; step < steps; step += steps_a_turn) {
            our_seconds += timer([&] { run_steps(*ours, steps_a_turn); }, 1);
            their_seconds += timer([&] { run_steps(*theirs, steps_a_turn); }, 1);
        }
        after(std::move(ours), std::move(theirs));
        return our_seconds / static_cast<double>(steps);
    };
    return compare(row, round, [&] { return their_seconds / static_cast<double>(steps); }, rounds);
}

std::unique_ptr<Ours> make_pile() {
    return std::make_unique<Ours>("pile");
}

/// Makes a step and takes it back. Then times the restore, a snapshot, the same step again with
/// whatever it must copy and derive, and letting both snapshots go.
double rewound_step_seconds(Engine& engine) {
    Engine::Snapshot held = engine.snapshot();
    engine.step();
    return cpu_seconds([&] {
        engine.restore(held);
        held = engine.snapshot();
        engine.step();
        held = {};
    });
}

std::vector<Row> snapshot_rows(const Choice& choice) {
    const Row row{.measure = "snapshot and restore of the pile", .peer = "a step", .target = 0.05};
    if (!choice.has(row)) {
        return {};
    }
    Ours rewound("pile");
    Ours plain("pile");
    run_steps(rewound, landed);
    run_steps(plain, landed);

    constexpr std::size_t steps_a_round = 6;
    double plain_seconds = 0;
    const Contender extra = [&] {
        // Each side's first step is not timed, as the other has just had the caches.
        plain.step();
        plain_seconds = cpu_seconds([&] { plain.step(); }, steps_a_round);
        rewound.step();
        double seconds = 0;
        for (std::size_t i = 0; i < steps_a_round; ++i) {
            seconds += rewound_step_seconds(rewound.engine());
        }
        return seconds / steps_a_round - plain_seconds;
    };
    const Row result = compare(row, extra, [&] { return plain_seconds; });
    check_twins(rewound, plain, row);
    return {result};
}

std::vector<Row> thread_rows(const Choice& choice) {
    Row row{.measure = "two threads, in wall time", .peer = "one", .target = 1 / 1.6};
    if (!choice.has(row)) {
        return {};
    }
    if (std::thread::hardware_concurrency() < 2) {
        row.skipped = "it needs two cores";
        return {row};
    }
    const auto on_two = [] { return std::make_unique<Ours>("pile", std::vector<Assignment>(), 2); };
    return {compare_runs(row, on_two, make_pile, 2 * landed, wall_seconds, 7,
                         [&](const auto& two, const auto& one) { check_twins(*two, *one, row); })};
}

/// The resident memory that ending a run gives back.
double mebibytes_freed(std::unique_ptr<Ours> ours) {
    const auto resident = [] {
        malloc_trim(0);
        return static_cast<double>(resident_bytes()) / (1 << 20U);
    };
    const double before = resident();
    ours.reset();
    return before - resident();
}

std::vector<Row> scale_rows(const Choice& choice) {
    const Row time{.measure = "ten times the bodies: a step", .peer = "4,000", .target = 13};
    const Row memory{
        .measure = "ten times the bodies: memory", .peer = "4,000", .unit = "MiB", .target = 11};
    if (!choice.has(time) && !choice.has(memory)) {
        return {};
    }

    // What an engine takes with one body does not count for either.
    const double fixed = mebibytes_freed(std::make_unique<Ours>("pile", sized({1, 1, 1})));
    Row sizes;
    const auto make_large = [] { return std::make_unique<Ours>("pile", sized({50, 80, 10})); };
    const Row timed = compare_runs(
        time, make_large, make_pile, landed, cpu_seconds, 3, [&](auto large, auto small) {
            const double large_size = mebibytes_freed(std::move(large)) - fixed;
            sizes = filled(memory, large_size, mebibytes_freed(std::move(small)) - fixed);
        });
    return {timed, sizes};
}

double pages_dirtied_by_a_step(Engine& engine) {
    const Engine::Snapshot held = engine.snapshot();
    const std::uint64_t before = engine.control().statistics().pages_copied;
    engine.step();
    return static_cast<double>(engine.control().statistics().pages_copied - before);
}

/// The bodies lie in one layer. It comes to rest within two seconds, and is the cheapest pile to
/// keep awake, which makes the ratio the hardest to meet.
std::vector<Row> sleep_rows(const Choice& choice) {
    const Row time{.measure = "100,000 asleep: a step", .peer = "awake", .target = 0.01};
    Row pages{.measure = "100,000 asleep: pages dirtied",
              .peer = "the limit",
              .unit = "pages",
              .target = 0};
    if (!choice.has(time) && !choice.has(pages)) {
        return {};
    }
    std::vector<Assignment> settings = sized({400, 250, 1});
    Ours awake("pile", settings);
    settings.push_back({"physics.sleep", true});
    Ours asleep("pile", settings);
    run_steps(awake, 3 * steps_a_turn);
    run_steps(asleep, 12 * steps_a_turn);

    // An empty world dirties the page of its clock, which does not count against the bodies.
    Engine empty({.scene = parse_scene("", "benchmark", "."), .threads = 1});
    empty.step();
    pages.ours = pages_dirtied_by_a_step(asleep.engine()) - pages_dirtied_by_a_step(empty);
    pages.ratio = pages.ours;

    return {compare(
                time, [&] { return cpu_seconds([&] { asleep.step(); }); },
                [&] { return cpu_seconds([&] { awake.step(); }); }, 11),
            pages};
}

} // namespace

std::vector<Row> physics_benchmark(const Choice& choice) {
    std::vector<Row> rows;
    for (const auto part : {physics_races, snapshot_rows, thread_rows, scale_rows, sleep_rows}) {
        std::ranges::copy(part(choice), std::back_inserter(rows));
    }
    return rows;
}

} // namespace orrery::bench
