#pragma once

#include "sound_options.hpp"
#include "wav_file.hpp"

#include "session/session.hpp"

#include <vector>

namespace orrery {

/// Mixes each tick that a session makes into the file of `--audio`. It must outlive those ticks.
class Soundtrack {
public:
    /// Throws now for a file that cannot be written, or a sound of the scene that cannot be read.
    Soundtrack(const SoundOptions& options, Session& session);

    void finish() { file_.finish(); }

private:
    void add_tick();
    void mix(std::size_t frames);

    Session* session_;
    Speakers speakers_;
    WavFile file_;
    std::vector<float> samples_;
    double speed_ = 1;      ///< That of the tick under way.
    double frames_due_ = 0; ///< What is left over when a tick is no whole number of frames.
};

} // namespace orrery
