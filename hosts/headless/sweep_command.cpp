#include "subcommands.hpp"
#include "sweep_report.hpp"

#include "graphics/offscreen_context.hpp"
#include "launch/scene_options.hpp"
#include "program/progress_bar.hpp"
#include "program/stop_signal.hpp"
#include "sweep/sweep.hpp"
#include "sweep/worker.hpp"
#include "timeline/recording.hpp"
#include "timeline/world_load.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

namespace orrery {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t most_kept = 10'000;
constexpr std::uint64_t most_shrink_runs = 1'000'000;

struct SweepOptions {
    SceneOptions scene;
    std::string seeds;
    std::optional<std::uint64_t> ticks;
    Conditions conditions;
    bool random_input = false;
    std::optional<std::uint64_t> players;
    std::vector<std::string> actions;
    std::optional<std::chrono::milliseconds> tick_limit;
    std::optional<std::uint64_t> keep;
    std::optional<std::uint64_t> shrink_runs;
    std::string out;
    std::string junit;
    std::optional<std::uint64_t> workers;
    bool restart = false;
    bool no_mpi = false;
    std::vector<std::string> arguments;
};

sweep::Seeds seeds_of(const SweepOptions& options) {
    if (options.seeds.empty()) {
        throw Error("say which seeds to run, as in --seeds 1..1000");
    }
    return about("--seeds", [&] { return sweep::Seeds::parse(options.seeds); });
}

/// That of a stored world is among its tables.
std::uint32_t tick_rate_of(const EngineOptions& start) {
    if (!start.load) {
        return start.scene.tick_rate;
    }
    const std::string& file = start.scene.name;
    const Save save = kind_of_file(file) == FileKind::recording ? *Recording::read(file).start()
                                                                : read_save(file);
    return about(file, [&] { return open_as_data(save.world)->clock().tick_rate; });
}

sweep::Plan plan_of(const SweepOptions& options, const orr_gl& context) {
    sweep::Plan plan{.seeds = seeds_of(options), .conditions = options.conditions};
    plan.start = options.scene.start();
    EngineOptions& engine = plan.start.engine;
    engine.interfaces.emplace(ORR_GL_ID, &context);
    engine.threads = std::max(engine.threads, 1U);

    plan.ticks = options.ticks.value_or(plan.start.recorded_ticks.value_or(usual_ticks));
    plan.seeds_world = !engine.load && !options.scene.gives_seed();
    plan.tick_limit = options.tick_limit.value_or(plan.tick_limit);
    plan.keep = options.keep.value_or(plan.keep);
    plan.shrink_runs = options.shrink_runs.value_or(plan.shrink_runs);
    plan.folder = options.out.empty() ? "sweep-" + title_of(engine.scene) : options.out;

    if (options.random_input) {
        const auto players = static_cast<std::uint32_t>(options.players.value_or(1));
        plan.random_input.emplace(engine.scene,
                                  sweep::RandomInput::Options{players, options.actions}, plan.ticks,
                                  tick_rate_of(engine));
    } else if (options.players || !options.actions.empty()) {
        throw Error("--players and --action mean nothing without --random-input");
    } else if (!plan.seeds_world && plan.seeds.count() > 1) {
        throw Error(fmt::format("{} fixes the world's seed, so every run would be the same; add "
                                "--random-input",
                                engine.load ? options.scene.scene : "--seed"));
    }
    return plan;
}

sweep::Hiring hiring_for(const SweepOptions& options, const sweep::Cluster& cluster) {
    const std::uint64_t fitting = cluster.cores() / options.scene.modules.threads.value_or(1);
    const std::uint64_t workers =
        options.workers.value_or(std::clamp<std::uint64_t>(fitting, 1, sweep::most_workers));
    return {options.arguments, static_cast<std::uint32_t>(workers)};
}

std::string state_of(const sweep::Tally& tally) {
    return fmt::format("{} failed{}", tally.failures().size(),
                       tally.exhibits_to_come() != 0
                           ? fmt::format(", {} to shrink", tally.exhibits_to_come())
                           : "");
}

void run_seeds(const sweep::Plan& plan, sweep::Workforce workforce, sweep::Ledger& ledger,
               sweep::Tally& tally) {
    ProgressBar bar(plan.seeds.count(), "seeds");
    const auto after_wait = [&] {
        if (stop_requested()) {
            throw Interrupted(fmt::format("interrupted after {} of {} seeds; the same command "
                                          "resumes the sweep",
                                          tally.runs(), plan.seeds.count()));
        }
        if (tally.runs() != 0) {
            bar.update(tally.runs(), state_of(tally));
        }
    };
    sweep::lead(plan, workforce, ledger, tally,
                {[&](const std::string& news) { bar.say(news); }, after_wait});
}

Outcome sweep_scene(const SweepOptions& options, const Output& output) {
    OffscreenContext context;
    if (const std::optional<WorkerTask> task = WorkerTask::of_this_process()) {
        sweep::serve_sweep(
            *task, [&] { return plan_of(options, context.abi()); }, options.scene.modules.verbose);
        return Outcome::success;
    }

    const sweep::Cluster cluster(!options.no_mpi);
    catch_stop_signals();
    sweep::Hiring hiring = hiring_for(options, cluster);
    if (!cluster.leads()) {
        sweep::lend_workers(cluster, hiring, [] {
            if (stop_requested()) {
                throw Error("interrupted; the same command resumes the sweep");
            }
        });
        return Outcome::success;
    }

    const sweep::Plan plan = plan_of(options, context.abi());
    sweep::Ledger ledger(plan.folder);
    const JunitReport junit(options.junit, title_of(plan.start.engine.scene));
    if (options.restart) {
        ledger.clear();
    }
    hiring.workers =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(hiring.workers, plan.seeds.count()));
    sweep::Tally tally(plan);
    run_seeds(plan, sweep::Workforce(cluster, hiring), ledger, tally);

    const Outcome outcome = report_sweep(plan, tally, junit, output);
    ledger.clear();
    return outcome;
}

} // namespace

Subcommand add_sweep_command(CommandLine& program, const std::vector<std::string>& arguments) {
    const auto options = std::make_shared<SweepOptions>(SweepOptions{.arguments = arguments});
    CommandLine line = program.subcommand(
        "sweep", "Run a scene with many seeds, and shrink and record what fails");
    line.option("--seeds", "A..B", options->seeds, "The seeds to run, from A to B inclusive");
    line.option("--ticks", "N", options->ticks, "How long each world runs; 600 by default", 0,
                INT64_MAX);
    line.option("--assert", "EXPR", options->conditions.asserts, "Must hold on every tick");
    line.option("--expect", "EXPR", options->conditions.expects, "Must hold at the end");
    line.flag("--random-input", options->random_input, "Press the scene's actions at random");
    line.option("--players", "N", options->players, "How many players press them; 1 by default", 1,
                ORR_MAX_PLAYERS);
    line.option("--action", "NAME", options->actions, "Press only the actions named so");
    line.option("--tick-limit", options->tick_limit,
                "The processor time after which a tick has hung; 5 by default", 50ms, 24h);
    line.option("--keep", "N", options->keep,
                "How many seeds of each cause to shrink and record; 100 by default", 0, most_kept);
    line.option("--shrink-runs", "N", options->shrink_runs,
                "The most runs to spend on shrinking one; 500 by default", 0, most_shrink_runs);
    line.option("--out", "DIR", options->out, "Where recordings go; sweep-SCENE by default");
    line.option("--junit", "FILE", options->junit, "Write the causes as a JUnit report");
    line.option("--workers", "N", options->workers,
                "How many worlds run at once, in each MPI rank; one for each core by default", 1,
                sweep::most_workers);
    line.flag("--restart", options->restart, "Drop an unfinished sweep instead of resuming it");
    line.flag("--no-mpi", options->no_mpi, "Sweep alone, even under mpirun or srun");
    options->scene.add_to(line);
    return {line, [options](const Output& output) { return sweep_scene(*options, output); }};
}

} // namespace orrery
