#include "worker.hpp"

#include "identity.hpp"
#include "shrink.hpp"
#include "trial.hpp"
#include "world_process.hpp"

#include "kernel/files.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

namespace orrery::sweep {
namespace {

/// Each attempt that hangs costs the whole limit, so shrinking first tries this share of it.
constexpr int impatience = 10;

Value listed(const Journal::Entry& entry) {
    const auto* set = std::get_if<SetAction>(&entry.command);
    return set != nullptr ? Value::Table{{"tick", entry.tick},
                                         {"action", set->action},
                                         {"player", set->player},
                                         {"value", set->value}}
                          : Value::Table{{"tick", entry.tick}, {"command", name_of(entry.command)}};
}

/// Shrinks and records one seed's failure.
class Curator {
public:
    Curator(const Plan& plan, const Verdict& verdict)
        : plan_(&plan), original_{plan.input_of(verdict.seed), *verdict.mishap},
          exhibit_{.seed = verdict.seed} {
        cut_at_mishap(original_);
        exhibit_.original_inputs = original_.input.size();
    }

    /// The exhibit's line, and after it the bytes of its recording.
    std::string run() {
        const bool hangs = original_.mishap.kind == kind::hang;
        exhibit_.recurs = (hangs && shrink_and_record(plan_->tick_limit / impatience)) ||
                          shrink_and_record(plan_->tick_limit) || record(original_);
        return encode(Finding(exhibit_)) + '\n' + recording_;
    }

private:
    bool shrink_and_record(std::chrono::milliseconds tick_limit) {
        const Attempt attempt = [&](const Script& input, std::uint64_t last_tick) {
            ++exhibit_.runs;
            return run_trial(*plan_, {exhibit_.seed, input, last_tick, tick_limit}).mishap;
        };
        if (plan_->shrink_runs == 0 || original_.input.empty() ||
            !is_same(attempt(original_.input, original_.mishap.tick), original_.mishap)) {
            return false;
        }
        return record(shrink(original_,
                             {plan_->start.first_tick, plan_->last_tick(), plan_->shrink_runs - 1},
                             attempt));
    }

    /// Returns whether the recorded run failed as the case says.
    bool record(const Case& failing) {
        const MemoryFile file;
        const Verdict verdict =
            run_trial(*plan_, {exhibit_.seed, failing.input, failing.mishap.tick, plan_->tick_limit,
                               &failing.mishap, file.path()});
        recording_ = read_file(file.path());
        exhibit_.is_recorded = !recording_.empty();
        exhibit_.mishap = failing.mishap;
        exhibit_.shrunk_inputs = failing.input.size();
        exhibit_.inputs.clear();
        for (const Journal::Entry& entry :
             std::span(failing.input).first(std::min(failing.input.size(), Exhibit::most_listed))) {
            exhibit_.inputs.push_back(listed(entry));
        }
        return is_same(verdict.mishap, failing.mishap);
    }

    static bool is_same(const std::optional<Mishap>& found, const Mishap& wanted) {
        return found && found->cause == wanted.cause && found->tick == wanted.tick;
    }

    const Plan* plan_;
    Case original_;
    Exhibit exhibit_;
    std::string recording_;
};

std::string carry_out(const Plan& plan, const Order& order) {
    if (const auto* failed = std::get_if<Verdict>(&order)) {
        return Curator(plan, *failed).run();
    }
    std::vector<Verdict> verdicts;
    for (const std::uint64_t seed : std::get<std::vector<std::uint64_t>>(order)) {
        verdicts.push_back(
            run_trial(plan, {seed, plan.input_of(seed), plan.last_tick(), plan.tick_limit}));
    }
    return encode(Finding(std::move(verdicts)));
}

void take_orders(const Link& link, const Plan& plan) {
    const Survey found = survey(plan);
    // Loaded once here, they need not be for each world.
    const std::vector<Library> libraries(found.libraries.begin(), found.libraries.end());
    std::map<std::filesystem::path, FileStamp> stamps;
    for (const std::filesystem::path& file : found.files) {
        stamps.emplace(file, stamp_of(file));
    }
    link.send(Signal::finding, encode(Finding(found.identity)));

    while (const std::optional<Envelope> order = link.receive()) {
        const std::string answer = carry_out(plan, decode_order(order->content));
        for (const auto& [file, stamp] : stamps) {
            if (stamp_of(file) != stamp) {
                throw Error(fmt::format("{} changed during the sweep", file.string()));
            }
        }
        link.send(Signal::finding, answer);
    }
}

/// A terminal or a scheduler signals every process of the sweep. Only the first acts on that, or a
/// world that it ended would count as a crash.
void settle_in(bool verbose) {
    for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
        std::signal(number, SIG_IGN);
    }
    std::signal(SIGCHLD, SIG_DFL);
    const rlimit no_core_files{0, 0};
    setrlimit(RLIMIT_CORE, &no_core_files);
    if (!verbose) {
        dup2(STDOUT_FILENO, STDERR_FILENO); // A worker's standard output leads nowhere.
    }
}

} // namespace

void serve_sweep(const WorkerTask& task, const std::function<Plan()>& make_plan, bool verbose) {
    settle_in(verbose);
    const Link link(task.descriptor);
    try {
        take_orders(link, make_plan());
    } catch (const Failure& failure) {
        link.send(Signal::finding, encode(Finding(Complaint{failure.what(), failure.outcome()})));
    } catch (const std::exception& error) {
        link.send(Signal::finding, encode(Finding(Complaint{error.what()})));
    }
}

} // namespace orrery::sweep
