#pragma once

#include "engine/engine.hpp"

#include <functional>
#include <string>
#include <utility>

namespace orrery {

/// Names the module, the system and the tick if the process crashes inside a system, and ends it
/// with the status of a game that faulted. Make it one of the engine's first listeners; one engine
/// of a process can have one.
class CrashReport final : public EngineListener {
public:
    /// With `json`, the report is on standard output too.
    explicit CrashReport(bool json);

    /// The descriptors that get the report's line, and its JSON; -1 for none.
    CrashReport(int text_outlet, int json_outlet);
    ~CrashReport() override;

    /// `options` with this listening.
    EngineOptions watching(EngineOptions options);

    /// One thing more to try, with the report's line, once that is out. It runs in a process that
    /// may be corrupt, so if it crashes or takes five seconds, the process ends all the same.
    void on_crash(std::function<void(const std::string&)> salvage) {
        salvage_ = std::move(salvage);
    }

    /// Any thread. Reports the system that is running as hung, and ends the process in the same
    /// way.
    [[noreturn]] static void report_hang();

    void starting(Engine& engine) override;

private:
    std::function<void(const std::string&)> salvage_;
};

} // namespace orrery
