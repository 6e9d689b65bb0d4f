#include "expect.hpp"
#include "suites.hpp"

#include <orrery/sound.hpp>

#include <array>
#include <vector>

namespace orrery::conformance {
namespace {

constexpr std::uint32_t ramp_frames = 20000;

/// The left channel counts the frames up, and the right one counts them down.
std::int16_t ramp_at(std::size_t frame, std::size_t channel) {
    return static_cast<std::int16_t>(channel == 0 ? frame : 0 - frame);
}

/// That ramp as a WAV file of 16-bit samples.
std::string ramp_file() {
    std::string file;
    const auto put = [&file](std::string_view tag, std::initializer_list<std::uint32_t> words) {
        file += tag;
        for (const std::uint32_t word : words) {
            file.append(reinterpret_cast<const char*>(&word), sizeof word);
        }
    };
    const auto halves = [](std::uint16_t low, std::uint16_t high) {
        return low | std::uint32_t{high} << 16U;
    };
    put("RIFF", {36 + 4 * ramp_frames});
    put("WAVEfmt ", {16, halves(1, 2), 48000, 4 * 48000, halves(4, 16)});
    put("data", {4 * ramp_frames});
    for (std::size_t frame = 0; frame < ramp_frames; ++frame) {
        put("", {halves(ramp_at(frame, 0), ramp_at(frame, 1))});
    }
    return file;
}

orr_sound streamed(const std::string& file) {
    return {.struct_size = sizeof(orr_sound),
            .channels = 2,
            .rate = 48000,
            .frames = ramp_frames,
            .file = {file.data(), file.size()}};
}

void expect_ramp(const SoundStream& stream, std::size_t first, std::size_t count) {
    std::vector<float> samples(2 * count);
    stream.read(first, samples);
    for (std::size_t i = 0; i < samples.size(); ++i) {
        expect_near(samples[i], ramp_at(first + i / 2, i % 2) / 32768.0, 1e-5,
                    fmt::format("channel {} of frame {}", i % 2, first + i / 2));
    }
}

void decoding(const OptionsFor& options_for) {
    const Engine engine(options_for(""));
    const std::string file = ramp_file();
    const orr_sound sound = streamed(file);
    const SoundStream stream(*engine.find<orr_sound_decoder>(), sound);
    for (const std::size_t first : {0U, 100U, ramp_frames - 100, 7001U}) {
        expect_ramp(stream, first, 100);
    }
}

void two_streams(const OptionsFor& options_for) {
    const Engine engine(options_for(""));
    const std::string file = ramp_file();
    const orr_sound sound = streamed(file);
    const SoundStream early(*engine.find<orr_sound_decoder>(), sound);
    const SoundStream late(*engine.find<orr_sound_decoder>(), sound);
    for (std::size_t first = 0; first < 300; first += 100) {
        expect_ramp(early, first, 100);
        expect_ramp(late, 10000 + first, 100);
    }
}

void no_sound(const OptionsFor& options_for) {
    const Engine engine(options_for(""));
    const std::string file(1000, 'x');
    const orr_sound sound = streamed(file);
    const std::string cause =
        expect_refusal([&] { const SoundStream stream(*engine.find<orr_sound_decoder>(), sound); },
                       "open a file that holds no sound");
    expect(!cause.empty(), "the error gives a cause");
}

constexpr std::array decoder_cases{
    Case{"a WAV file's frames are read in order, and from anywhere", decoding},
    Case{"two streams of one sound keep their own places", two_streams},
    Case{"a file that holds no sound is refused", no_sound}};

} // namespace

Suite sound_decoder_suite() {
    return {ORR_SOUND_DECODER_ID, decoder_cases};
}

} // namespace orrery::conformance
