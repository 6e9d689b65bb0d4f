#pragma once

#include "file_watch.hpp"
#include "junit.hpp"
#include "run_options.hpp"

#include "engine/engine.hpp"
#include "netplay/netplay.hpp"
#include "program/program.hpp"
#include "session/session.hpp"
#include "verification/crash_report.hpp"

#include <functional>
#include <memory>
#include <optional>

namespace orrery {

class Recorder;

/// One run of a world as a command line asked for it: its checks, its remote service and its
/// report. A host supplies the loop:
///
///     Run run(options, engine_options, output, Pace::real_time, photograph);
///     return run.play([&] { run.serve({}); run.session().advance(elapsed); draw(); });
class Run {
public:
    enum class Pace : std::uint8_t {
        flat_out, ///< Nobody is watching, so a fault ends the run.
        real_time ///< A fault undoes its tick and pauses, unless the run has a fixed length.
    };

    Run(RunOptions options, EngineOptions engine_options, const Output& output, Pace pace,
        Photographer photographer);
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;
    ~Run();

    Engine& engine() { return world_->engine; }
    Session& session() { return world_->session; }

    /// Goes on, paused, with another engine. The remote service stays, and a recording starts
    /// again. `let_go` is called once nothing can fail, while the old engine is still there.
    void replace(EngineOptions engine_options, const std::function<void()>& let_go);

    /// A check of the host's own, beside those of the command line.
    struct ExtraCheck {
        std::string name;

        /// At the first tick and after each one. Returns why it failed, which ends the run, or
        /// nothing.
        std::function<std::string()> check_tick;

        /// Adds to the report's JSON and to its text.
        std::function<void(Value&, std::string&)> describe;
    };
    void add_check(ExtraCheck check) { extra_ = std::move(check); }

    /// Reloads what `--watch` finds changed, and answers the remote requests that are waiting. If
    /// there are none, waits up to `patience` for one.
    void serve(Clock::Duration patience);

    /// Calls `frame` until the session finishes or a stop signal comes, then `at_end` unless the
    /// game faulted. Prints the report, and returns how the program should end.
    Outcome play(const std::function<void()>& frame, const std::function<void()>& at_end = {});

private:
    struct RunningWorld {
        RunningWorld(const RunOptions& options, EngineOptions engine_options, Pace pace);

        NetOffer net_offer;
        Engine engine;
        Netplay netplay;
        Checks checks;
        Session session;
        FileWatch watch{session};
    };

    [[nodiscard]] std::unique_ptr<RunningWorld> first_world(EngineOptions engine_options);
    void follow_world();
    void listen(Photographer photographer);
    void start_recording();
    void open_match();
    void match_ended(const MatchEnd& end);
    void after_tick();
    void check_tick();
    void keep_results(bool was_interrupted);
    [[nodiscard]] bool ended_early(const std::optional<Fault>& fault) const;
    void renew_recording(bool succeeded) const;
    std::vector<CheckResult> finish_checks(const std::optional<Fault>& fault);
    [[nodiscard]] Value status() const;
    [[nodiscard]] std::string status_line() const;
    Outcome report(const std::optional<Fault>& fault);

    RunOptions options_;
    const Output* output_;
    CrashReport crash_report_;
    JunitReport junit_;
    Pace pace_;
    std::unique_ptr<RunningWorld> world_;
    std::unique_ptr<Recorder> recorder_;
    std::unique_ptr<InspectionServer> server_;
    std::optional<ExtraCheck> extra_;
    std::string extra_failure_;
    std::optional<std::vector<CheckResult>> final_checks_; ///< Once the recording has needed them.
    bool assertion_broken_ = false;
    bool has_other_world_ = false;

    /// Whether the run is over when its match is, and how that ended.
    bool is_one_match_;
    std::optional<MatchEnd> match_end_;
};

} // namespace orrery
