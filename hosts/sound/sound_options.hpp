// The options that ask a host for sound.
#pragma once

#include "engine/engine.hpp"
#include "program/command_line.hpp"

#include <orrery/audio.hpp>

#include <string>

namespace orrery {

struct SoundOptions {
    std::string file;
    std::string speakers;

    void add_to(CommandLine& line);

    /// Throws unless `speakers` is empty or names some.
    [[nodiscard]] Speakers chosen_speakers() const;

    /// Has the engine load the audio subsystem. It sets up OpenAL through the environment, so it
    /// must come before the program has a second thread.
    [[nodiscard]] EngineOptions laid_over(EngineOptions options) const;
};

} // namespace orrery
