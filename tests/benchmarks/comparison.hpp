// Measures ours beside a peer. Machines drift, so only the ratio of two times taken in turn counts.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace orrery::bench {

struct Row {
    std::string measure;
    std::string peer;
    std::string unit = "s"; ///< Of `ours` and `theirs`.
    double ours = 0;
    double theirs = 0;
    double ratio = 0;
    std::optional<double> target; ///< The highest ratio that meets it.
    std::string skipped;          ///< Why there are no figures, and how to get them.
};

/// Which rows are asked for.
struct Choice {
    std::string text;

    /// Whether "MEASURE, PEER" contains the text.
    [[nodiscard]] bool has(const Row& row) const {
        return (row.measure + ", " + row.peer).find(text) != std::string::npos;
    }
};

/// Runs one round and returns its seconds, so that it can prepare outside the time.
using Contender = std::function<double()>;

/// The seconds of this thread's processor time that `body` takes, averaged over `repeats` calls.
double cpu_seconds(const std::function<void()>& body, std::size_t repeats = 1);

/// The same in wall time, for work that spans threads or processes.
double wall_seconds(const std::function<void()>& body, std::size_t repeats = 1);

/// The same in the processor time of all this process's threads, such as a graphics driver's.
double process_seconds(const std::function<void()>& body, std::size_t repeats = 1);

using Timer = decltype(&cpu_seconds);

/// The row with these two figures and their ratio.
Row filled(Row row, double ours, double theirs);

/// Runs the two in turn, and fills in the median of each and the median of the paired ratios.
Row compare(Row row, const Contender& ours, const Contender& theirs, std::size_t rounds = 21);

std::size_t resident_bytes();

/// Gives free memory back to the system, and has the peak start again from what is left.
void reset_peak_memory();
double peak_resident_mebibytes();

/// Keeps the compiler from dropping work whose result nothing reads.
template <class T> void keep(const T& value) {
    asm volatile("" : : "r"(&value) : "memory");
}

/// Each may return more rows than were chosen. Physics skips the work that no chosen row needs.
std::vector<Row> state_benchmark(const Choice& choice);
std::vector<Row> timeline_benchmark(const Choice& choice);
std::vector<Row> physics_benchmark(const Choice& choice);
std::vector<Row> animation_benchmark(const Choice& choice);
std::vector<Row> audio_benchmark(const Choice& choice);
std::vector<Row> history_benchmark(const Choice& choice);
std::vector<Row> life_benchmark(const Choice& choice);
std::vector<Row> swarm_benchmark(const Choice& choice);
std::vector<Row> recording_benchmark(const Choice& choice);
std::vector<Row> reload_benchmark(const Choice& choice);
std::vector<Row> render_benchmark(const Choice& choice);
std::vector<Row> rollback_benchmark(const Choice& choice);
std::vector<Row> scaling_benchmark(const Choice& choice);
std::vector<Row> script_benchmark(const Choice& choice);
std::vector<Row> studio_benchmark(const Choice& choice);
std::vector<Row> sweep_benchmark(const Choice& choice);

/// The row of the render benchmark that counts lights.
std::vector<Row> lights_benchmark(const Choice& choice);

/// The rows of the physics benchmark that have Jolt and Bullet as peers.
std::vector<Row> physics_races(const Choice& choice);

/// Rows of the timeline benchmark. They are in wall time, as they span threads and processes.
std::vector<Row> remote_step();

/// Their peer: a gRPC service that does nothing. It never returns.
void serve_bare();

} // namespace orrery::bench
