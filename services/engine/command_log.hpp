#pragma once

#include "engine.hpp"

#include <string>

namespace orrery {

/// Sums up the commands that it hears. A step by system applies a tick's commands along with its
/// first system, and two runs whose summaries differ were parted by a command and not by that
/// system.
class CommandLog final : public EngineListener {
public:
    void after_command(Engine& engine, const Command& command) override {
        summary_ = std::string(name_of(command)) + ' ' + hash_text(engine.hash());
    }

    /// The kind of the last command and the hash just after it; empty if there was none.
    [[nodiscard]] const std::string& summary() const { return summary_; }

private:
    std::string summary_;
};

} // namespace orrery
