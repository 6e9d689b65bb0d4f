#pragma once

#include "openal.hpp"

#include <orrery/audio.hpp>

#include <cstdint>
#include <memory>
#include <span>

namespace orrery::audio {

/// The most voices that `audio.voices` can ask for.
inline constexpr std::uint32_t most_voices = 512;

/// An OpenAL device with its context: the machine's own, or one that mixes into memory.
class Device {
public:
    enum class Kind : std::uint8_t { real, memory };

    /// Makes OpenAL's calls on this thread go to a device, and those of other engines' threads stay
    /// apart.
    class Current {
    public:
        explicit Current(const Device& device) : before_(alcGetThreadContext()) {
            alcSetThreadContext(device.context_.get());
        }
        Current(const Current&) = delete;
        Current& operator=(const Current&) = delete;
        ~Current() { alcSetThreadContext(before_); }

    private:
        ALCcontext* before_;
    };

    /// Throws if there is no such device.
    Device(Kind kind, Speakers speakers);

    [[nodiscard]] Kind kind() const { return kind_; }
    [[nodiscard]] Speakers speakers() const { return speakers_; }
    [[nodiscard]] bool connected() const;

    /// For a device in memory. Fills `samples` with whole frames.
    void render(std::span<float> samples) const;

private:
    Kind kind_;
    Speakers speakers_;
    std::unique_ptr<ALCdevice, decltype(&alcCloseDevice)> device_;
    std::unique_ptr<ALCcontext, decltype(&alcDestroyContext)> context_{nullptr, alcDestroyContext};
};

} // namespace orrery::audio
