#include "device.hpp"

#include <dlfcn.h>

#include <array>
#include <cstdarg>
#include <vector>

namespace orrery::audio {
namespace {

/// The limiter holds peaks at full scale exactly, and a file is kept 1 dB below that.
constexpr float headroom = 0.891F;

/// In the order of `Speakers`.
constexpr std::array<ALCint, 6> layouts{ALC_STEREO_SOFT, ALC_STEREO_SOFT,  ALC_MONO_SOFT,
                                        ALC_QUAD_SOFT,   ALC_5POINT1_SOFT, ALC_7POINT1_SOFT};

std::vector<ALCint> attributes(Device::Kind kind, Speakers speakers) {
    // As many voices may be fading out as are playing.
    std::vector<ALCint> list{ALC_MONO_SOURCES,        2 * most_voices, ALC_MAX_AUXILIARY_SENDS, 1,
                             ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE};
    if (speakers == Speakers::headphones || kind == Device::Kind::memory) {
        list.insert(list.end(),
                    {ALC_HRTF_SOFT, speakers == Speakers::headphones ? ALC_TRUE : ALC_FALSE});
    }
    if (kind == Device::Kind::memory) {
        list.insert(list.end(),
                    {ALC_FREQUENCY, ORR_MIX_RATE, ALC_FORMAT_TYPE_SOFT, ALC_FLOAT_SOFT,
                     ALC_FORMAT_CHANNELS_SOFT, layouts.at(static_cast<std::size_t>(speakers))});
    }
    list.push_back(0);
    return list;
}

/// On a machine with no sound card ALSA prints eight errors of its own, unless this thread has a
/// handler for them. It stays loaded, because it never frees the configuration that it reads.
ALCdevice* open_quietly() {
    using Handler = void (*)(const char*, int, const char*, int, const char*, std::va_list);
    const std::unique_ptr<void, int (*)(void*)> alsa(
        dlopen("libasound.so.2", RTLD_NOW | RTLD_NODELETE), dlclose);
    const auto set_handler = reinterpret_cast<Handler (*)(Handler)>(
        alsa ? dlsym(alsa.get(), "snd_lib_error_set_local") : nullptr);
    if (set_handler == nullptr) {
        return alcOpenDevice(nullptr);
    }
    const Handler before = set_handler([](auto... /*message*/) {});
    ALCdevice* device = alcOpenDevice(nullptr);
    set_handler(before);
    return device;
}

ALCint query(ALCdevice* device, ALCenum property) {
    ALCint value = 0;
    alcGetIntegerv(device, property, 1, &value);
    return value;
}

} // namespace

Device::Device(Kind kind, Speakers speakers)
    : kind_(kind), speakers_(speakers),
      device_(kind == Kind::real ? open_quietly() : alcLoopbackOpenDeviceSOFT(nullptr),
              alcCloseDevice) {
    if (device_) {
        context_.reset(alcCreateContext(device_.get(), attributes(kind, speakers).data()));
    }
    if (!context_) {
        throw Error(kind == Kind::real ? "there is no sound device"
                                       : "OpenAL cannot mix for these speakers");
    }
    if (kind == Kind::memory && speakers == Speakers::headphones &&
        query(device_.get(), ALC_HRTF_SOFT) != ALC_TRUE) {
        throw Error("OpenAL has no HRTF for headphones; install its data files");
    }
}

bool Device::connected() const {
    return query(device_.get(), ALC_CONNECTED) == ALC_TRUE;
}

void Device::render(std::span<float> samples) const {
    alcRenderSamplesSOFT(device_.get(), samples.data(),
                         static_cast<ALCsizei>(samples.size() / channel_count(speakers_)));
    for (float& sample : samples) {
        sample *= headroom;
    }
}

} // namespace orrery::audio
