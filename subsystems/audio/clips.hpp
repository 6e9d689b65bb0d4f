#pragma once

#include <orrery/sound.hpp>
#include <orrery/world.hpp>

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace orrery::audio {

/// A sound resource that has been seen to load.
struct Clip {
    std::string name;
    double seconds = 0;
    bool streamed = false;
};

/// Loads the sounds that the world names, and keeps what went wrong.
class Clips {
public:
    /// `decoder` may be null.
    Clips(World world, Resources resources, const orr_sound_decoder* decoder)
        : world_(world), resources_(resources), decoder_(decoder) {}

    /// Null for no name, and for one that cannot be played. A clip lives as long as this.
    const Clip* find(ResourceName file);

    [[nodiscard]] Resource<orr_sound> acquire(const Clip& clip) const {
        return resources_.acquire<orr_sound>(clip.name);
    }

    /// There is one if any clip is streamed.
    [[nodiscard]] const orr_sound_decoder& decoder() const { return *decoder_; }

    /// Notes that a clip failed as it played.
    void report(const Clip& clip, const Error& error);

    /// Each names its file, and is given once.
    std::vector<std::string> take_failures() { return std::exchange(failures_, {}); }

private:
    [[nodiscard]] Clip load(std::string name) const;

    World world_;
    Resources resources_;
    const orr_sound_decoder* decoder_;
    std::map<orr_blob, std::optional<Clip>> clips_;
    std::vector<const Clip*> reported_;
    std::vector<std::string> failures_;
};

} // namespace orrery::audio
