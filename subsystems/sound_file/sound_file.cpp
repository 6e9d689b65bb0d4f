// Loads files as the layout of <orrery/abi/sound.h>, and decodes the long ones as they play.
#include "decoder.hpp"

#include <orrery/plugin.hpp>
#include <orrery/sound.hpp>

#include <array>

namespace orrery::sound_file {
namespace {

/// A sound with more samples is streamed. It is 11 seconds of stereo at 48 kHz.
constexpr std::uint64_t most_kept_samples = 1U << 20U;

const orr_sound* keep_for_streaming(const Load& load, Decoder& decoder) {
    std::array<float, ORR_MAX_SOUND_CHANNELS> last{};
    decoder.read(decoder.frames() - 1, std::span(last).first(decoder.channels()));

    orr_sound& sound = load.allocate<orr_sound>(1).front();
    sound = {.struct_size = sizeof sound,
             .channels = decoder.channels(),
             .rate = decoder.rate(),
             .frames = decoder.frames(),
             .file = {load.keep(load.content()), load.content().size()}};
    return &sound;
}

const orr_sound* load_sound(const Load& load) {
    Decoder decoder(load.content());
    if (decoder.frames() > most_kept_samples / decoder.channels()) {
        return keep_for_streaming(load, decoder);
    }
    const std::span samples = load.allocate<float>(decoder.frames() * decoder.channels());
    decoder.read(0, samples);
    return keep_sound(load, decoder.channels(), decoder.rate(), samples);
}

orr_status open(const orr_sound_decoder* /*self*/, const orr_sound* sound,
                orr_sound_stream** stream, orr_error* error) {
    return guard(error, [&] {
        *stream = reinterpret_cast<orr_sound_stream*>(new Decoder(view(sound->file)));
    });
}

orr_status read(const orr_sound_decoder* /*self*/, orr_sound_stream* stream, std::uint64_t first,
                std::uint32_t count, float* samples, orr_error* error) {
    auto& decoder = *reinterpret_cast<Decoder*>(stream);
    return guard(error,
                 [&] { decoder.read(first, {samples, std::size_t{count} * decoder.channels()}); });
}

void close(const orr_sound_decoder* /*self*/, orr_sound_stream* stream) {
    delete reinterpret_cast<Decoder*>(stream);
}

class SoundFile {
public:
    using Provides = Interfaces<orr_sound_decoder>;
    static constexpr Kind kind = Kind::presentation;
    static constexpr std::array file_types{".wav", ".ogg", ".oga", ".opus", ".flac", ".mp3"};

    explicit SoundFile(Setup& setup) {
        for (const char* type : file_types) {
            setup.resources().add_loader<load_sound>(type);
        }
        setup.provide(decoder_);
    }

private:
    orr_sound_decoder decoder_{
        .struct_size = sizeof(orr_sound_decoder), .open = open, .read = read, .close = close};
};

} // namespace
} // namespace orrery::sound_file

ORRERY_PLUGIN(orrery::sound_file::SoundFile, "sound_file", "1.0.0");
