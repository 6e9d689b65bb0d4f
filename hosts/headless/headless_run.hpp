#pragma once

#include "graphics/offscreen_context.hpp"
#include "graphics/pictures.hpp"
#include "launch/run.hpp"
#include "sound/soundtrack.hpp"

#include <optional>

namespace orrery {

/// A run with no window: flat out, or in real time if it listens or watches. It opens OpenGL only
/// for a picture, and OpenAL only for a sound file.
class HeadlessRun {
public:
    HeadlessRun(const RunOptions& options, const PictureOptions& pictures,
                const SoundOptions& sound, EngineOptions engine, const Output& output);

    Run& run() { return run_; }
    Outcome play();

private:
    EngineOptions with_graphics(EngineOptions engine, const PictureOptions& pictures);
    void present();

    bool attended_;
    std::optional<std::uint64_t> presented_tick_;
    OffscreenContext context_;
    Run run_;
    std::optional<Pictures> pictures_;
    std::optional<Soundtrack> soundtrack_;
};

} // namespace orrery
