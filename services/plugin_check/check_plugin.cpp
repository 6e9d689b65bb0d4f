#include "check_plugin.hpp"

#include "checks.hpp"

#include "conformance/suite.hpp"
#include "kernel/files.hpp"
#include "reflection/json.hpp"
#include "verification/gate_worker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

namespace orrery::plugin_check {
namespace {

struct Check {
    std::string_view name;

    /// The check without which this one cannot be tried, or would fail for the same cause.
    std::string_view after;
    std::string_view claim;
    std::string_view advice;

    /// Checks of one task share a worker. If empty, it is the name.
    std::string_view task;
};

constexpr std::array checks{
    Check{check::descriptor, "", "it loads, and has a sound descriptor for this ABI",
          "Build it with orrery_add_plugin and ORRERY_PLUGIN against this engine's headers, and "
          "install the libraries that it links."},
    Check{check::exports, check::descriptor, "it exports " ORR_MODULE_ENTRY " alone",
          "Build it with orrery_add_plugin, or link it with a version script that makes every "
          "other symbol local."},
    Check{check::imports, check::descriptor, "it imports nothing that differs between runs",
          "Replace these. If only pictures or sound need them, move that code to a module of "
          "the kind presentation."},
    Check{check::start, check::descriptor, "it has what it needs, and starts",
          "Name the modules that it depends on with --plugin or --use, and give --scene a scene "
          "that suits it."},
    Check{check::run, check::start, "it runs the scene",
          "Mend the system, or give --scene a scene that suits it; `orrery run` shows the same "
          "under a debugger."},
    Check{check::float_mode, check::run, "it leaves the floating-point mode alone",
          "Build and link it, and its libraries, without -ffast-math or -Ofast, and put back any "
          "mode that it sets."},
    Check{gate::second_run, check::float_mode,
          "a second process, with another heap and date, agrees",
          "Let no result come from an address, a hash map's order, unset memory or a clock.",
          gates_task},
    Check{gate::threads, check::float_mode, "several threads agree with one",
          "Have each piece of a parallel loop write a place of its own, and combine them in "
          "order afterwards.",
          gates_task},
    Check{gate::save_load, check::float_mode, "a new process that goes on from a save agrees",
          "Keep all that affects the future in tables, and none of it in members.", gates_task},
    Check{gate::rollback, check::float_mode,
          "every tick, run on wrong input and rolled back, agrees",
          "Keep all that affects the future in tables, and renew a cache when its rows change.",
          gates_task},
    Check{gate::derived, check::float_mode, "dropping derived data at every tick changes nothing",
          "Have drop_derived forget only what tables can rebuild, and move the rest into a table.",
          gates_task},
    Check{gate::access, check::float_mode, "its systems touch only what they declare",
          "Declare each table that the system writes, and keep no pointer to rows past its end.",
          gates_task},
    Check{gate::finite, check::float_mode, "no system writes a NaN or an infinity",
          "Guard the division or the root that makes this value.", gates_task},
    Check{check::unload, check::run, "its library leaves memory once it has stopped",
          "Remove what pins it: a thread_local with a destructor, an exported unique symbol, a "
          "dlopen of itself, or -z nodelete."},
    Check{check::restart, gate::second_run, "it starts afresh each time, and leaks nothing",
          "Keep nothing in globals or statics, and have stop give back all that the module took."},
    Check{check::two_instances, gate::second_run, "two engines in one process keep apart",
          "Keep nothing in globals or statics: make them members of the plugin."},
    Check{check::reload, check::two_instances, "a hot reload in mid-run changes no hash",
          "Keep all that affects the future in tables. A reload starts the module again, and runs "
          "no startup system."},
};

class Examiner {
public:
    Examiner(const Request& request, const std::function<void()>& after_wait)
        : request_(&request), after_wait_(&after_wait) {}

    CheckResult examine(const Check& check) {
        const std::string name(check.name);
        const std::string task(check.task.empty() ? check.name : check.task);
        if (const auto earlier = found_.find(check.after);
            earlier != found_.end() && earlier->second.status == Status::failed) {
            note(name, Status::blocked, fmt::format("{} failed", check.after));
        } else if (earlier != found_.end() && earlier->second.status == Status::blocked) {
            note(name, Status::blocked, earlier->second.detail);
        }
        if (!found_.contains(name) && !endings_.contains(task)) {
            endings_[task] = hear_worker(task);
        }
        if (!found_.contains(name)) {
            const std::string& ending = endings_.at(task);
            note(name, ending.empty() ? Status::blocked : Status::failed,
                 ending.empty() ? "the run ended before it" : ending);
        }

        CheckResult result = found_.at(name);
        result.claim = check.claim;
        result.advice = check.advice;
        return result;
    }

private:
    /// The first word on a check stands.
    void note(const std::string& name, Status status, const std::string& detail,
              const Value& facts = {}) {
        found_.try_emplace(
            name, CheckResult{.name = name, .status = status, .detail = detail, .facts = facts});
    }

    void note(const Value& message) {
        note(*message.find("check")->as<std::string>(),
             static_cast<Status>(*message.find("status")->unsigned_integer()),
             *message.find("detail")->as<std::string>(), *message.find("facts"));
    }

    /// Returns what cut the worker short, if anything did.
    std::string hear_worker(const std::string& task) {
        WorkerProcess worker(request_->arguments,
                             {std::string(task_prefix) + task, folder_.path(), folder_.path()},
                             {fmt::format("{}={}", folder_variable, folder_.path().string())});
        std::string doing = "before it loaded the plugin";
        for (;;) {
            const bool spoke = worker.link().wait(request_->time_limit);
            (*after_wait_)();
            if (!spoke) {
                return fmt::format("it hung {}: nothing came of {} s (--time-limit)", doing,
                                   request_->time_limit.count());
            }
            const std::optional<Envelope> envelope = worker.link().receive();
            if (!envelope) {
                return fmt::format("it {} {}", worker.ending(), doing);
            }
            if (envelope->signal == Signal::progress) {
                doing = envelope->content;
            } else if (envelope->signal == Signal::finding) {
                note(parse_json(envelope->content));
            } else {
                return envelope->content;
            }
        }
    }

    const Request* request_;
    const std::function<void()>* after_wait_;
    ScratchFolder folder_;
    std::map<std::string, CheckResult, std::less<>> found_;
    std::map<std::string, std::string> endings_;
};

bool provides(const CheckResult& descriptor, std::string_view interface) {
    const Value* ids = descriptor.facts.find("provides");
    return ids != nullptr && std::ranges::any_of(*ids->as<Value::List>(), [&](const Value& id) {
               return *id.as<std::string>() == interface;
           });
}

} // namespace

std::string check_name(const conformance::Suite& suite) {
    const std::string_view id = suite.interface.substr(0, suite.interface.find('/'));
    return fmt::format("conformance{}", id.substr(id.find('.')));
}

std::vector<CheckResult> check_plugin(const Request& request,
                                      const std::function<void()>& after_wait) {
    Examiner examiner(request, after_wait);
    std::vector<CheckResult> results;
    results.reserve(checks.size());
    for (const Check& check : checks) {
        results.push_back(examiner.examine(check));
    }
    for (const conformance::Suite& suite : conformance::suites()) {
        if (provides(results.front(), suite.interface)) {
            results.push_back(examiner.examine(
                {check_name(suite), check::start,
                 fmt::format("it passes the suite of {}", suite.interface),
                 "Follow the contracts in the interface's header, under <orrery/abi/>."}));
        }
    }
    return results;
}

} // namespace orrery::plugin_check
