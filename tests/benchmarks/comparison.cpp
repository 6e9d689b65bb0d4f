#include "comparison.hpp"

#include <orrery/error.hpp>

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <ctime>
#include <fstream>

namespace orrery::bench {
namespace {

double seconds_on(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

double time_on(clockid_t clock, const std::function<void()>& body, std::size_t repeats) {
    const double start = seconds_on(clock);
    for (std::size_t i = 0; i < repeats; ++i) {
        body();
    }
    return (seconds_on(clock) - start) / static_cast<double>(repeats);
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

} // namespace

double cpu_seconds(const std::function<void()>& body, std::size_t repeats) {
    return time_on(CLOCK_THREAD_CPUTIME_ID, body, repeats);
}

double process_seconds(const std::function<void()>& body, std::size_t repeats) {
    return time_on(CLOCK_PROCESS_CPUTIME_ID, body, repeats);
}

double wall_seconds(const std::function<void()>& body, std::size_t repeats) {
    const auto start = std::chrono::steady_clock::now();
    for (std::size_t i = 0; i < repeats; ++i) {
        body();
    }
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    return taken.count() / static_cast<double>(repeats);
}

Row filled(Row row, double ours, double theirs) {
    row.ours = ours;
    row.theirs = theirs;
    row.ratio = ours / theirs;
    return row;
}

Row compare(Row row, const Contender& ours, const Contender& theirs, std::size_t rounds) {
    std::vector<double> our_times;
    std::vector<double> their_times;
    std::vector<double> ratios;
    for (std::size_t round = 0; round < rounds; ++round) {
        our_times.push_back(ours());
        their_times.push_back(theirs());
        ratios.push_back(our_times.back() / their_times.back());
    }
    row.ours = median(our_times);
    row.theirs = median(their_times);
    row.ratio = median(ratios);
    return row;
}

std::size_t resident_bytes() {
    std::size_t mapped = 0;
    std::size_t resident = 0;
    std::ifstream("/proc/self/statm") >> mapped >> resident;
    return resident * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

void reset_peak_memory() {
    malloc_trim(0);
    if (!(std::ofstream("/proc/self/clear_refs") << '5' << std::flush)) {
        throw Error("this system cannot reset the peak of a process's memory");
    }
}

double peak_resident_mebibytes() {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word;) {
        if (double kibibytes = 0; word == "VmHWM:" && status >> kibibytes) {
            return kibibytes / 1024;
        }
    }
    throw Error("this system does not tell the peak of a process's memory");
}

} // namespace orrery::bench
