// Writes and reads sound files with libsndfile itself, apart from the modules under test.
#pragma once

#include <sndfile.h>

#include <cmath>
#include <numbers>
#include <stdexcept>
#include <string>
#include <vector>

namespace orrery::test {

struct SoundFile {
    int channels = 1;
    int rate = 48000;
    std::vector<float> samples;

    /// Its frequency rises from 200 Hz by 100 Hz a second, so that a piece tells where it is from.
    static SoundFile chirp(double seconds, int rate = 48000) {
        SoundFile sound{1, rate, std::vector<float>(static_cast<std::size_t>(seconds * rate))};
        for (std::size_t frame = 0; frame < sound.samples.size(); ++frame) {
            const double time = static_cast<double>(frame) / rate;
            sound.samples[frame] =
                static_cast<float>(0.5 * std::sin(2 * std::numbers::pi * (200 + 50 * time) * time));
        }
        return sound;
    }

    static SoundFile read(const std::string& path) {
        SF_INFO info{};
        SNDFILE* file = opened(path, SFM_READ, info);
        SoundFile sound{info.channels, info.samplerate,
                        std::vector<float>(info.frames * info.channels)};
        sf_readf_float(file, sound.samples.data(), info.frames);
        sf_close(file);
        return sound;
    }

    void write(const std::string& path, int format) const {
        SF_INFO info{.samplerate = rate, .channels = channels, .format = format};
        SNDFILE* file = opened(path, SFM_WRITE, info);
        // Vorbis takes what it is given on the stack.
        const sf_count_t piece = sf_count_t{4096} * channels;
        for (sf_count_t first = 0; first < std::ssize(samples); first += piece) {
            sf_write_float(file, &samples[first], std::min(piece, std::ssize(samples) - first));
        }
        sf_close(file);
    }

private:
    static SNDFILE* opened(const std::string& path, int mode, SF_INFO& info) {
        SNDFILE* file = sf_open(path.c_str(), mode, &info);
        if (file == nullptr) {
            throw std::runtime_error(path + ": " + sf_strerror(nullptr));
        }
        return file;
    }
};

} // namespace orrery::test
