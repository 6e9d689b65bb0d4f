// The checks of starting, running, stopping and unloading.
#include "checks.hpp"
#include "made_scene.hpp"

#include "kernel/files.hpp"
#include "kernel/float_mode.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <malloc.h>

#include <algorithm>
#include <array>

// NOLINTNEXTLINE(readability-identifier-naming): a sanitizer with a heap of its own defines it.
extern "C" [[gnu::weak]] std::size_t __sanitizer_get_current_allocated_bytes();

namespace orrery::plugin_check {
namespace {

namespace fs = std::filesystem;

/// How long the runs are that only have to wake the plugin up.
constexpr std::uint64_t few_ticks = 5;

constexpr std::size_t restarts = 6;

class FloatModeGuard final : public EngineListener {
public:
    void after_system(Engine& engine, const System& system) override {
        check(fmt::format("system {} at tick {}", system.full_name, engine.tick()));
    }

    void check(std::string_view culprit) const { mode_.check(culprit); }

private:
    FloatMode mode_;
};

/// Something of the process that a module may take and fail to give back.
struct Holding {
    std::string_view unit;
    std::int64_t (*count)();

    /// The least growth that is a leak. A library's own caches move the heap by a little.
    std::int64_t leak;
};

std::int64_t entries_in(const char* folder) {
    return std::distance(fs::directory_iterator(folder), {});
}

std::int64_t heap_bytes() {
    if (__sanitizer_get_current_allocated_bytes != nullptr) {
        return static_cast<std::int64_t>(__sanitizer_get_current_allocated_bytes());
    }
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<std::int64_t>(heap.uordblks + heap.hblkhd);
}

constexpr std::array holdings{Holding{"bytes", heap_bytes, 16384},
                              Holding{"open files", [] { return entries_in("/proc/self/fd"); }, 1},
                              Holding{"threads", [] { return entries_in("/proc/self/task"); }, 1}};

/// Makes a scene if there is none, and says which one runs.
Finding choose_scene(const Subject& subject) {
    const std::uint64_t ticks = subject.request().ticks;
    if (const fs::path file = subject.scene_file(); !file.empty()) {
        return {.detail = fmt::format("{} ticks of {}", ticks, file.filename().string()),
                .facts = Value::Table{{"scene", file.string()}}};
    }
    const MadeScene made = make_scene(subject);
    replace_file(Subject::made_scene_file(), made.text);
    const std::string without = fmt::format(", without {}, which it refuses on a plain entity",
                                            fmt::join(made.left_out, ", "));
    return {.detail = fmt::format("{} ticks of a scene made from its tables{}", ticks,
                                  made.left_out.empty() ? "" : without),
            .facts = Value::Table{{"made_scene", made.text}}};
}

std::uint64_t hash_of_a_short_run(const Subject& subject) {
    Engine engine(subject.options());
    play(engine, few_ticks);
    return engine.hash();
}

} // namespace

Findings check_start(const Subject& subject) {
    if (subject.draws()) {
        try {
            call(*subject.request().context, &orr_gl::make_current);
        } catch (const Error& error) {
            return {{.status = Status::blocked, .detail = error.what()}};
        }
    }
    const std::string inexact = subject.inexact_module();
    const std::string role = subject.role().empty() ? "" : fmt::format("as {}", subject.role());
    return {{.detail = role, .facts = Value::Table{{"exact", inexact.empty()}}}};
}

Findings check_run(const Subject& subject) {
    Finding finding = choose_scene(subject);
    try {
        EngineOptions options = subject.options();
        options.log = subject.request().lay_over({}).log;
        Engine engine(std::move(options));
        play(engine, subject.request().ticks);
        return {finding};
    } catch (const Fault& fault) {
        if (const std::optional<Finding> rule = broken_rule(fault)) {
            finding.status = Status::blocked;
            finding.detail = fmt::format("{} failed", rule->check);
            return {finding, *rule};
        }
        finding.status = Status::failed;
        finding.detail = fault.what();
        return {finding};
    }
}

Findings check_float_mode(const Subject& subject) {
    FloatModeGuard guard;
    {
        EngineOptions options = subject.options();
        options.listeners.push_back(&guard);
        Engine engine(std::move(options));
        for (std::uint64_t tick = 1; tick <= subject.request().ticks; ++tick) {
            play(engine, 1);
            guard.check(fmt::format("an observer or a frame after tick {}", tick));
        }
    }
    guard.check("a module's stop");
    return {{}};
}

Findings check_unload(Subject& subject) {
    if (subject.is_made()) {
        return {{.status = Status::waived, .detail = no_library}};
    }
    hash_of_a_short_run(subject);
    const auto* code = reinterpret_cast<const void*>(subject.descriptor().start);
    subject.progress().say("while it unloaded");
    subject.let_go();
    if (Dl_info place; dladdr(code, &place) != 0) {
        throw Error("it is still in memory, so every hot reload would leave a copy of it behind");
    }
    return {{}};
}

Findings check_restart(const Subject& subject) {
    // The first run comes before any other start, which could have left something in a global.
    const std::uint64_t first = hash_of_a_short_run(subject);
    const bool exact = subject.inexact_module().empty();

    // What is made once and kept is no leak, so only growth in every round counts.
    std::array<std::int64_t, holdings.size()> held{};
    std::array<std::int64_t, holdings.size()> least_growth{};
    least_growth.fill(INT64_MAX);
    for (std::size_t round = 2; round <= restarts; ++round) {
        if (const std::uint64_t hash = hash_of_a_short_run(subject); exact && hash != first) {
            throw Error(fmt::format("run {} in one process has the hash {} at tick {}, and the "
                                    "first had {}",
                                    round, hash_text(hash), few_ticks, hash_text(first)));
        }
        for (std::size_t i = 0; i < holdings.size(); ++i) {
            const std::int64_t now = holdings.at(i).count();
            least_growth.at(i) = std::min(least_growth.at(i), now - std::exchange(held.at(i), now));
        }
    }
    for (std::size_t i = 0; i < holdings.size(); ++i) {
        if (least_growth.at(i) >= holdings.at(i).leak) {
            throw Error(fmt::format("it leaks {}: at least {} with each start and stop",
                                    holdings.at(i).unit, least_growth.at(i)));
        }
    }
    return {{.detail = exact ? "" : "hashes are not compared, as the world is inexact"}};
}

} // namespace orrery::plugin_check
