// Whole sweeps, as a user starts them: two workers beside one, and ten times the seeds.
#include "comparison.hpp"

#include "support/process.hpp"

#include <orrery/error.hpp>

#include <map>

namespace orrery::bench {
namespace {

struct SweepSize {
    std::string seeds;
    std::string workers;
};

/// Throws unless the sweep passes, with the results that the same seeds had before.
Row race_sweeps(const Row& row, const test::Arguments& game, const SweepSize& ours,
                const SweepSize& theirs) {
    const test::TemporaryFolder folder;
    std::map<std::string, std::string> results;
    const auto timed = [&](const SweepSize& size) {
        test::Arguments words{"sweep",      "--seeds", size.seeds,     "--workers",
                              size.workers, "--out",   folder / "out", "--json"};
        words.insert(words.end(), game.begin(), game.end());
        test::Finished finished;
        const double seconds = wall_seconds([&] { finished = test::run_orrery(words); });
        if (finished.status != 0 ||
            results.emplace(size.seeds, finished.output).first->second != finished.output) {
            throw Error("a sweep failed, or gave other results than before: " + finished.errors);
        }
        return seconds;
    };
    return compare(row, [&] { return timed(ours); }, [&] { return timed(theirs); }, 5);
}

} // namespace

std::vector<Row> sweep_benchmark(const Choice& choice) {
    std::vector<Row> rows;
    if (const Row row{
            .measure = "40 seeds of arena, two workers", .peer = "one worker", .target = 1 / 1.8};
        choice.has(row)) {
        rows.push_back(
            race_sweeps(row, {"arena", "--random-input"}, {"1..40", "2"}, {"1..40", "1"}));
    }
    if (const Row row{.measure = "2,000 seeds of one tick", .peer = "200 seeds", .target = 11};
        choice.has(row)) {
        rows.push_back(
            race_sweeps(row, {"balls", "--ticks", "1"}, {"1..2000", "1"}, {"1..200", "1"}));
    }
    return rows;
}

} // namespace orrery::bench
