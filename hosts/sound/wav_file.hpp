#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>

struct sf_private_tag; // NOLINT(readability-identifier-naming)

namespace orrery {

/// Writes 16-bit samples beside a file, and renames them into place once they are all there. Each
/// call throws an error that names the file and the cause.
class WavFile {
public:
    WavFile(std::filesystem::path file, std::uint32_t channels, std::uint32_t rate);
    WavFile(const WavFile&) = delete;
    WavFile& operator=(const WavFile&) = delete;

    /// Unless it was finished, an earlier file of that name stays as it was.
    ~WavFile();

    void write(std::span<const float> samples);
    void finish();

private:
    [[noreturn]] void fail(const std::string& cause) const;

    std::filesystem::path file_;
    std::filesystem::path draft_;
    std::unique_ptr<sf_private_tag, int (*)(sf_private_tag*)> writer_;
    std::uint64_t samples_ = 0;
};

} // namespace orrery
