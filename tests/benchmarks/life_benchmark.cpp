// A soup of Life, beside Golly's QuickLife. Both read the same file.
#include "comparison.hpp"

#include "engine/module_search.hpp"
#include "support/process.hpp"
#include "support/test_engine.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <random>

namespace orrery::bench {
namespace {

constexpr std::uint32_t side = 4096;
constexpr std::uint32_t generations = 200;

/// Half of the cells are alive.
std::string soup_as_rle(std::string_view rule) {
    std::mt19937 random(1); // NOLINT(cert-msc51-cpp): every run times the same soup.
    std::string text = fmt::format("x = {0}, y = {0}, rule = {1}\n", side, rule);
    for (std::uint32_t y = 0; y < side; ++y) {
        for (std::uint32_t x = 1; x <= side; ++x) {
            text += random() % 2 == 0 ? 'b' : 'o';
            text += x % 64 == 0 ? "\n" : "";
        }
        text += y + 1 < side ? "$" : "!\n";
    }
    return text;
}

EngineOptions soup_scene(const std::string& file, std::uint32_t size) {
    return {.scene = read_scene(find_scene("life")),
            .overrides = {parse_assignment(fmt::format("life.size={}", size)),
                          parse_assignment("life.pattern=" + file)},
            .threads = 1};
}

std::string run_golly(const test::Arguments& options, const std::string& file) {
    test::Arguments command{"bgolly"};
    command.insert(command.end(), options.begin(), options.end());
    command.push_back(file);
    const test::Finished finished = test::run(command);
    if (finished.status != 0) {
        throw Error("bgolly failed: " + finished.errors);
    }
    return finished.output;
}

/// Only the time outside the kernel, as its loading and its generations cannot be told apart there.
double golly_seconds(const std::string& file, std::uint32_t count) {
    const auto children_seconds = [] {
        rusage usage{};
        getrusage(RUSAGE_CHILDREN, &usage);
        return static_cast<double>(usage.ru_utime.tv_sec) +
               static_cast<double>(usage.ru_utime.tv_usec) * 1e-6;
    };
    const double start = children_seconds();
    run_golly({"-q", "-q", "-m", std::to_string(count)}, file);
    return children_seconds() - start;
}

/// Golly's plane has no edge, so ours gets a margin that nothing can cross in the time.
void check_agreement(const std::string& file) {
    Engine engine(soup_scene(file, side + 2 * generations));
    test::step(engine, generations);
    const std::string last_line =
        fmt::format("\n{}: {:.0f}\n", generations, test::number_at(engine, "life.population"));

    std::string theirs = run_golly({"-m", std::to_string(generations)}, file);
    std::erase(theirs, ',');
    if (theirs.find(last_line) == std::string::npos) {
        throw Error("bgolly's population is not ours:" + last_line + theirs);
    }
}

Row race(Row row, std::string_view rule) {
    if (test::run({"sh", "-c", "command -v bgolly"}).status != 0) {
        row.skipped = "bgolly is not installed; it is in Debian's package golly";
        return row;
    }
    const test::TemporaryFolder folder;
    const std::string file = folder.write("soup.rle", soup_as_rle(rule));
    check_agreement(file);

    Engine engine(soup_scene(file, side));
    const Contender ours = [&] {
        engine.call("life.restart", {});
        return cpu_seconds([&] { test::step(engine, generations); });
    };
    const Contender theirs = [&] {
        const double loading = golly_seconds(file, 0);
        return golly_seconds(file, generations) - loading;
    };
    return compare(row, ours, theirs, 11);
}

} // namespace

std::vector<Row> life_benchmark(const Choice& choice) {
    std::vector<Row> rows;
    const auto add = [&](std::string_view rule, std::optional<double> target) {
        const Row row{.measure = fmt::format("{} generations of a {}x{} soup, {}", generations,
                                             side, side, rule),
                      .peer = "bgolly",
                      .target = target};
        if (choice.has(row)) {
            rows.push_back(race(row, rule));
        }
    };
    add("B3/S23", 1.0 / 8);
    add("B36/S23", std::nullopt);
    return rows;
}

} // namespace orrery::bench
