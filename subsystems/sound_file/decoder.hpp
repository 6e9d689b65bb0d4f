#pragma once

#include <sndfile.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

namespace orrery::sound_file {

/// Reads a sound file that lies in memory. Each call throws if the file is corrupt.
class Decoder {
public:
    /// `file` must outlive it.
    explicit Decoder(std::span<const std::byte> file);
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;
    ~Decoder() = default;

    [[nodiscard]] std::uint32_t channels() const {
        return static_cast<std::uint32_t>(info_.channels);
    }
    [[nodiscard]] std::uint32_t rate() const {
        return static_cast<std::uint32_t>(info_.samplerate);
    }
    [[nodiscard]] std::uint64_t frames() const { return static_cast<std::uint64_t>(info_.frames); }

    /// Fills `samples` with whole frames, whose channels are in a WAV file's order.
    void read(std::uint64_t first, std::span<float> samples);

private:
    struct Memory {
        std::span<const std::byte> bytes;
        sf_count_t place = 0;
    };

    void open();
    void check_length() const;
    void put_in_wav_order(std::span<float> samples) const;

    Memory memory_;
    SF_INFO info_{};
    std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file_{nullptr, sf_close};
    std::uint64_t next_frame_ = 0;
};

} // namespace orrery::sound_file
