#pragma once

#include "checks.hpp"
#include "run_options.hpp"

#include "engine/engine.hpp"
#include "engine/session.hpp"
#include "program/program.hpp"

#include <functional>
#include <memory>
#include <optional>

namespace orrery {

class InspectionServer;

/// One run of a world as a command line asked for it: its checks, its remote service and its
/// report. A host supplies the loop:
///
///     Run run(options, engine_options, output, Pace::real_time);
///     return run.play([&] { run.serve({}); run.session().advance(elapsed); draw(); });
class Run {
public:
    enum class Pace : std::uint8_t {
        flat_out, ///< Nobody is watching, so a fault ends the run.
        real_time ///< A fault undoes its tick and pauses, unless the run has a fixed length.
    };

    Run(RunOptions options, EngineOptions engine_options, const Output& output, Pace pace);
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;
    ~Run();

    Engine& engine() { return engine_; }
    Session& session() { return session_; }

    /// Answers the remote requests that are waiting. If there are none, waits up to `patience` for
    /// one.
    void serve(Clock::Duration patience);

    /// Calls `frame` until the session finishes or a stop signal comes, then `at_end` unless the
    /// game faulted. Prints the report, and returns how the program should end.
    Outcome play(const std::function<void()>& frame, const std::function<void()>& at_end = {});

private:
    void after_tick();
    [[nodiscard]] Value status() const;
    [[nodiscard]] std::string status_line() const;
    Outcome report(const std::optional<Fault>& fault);

    RunOptions options_;
    const Output* output_;
    Engine engine_;
    Checks checks_;
    Session session_;
    std::unique_ptr<InspectionServer> server_;
    bool assertion_broken_ = false;
};

} // namespace orrery
