// What the engine adds to OpenAL's own work. Both sides mix the same tone from the same 64 orbits.
#include "comparison.hpp"

#include "support/test_engine.hpp"

#include <orrery/audio.hpp>
#include <orrery/sound.hpp>

#define AL_ALEXT_PROTOTYPES
#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <numeric>

namespace orrery::bench {
namespace {

constexpr std::size_t source_count = 64;
constexpr std::size_t tick_rate = 120;
constexpr std::size_t frames_per_tick = ORR_MIX_RATE / tick_rate;
constexpr std::string_view tone = "recipe:synth?wave=saw&frequency=200&volume=0.1";

using Block = std::array<float, 2 * frames_per_tick>;

struct Orbit {
    Vec3 position;
    Vec3 velocity;

    explicit Orbit(std::size_t index) {
        const auto turn = static_cast<float>(index);
        const Vec3 outward{orrery::cos(turn), 0, orrery::sin(turn)};
        position = outward * (3 + turn / 8);
        velocity = cross(up, position);
    }
};

/// A spring to the listener keeps each source on its orbit.
Vec3 pulled(Vec3 velocity, Vec3 position) {
    return velocity - position / tick_rate;
}

std::string scene() {
    std::string text = "[[entity]]\nlistener = {}\n";
    for (std::size_t index = 0; index < source_count; ++index) {
        const auto [place, speed] = Orbit(index);
        text +=
            fmt::format("[[entity]]\ntransform.position = [{}, 0, {}]\n"
                        "velocity.linear = [{}, 0, {}]\nsound = {{ file = '{}', loop = true }}\n",
                        place.x, place.z, speed.x, speed.z, tone);
    }
    return text;
}

class Ours {
public:
    explicit Ours(Speakers speakers) : speakers_(speakers), engine_(options()) {
        audio_.mix(speakers_, {});
    }

    void tick(Block& block) {
        engine_.step();
        audio_.mix(speakers_, block);
    }

    [[nodiscard]] const orr_sound& sound() const {
        return *static_cast<const orr_sound*>(
            engine_.kernel().resources.acquire(tone, ORR_SOUND_ID).data);
    }

private:
    [[nodiscard]] EngineOptions options() const {
        EngineOptions options = spring_.in(test::options_for(scene()));
        options.roles = {"audio"};
        return options;
    }

    test::InlineModule spring_{
        "spring", [](Setup& setup) {
            setup.system("pull", Phase::logic, [](Velocity& velocity, const Transform& place) {
                velocity.linear = pulled(velocity.linear, narrow(place.position));
            });
        }};
    Speakers speakers_;
    Engine engine_;
    Audio audio_{*engine_.find<orr_audio>()};
};

class Bare {
public:
    Bare(Speakers speakers, const orr_sound& sound) {
        const std::array<ALCint, 11> attributes{ALC_FREQUENCY,
                                                ORR_MIX_RATE,
                                                ALC_FORMAT_TYPE_SOFT,
                                                ALC_FLOAT_SOFT,
                                                ALC_FORMAT_CHANNELS_SOFT,
                                                ALC_STEREO_SOFT,
                                                ALC_OUTPUT_LIMITER_SOFT,
                                                ALC_TRUE,
                                                ALC_HRTF_SOFT,
                                                speakers == Speakers::headphones ? ALC_TRUE
                                                                                 : ALC_FALSE,
                                                0};
        context_ = alcCreateContext(device_, attributes.data());
        alcMakeContextCurrent(context_);
        alGenBuffers(1, &buffer_);
        alBufferData(buffer_, AL_FORMAT_MONO_FLOAT32, sound.samples,
                     static_cast<ALsizei>(sound.frames * sizeof(float)),
                     static_cast<ALsizei>(sound.rate));
        alGenSources(source_count, sources_.data());
        for (std::size_t index = 0; index < source_count; ++index) {
            orbits_.emplace_back(index);
            alSourcei(sources_.at(index), AL_BUFFER, static_cast<ALint>(buffer_));
            alSourcei(sources_.at(index), AL_LOOPING, AL_TRUE);
        }
        place();
        alSourcePlayv(source_count, sources_.data());
    }
    Bare(const Bare&) = delete;
    Bare& operator=(const Bare&) = delete;

    ~Bare() {
        alDeleteSources(source_count, sources_.data());
        alDeleteBuffers(1, &buffer_);
        alcMakeContextCurrent(nullptr);
        alcDestroyContext(context_);
        alcCloseDevice(device_);
    }

    void tick(Block& block) {
        for (Orbit& orbit : orbits_) {
            orbit.velocity = pulled(orbit.velocity, orbit.position);
            orbit.position += orbit.velocity / tick_rate;
        }
        alcRenderSamplesSOFT(device_, block.data(), frames_per_tick);
        place();
    }

private:
    void place() const {
        alDeferUpdatesSOFT();
        for (std::size_t index = 0; index < source_count; ++index) {
            const auto [place, speed] = orbits_[index];
            alSource3f(sources_.at(index), AL_POSITION, place.x, place.y, place.z);
            alSource3f(sources_.at(index), AL_VELOCITY, speed.x, speed.y, speed.z);
        }
        alProcessUpdatesSOFT();
    }

    ALCdevice* device_ = alcLoopbackOpenDeviceSOFT(nullptr);
    ALCcontext* context_ = nullptr;
    ALuint buffer_ = 0;
    std::array<ALuint, source_count> sources_{};
    std::vector<Orbit> orbits_;
};

template <class Side> double energy_of_a_second(Side& side) {
    Block block{};
    double energy = 0;
    for (std::size_t tick = 0; tick < tick_rate; ++tick) {
        side.tick(block);
        energy = std::inner_product(block.begin(), block.end(), block.begin(), energy);
    }
    return energy;
}

template <class Side> Contender timed(Side& side) {
    return [&side] {
        Block block{};
        return cpu_seconds([&] { side.tick(block); }, tick_rate);
    };
}

Row race(const Row& row, Speakers speakers) {
    Ours ours(speakers);
    Bare bare(speakers, ours.sound());
    const double loudness = energy_of_a_second(ours) / energy_of_a_second(bare);
    // Ours leaves 1 dB of headroom.
    if (!(std::abs(10 * std::log10(loudness) + 1) < 0.2)) {
        throw Error(fmt::format("the two mixes differ: ours has {} times the energy", loudness));
    }
    return compare(row, timed(ours), timed(bare), 41);
}

} // namespace

std::vector<Row> audio_benchmark(const Choice& choice) {
    std::vector<Row> rows;
    for (const auto& [measure, speakers] :
         {std::pair{"a tick of 64 moving sources", Speakers::stereo},
          std::pair{"the same for headphones", Speakers::headphones}}) {
        if (const Row row{.measure = measure, .peer = "bare OpenAL", .target = 1.2};
            choice.has(row)) {
            rows.push_back(race(row, speakers));
        }
    }
    return rows;
}

} // namespace orrery::bench
