#include "wav_file.hpp"

#include "kernel/files.hpp"

#include <orrery/error.hpp>

#include <fmt/core.h>
#include <sndfile.h>

namespace orrery {
namespace {

/// A WAV file counts its bytes in 32 bits.
constexpr std::uint64_t most_samples = (UINT32_MAX - 4096) / 2;

} // namespace

WavFile::WavFile(std::filesystem::path file, std::uint32_t channels, std::uint32_t rate)
    : file_(std::move(file)), draft_(file_.string() + ".part"), writer_(nullptr, sf_close) {
    check_writable(file_);
    SF_INFO info{.samplerate = static_cast<int>(rate),
                 .channels = static_cast<int>(channels),
                 .format = (channels > 2 ? SF_FORMAT_WAVEX : SF_FORMAT_WAV) | SF_FORMAT_PCM_16};
    writer_.reset(sf_open(draft_.c_str(), SFM_WRITE, &info));
    if (!writer_) {
        fail(sf_strerror(nullptr));
    }
    sf_command(writer_.get(), SFC_SET_CLIPPING, nullptr, SF_TRUE);
}

WavFile::~WavFile() {
    writer_.reset();
    std::error_code ignored;
    std::filesystem::remove(draft_, ignored);
}

void WavFile::write(std::span<const float> samples) {
    samples_ += samples.size();
    if (samples_ > most_samples) {
        fail("a WAV file holds 4 GiB at most");
    }
    if (sf_write_float(writer_.get(), samples.data(), std::ssize(samples)) != std::ssize(samples)) {
        fail(sf_strerror(writer_.get()));
    }
}

void WavFile::finish() {
    if (const int problem = sf_close(writer_.release()); problem != SF_ERR_NO_ERROR) {
        fail(sf_error_number(problem));
    }
    std::error_code failure;
    std::filesystem::rename(draft_, file_, failure);
    if (failure) {
        fail(failure.message());
    }
}

void WavFile::fail(const std::string& cause) const {
    throw Error(fmt::format("cannot write {}: {}", file_.string(), cause));
}

} // namespace orrery
