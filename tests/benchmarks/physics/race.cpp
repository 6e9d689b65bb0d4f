// The three scenes in Orrery, Jolt and Bullet: how long a step takes, and how good its result is.
#include "../comparison.hpp"
#include "ours.hpp"
#include "overlap.hpp"

#include <array>
#include <cmath>
#include <iterator>

namespace orrery::bench {
namespace {

constexpr std::size_t timed_steps = 300;
constexpr std::size_t steps_a_turn = 10;

struct Peer {
    const char* name;
    const char* how_to_get;
    std::unique_ptr<Simulator> (*make)(const layouts::Layout&) = nullptr;
};

constexpr Peer jolt{"Jolt", "install micromamba, and ./dev bench gets Jolt from conda-forge",
#ifdef ORRERY_HAS_JOLT
                    make_jolt
#endif
};
constexpr Peer bullet{"Bullet", "install libbullet-dev for Bullet, as ./dev bench does",
#ifdef ORRERY_HAS_BULLET
                      make_bullet
#endif
};

/// A length that a good solver keeps small.
struct Flaw {
    std::string name;
    double limit_millimetres = 0;
    double (*metres)(const layouts::Layout&, std::span<const Pose>) = nullptr;
};

struct Course {
    std::string scene;
    layouts::Layout layout;
    double target = 0; ///< For the time of a step, as a share of Jolt's.
    std::size_t judged_step = timed_steps;
    std::vector<Flaw> flaws;
};

double top_sink(const layouts::Layout& layout, std::span<const Pose> poses) {
    return std::abs(layout.bodies.back().position.y - poses.back().position.y);
}

double top_drift(const layouts::Layout& layout, std::span<const Pose> poses) {
    const DVec3 moved = poses.back().position - widen(layout.bodies.back().position);
    return std::hypot(moved.x, moved.z);
}

double deepest_overlap(const layouts::Layout& layout, std::span<const Pose> poses) {
    return measure_overlap(layout, poses).deepest;
}

double mean_overlap(const layouts::Layout& layout, std::span<const Pose> poses) {
    return measure_overlap(layout, poses).mean;
}

/// One course. An engine runs only when a chosen row needs it, and only once.
class Race {
public:
    Race(Course course, const Choice& choice) : course_(std::move(course)), choice_(&choice) {}

    std::vector<Row> run() {
        time_steps();
        for (const Flaw& flaw : course_.flaws) {
            judge(flaw);
        }
        return rows_;
    }

private:
    struct Runner {
        const Peer* peer = nullptr; ///< Null for ours.
        std::unique_ptr<Simulator> simulator;
        std::size_t steps = 0;
        double seconds = 0;
    };

    /// A row that is chosen but whose peer is missing is noted as skipped.
    bool admits(Row row, const Peer& peer) {
        if (choice_->has(row) && peer.make == nullptr) {
            row.skipped = peer.how_to_get;
            rows_.push_back(row);
        }
        return choice_->has(row) && peer.make != nullptr;
    }

    void run_to(Runner& runner, std::size_t step) const {
        if (runner.simulator == nullptr) {
            runner.simulator = runner.peer != nullptr ? runner.peer->make(course_.layout)
                                                      : std::make_unique<Ours>(course_.scene);
        }
        for (; runner.steps < step; ++runner.steps) {
            runner.seconds += cpu_seconds([&] { runner.simulator->step(); });
        }
    }

    /// A scene's cost changes as it settles, so the ratio is of whole runs, which short turns pair.
    void time_steps() {
        std::vector<std::pair<Row, Runner*>> rivals;
        for (Runner& rival : peers_) {
            const Row row{.measure = course_.scene + ": a step",
                          .peer = rival.peer->name,
                          .target =
                              rival.peer == &jolt ? std::optional(course_.target) : std::nullopt};
            if (admits(row, *rival.peer)) {
                rivals.emplace_back(row, &rival);
            }
        }
        for (std::size_t step = steps_a_turn; step <= timed_steps; step += steps_a_turn) {
            for (const auto& [row, rival] : rivals) {
                run_to(ours_, step);
                run_to(*rival, step);
            }
        }
        for (const auto& [row, rival] : rivals) {
            rows_.push_back(filled(row, ours_.seconds / timed_steps, rival->seconds / timed_steps));
        }
    }

    void judge(const Flaw& flaw) {
        const auto millimetres = [&](Runner& runner) {
            run_to(runner, course_.judged_step);
            return 1000 * flaw.metres(course_.layout, runner.simulator->poses());
        };
        const std::string measure = course_.scene + ": " + flaw.name;
        if (const Row row{.measure = measure, .peer = "the limit", .unit = "mm", .target = 1};
            choice_->has(row)) {
            rows_.push_back(filled(row, millimetres(ours_), flaw.limit_millimetres));
        }
        for (Runner& rival : peers_) {
            if (const Row row{.measure = measure, .peer = rival.peer->name, .unit = "mm"};
                admits(row, *rival.peer)) {
                rows_.push_back(filled(row, millimetres(ours_), millimetres(rival)));
            }
        }
    }

    Course course_;
    const Choice* choice_;
    Runner ours_;
    std::array<Runner, 2> peers_{Runner{&jolt}, Runner{&bullet}};
    std::vector<Row> rows_;
};

} // namespace

std::vector<Row> physics_races(const Choice& choice) {
    const std::array courses{
        Course{.scene = "pyramid",
               .layout = layouts::pyramid(),
               .target = 0.45,
               .judged_step = 600,
               .flaws = {{"top box sinks", 10, top_sink}, {"top box drifts", 10, top_drift}}},
        Course{
            .scene = "pile",
            .layout = layouts::pile(),
            .target = 0.5,
            .flaws = {{"deepest overlap", 40, deepest_overlap}, {"mean overlap", 5, mean_overlap}}},
        Course{.scene = "rain", .layout = layouts::rain(), .target = 0.8}};

    std::vector<Row> rows;
    for (const Course& course : courses) {
        std::ranges::copy(Race(course, choice).run(), std::back_inserter(rows));
    }
    return rows;
}

} // namespace orrery::bench
