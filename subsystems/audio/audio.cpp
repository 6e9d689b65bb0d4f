// The audio subsystem. It reads the world, and never writes it.
#include "mixer.hpp"
#include "soundscape_reader.hpp"

#include <orrery/audio.hpp>
#include <orrery/plugin.hpp>

#include <algorithm>
#include <memory>
#include <optional>

namespace orrery::audio {
namespace {

Speakers known_speakers(std::uint32_t speakers) {
    if (orr_channel_count(speakers) == 0) {
        throw Error("there are no speakers with the number " + std::to_string(speakers));
    }
    return static_cast<Speakers>(speakers);
}

class AudioModule {
public:
    using Provides = Interfaces<orr_audio>;
    using CanUse = Interfaces<orr_physics, orr_sound_decoder>;
    static constexpr Kind kind = Kind::presentation;

    explicit AudioModule(Setup& setup)
        : host_(setup.abi()),
          clips_(setup.world(), setup.resources(), setup.find<orr_sound_decoder>()),
          walls_(setup.world(), setup.find<orr_physics>()), reader_(setup.world(), clips_),
          abi_(table_for<orr_audio>(*this)) {
        setup.system("follow", Phase::observe, [this](const Tick& tick) { reader_.observe(tick); },
                     {.access = Access::of(reader_)});
        setup.system("play", Phase::present, [this](const Tick& tick) { play(tick.frame_seconds); },
                     {.access = Access::of(reader_, walls_)});

        abi_.use_device = method<&AudioModule::use_device>;
        abi_.set_speed = method<&AudioModule::set_speed>;
        abi_.mix = method<&AudioModule::mix>;
        abi_.counts = method<&AudioModule::counts>;
        setup.provide(abi_);
    }

private:
    /// A mixer, and how much of the world's history it knows.
    struct Output {
        std::unique_ptr<Mixer> mixer;
        std::uint64_t jumps = 0;
        std::uint32_t world_number = 0;
    };

    void use_device(std::uint32_t speakers) {
        device_.mixer.reset();
        device_wanted_ =
            speakers == ORR_SPEAKERS_HEADPHONES ? Speakers::headphones : Speakers::stereo;
    }

    void set_speed(float speed) { speed_ = speed > 0 ? speed : 0; }

    void update(Output& output, double seconds) {
        if (std::exchange(output.world_number, reader_.world_number()) != reader_.world_number()) {
            output.mixer->silence(0);
        }
        const bool jumped = std::exchange(output.jumps, reader_.jumps()) != reader_.jumps();
        if (speed_ == 0) {
            output.mixer->silence(seconds);
        } else {
            output.mixer->update(reader_.read(), {seconds, speed_, jumped});
        }
    }

    void play(float seconds) {
        if (device_wanted_ && speed_ > 0 && !reader_.read().sounds.empty()) {
            open_device(*std::exchange(device_wanted_, std::nullopt));
        }
        if (device_.mixer && !device_.mixer->device().connected()) {
            device_.mixer.reset();
            host_.warn("the sound device has gone away; the game runs on in silence");
        }
        if (device_.mixer) {
            update(device_, seconds);
        }
        for (const std::string& failure : clips_.take_failures()) {
            host_.error(failure);
        }
    }

    void open_device(Speakers speakers) {
        try {
            device_.mixer = std::make_unique<Mixer>(Device::Kind::real, speakers, clips_, walls_);
        } catch (const Error& error) {
            host_.warn(std::string(error.what()) + "; the game runs on in silence");
        }
    }

    void mix(std::uint32_t number, std::uint32_t frames, float* samples) {
        const Speakers speakers = known_speakers(number);
        if (!memory_.mixer || memory_.mixer->device().speakers() != speakers) {
            memory_.mixer = std::make_unique<Mixer>(Device::Kind::memory, speakers, clips_, walls_);
        }
        memory_.mixer->render({samples, std::size_t{frames} * channel_count(speakers)});
        update(memory_, static_cast<double>(frames) / ORR_MIX_RATE);
        if (const std::vector<std::string> failures = clips_.take_failures(); !failures.empty()) {
            throw Error(failures.front());
        }
    }

    [[nodiscard]] orr_audio_counts counts() const {
        orr_audio_counts sum{};
        for (const Output* output : {&device_, &memory_}) {
            const orr_audio_counts own =
                output->mixer ? output->mixer->counts() : orr_audio_counts{};
            sum = {sum.playing + own.playing, sum.dropped + own.dropped, sum.started + own.started};
        }
        return sum;
    }

    Host host_;
    Clips clips_;
    Walls walls_;
    SoundscapeReader reader_;
    Output device_;
    Output memory_;
    std::optional<Speakers> device_wanted_;
    float speed_ = 1;
    orr_audio abi_;
};

} // namespace
} // namespace orrery::audio

ORRERY_PLUGIN(orrery::audio::AudioModule, "audio", "1.0.0");
