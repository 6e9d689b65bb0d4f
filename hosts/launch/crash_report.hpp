#pragma once

#include "engine/engine.hpp"

namespace orrery {

/// Names the module, the system and the tick if the process crashes inside a system, and ends it
/// with the status of a game that faulted. Make it one of the engine's first listeners; one engine
/// of a process can have one.
class CrashReport final : public EngineListener {
public:
    /// With `json`, the report is on standard output too.
    explicit CrashReport(bool json);
    ~CrashReport() override;

    /// `options` with this listening.
    EngineOptions watching(EngineOptions options);

    void starting(Engine& engine) override;
};

} // namespace orrery
