#include "decoder.hpp"

#include <orrery/abi/sound.h>
#include <orrery/error.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <string>

namespace orrery::sound_file {
namespace {

using Order = std::array<std::uint8_t, ORR_MAX_SOUND_CHANNELS>;

/// For each number of channels from 5 on: where Vorbis keeps each of a WAV file's.
constexpr std::array<Order, 4> vorbis_places{
    {{0, 2, 1, 3, 4}, {0, 2, 1, 5, 3, 4}, {0, 2, 1, 6, 5, 3, 4}, {0, 2, 1, 7, 5, 6, 3, 4}}};

constexpr std::uint32_t highest_rate = 768000;

/// A program that writes WAV to a pipe cannot know the length, and claims about this much.
constexpr std::uint32_t unknown_length = 0x7f000000;

/// An MP3 file gives its length in a first frame that is marked "Xing" or "Info", after any ID3
/// tag.
bool gives_length(std::span<const std::byte> mp3) {
    std::string_view text = as_text({mp3.data(), mp3.size()});
    if (text.starts_with("ID3") && text.size() >= 10) {
        std::size_t size = 0;
        for (const char seven_bits : text.substr(6, 4)) {
            size = size << 7U | (static_cast<unsigned char>(seven_bits) & 0x7fU);
        }
        text.remove_prefix(std::min(size + 10, text.size()));
    }
    text = text.substr(0, 64);
    return text.find("Xing") != std::string_view::npos ||
           text.find("Info") != std::string_view::npos;
}

/// The last page of an Ogg file has a flag that says so.
bool ends_its_stream(std::span<const std::byte> ogg) {
    const std::size_t page = as_text({ogg.data(), ogg.size()}).rfind(std::string_view("OggS\0", 5));
    return page != std::string_view::npos && page + 5 < ogg.size() &&
           (ogg[page + 5] & std::byte{4}) != std::byte{};
}

Error cut_short() {
    return Error("it is corrupt, or cut short: it has fewer samples than its header says");
}

} // namespace

Decoder::Decoder(std::span<const std::byte> file) : memory_{file} {
    if (file.empty()) {
        throw Error("it is empty");
    }
    open();
    if (channels() > ORR_MAX_SOUND_CHANNELS) {
        throw Error("it has " + std::to_string(channels()) + " channels, and a sound may have " +
                    std::to_string(ORR_MAX_SOUND_CHANNELS));
    }
    if (rate() > highest_rate) {
        throw Error("it has a rate of " + std::to_string(rate()) + " Hz, and a sound may have " +
                    std::to_string(highest_rate));
    }
    check_length();
    if (frames() == 0) {
        throw Error("it has no samples");
    }
}

void Decoder::open() {
    SF_VIRTUAL_IO calls{};
    calls.get_filelen = [](void* user) { return std::ssize(static_cast<Memory*>(user)->bytes); };
    calls.tell = [](void* user) { return static_cast<Memory*>(user)->place; };
    calls.seek = [](sf_count_t offset, int from, void* user) {
        auto& memory = *static_cast<Memory*>(user);
        const sf_count_t size = std::ssize(memory.bytes);
        const std::array<sf_count_t, 3> origins{0, memory.place, size};
        return memory.place = std::clamp<sf_count_t>(
                   origins.at(from) + std::clamp(offset, -size, size), 0, size);
    };
    calls.read = [](void* target, sf_count_t count, void* user) {
        auto& memory = *static_cast<Memory*>(user);
        count = std::clamp<sf_count_t>(count, 0, std::ssize(memory.bytes) - memory.place);
        std::memcpy(target, memory.bytes.data() + memory.place, count);
        memory.place += count;
        return count;
    };

    // libsndfile keeps the cause of a failed open in a global, which other threads overwrite.
    file_.reset(sf_open_virtual(&calls, SFM_READ, &info_, &memory_));
    if (!file_) {
        throw Error("it is corrupt, or is not a WAV, Ogg, FLAC or MP3 file");
    }
}

/// libsndfile reads what there is of a WAV file, and does not know how long a cut Ogg file was.
void Decoder::check_length() const {
    if (info_.frames < 0 || info_.frames == SF_COUNT_MAX) {
        throw Error("it is cut short, or does not give its length");
    }
    SF_CHUNK_INFO chunk{.id = "data", .id_size = 4};
    const int container = info_.format & SF_FORMAT_TYPEMASK;
    if (container == SF_FORMAT_OGG && !ends_its_stream(memory_.bytes)) {
        throw cut_short();
    }
    if (container != SF_FORMAT_WAV && container != SF_FORMAT_WAVEX) {
        return;
    }
    // A decoder of compressed samples has read ahead, so there the whole file is the bound.
    const int encoding = info_.format & SF_FORMAT_SUBMASK;
    const bool plain = encoding <= SF_FORMAT_DOUBLE;
    const sf_count_t sample_bytes = std::ssize(memory_.bytes) - (plain ? memory_.place : 0);
    const SF_CHUNK_ITERATOR* found = sf_get_chunk_iterator(file_.get(), &chunk);
    if (found != nullptr && sf_get_chunk_size(found, &chunk) == SF_ERR_NO_ERROR &&
        chunk.datalen > sample_bytes + 1 && chunk.datalen < unknown_length) {
        throw cut_short();
    }
}

void Decoder::read(std::uint64_t first, std::span<float> samples) {
    const auto count = static_cast<sf_count_t>(samples.size() / channels());
    const bool placed =
        first == next_frame_ || sf_seek(file_.get(), static_cast<sf_count_t>(first), SEEK_SET) >= 0;
    const sf_count_t found = placed ? sf_readf_float(file_.get(), samples.data(), count) : 0;
    next_frame_ = found == count ? first + count : UINT64_MAX;

    const bool length_is_a_guess =
        (info_.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG && !gives_length(memory_.bytes);
    if (found != count && !length_is_a_guess) {
        throw cut_short();
    }
    std::ranges::fill(samples.subspan(std::max<sf_count_t>(found, 0) * channels()), 0.0F);
    if (!std::ranges::all_of(samples, [](float sample) { return std::isfinite(sample); })) {
        throw Error("it is corrupt: a sample is not a finite number");
    }
    put_in_wav_order(samples);
}

void Decoder::put_in_wav_order(std::span<float> samples) const {
    if ((info_.format & SF_FORMAT_TYPEMASK) != SF_FORMAT_OGG || channels() < 5) {
        return;
    }
    const Order& places = vorbis_places.at(channels() - 5);
    for (std::size_t first = 0; first < samples.size(); first += channels()) {
        std::array<float, ORR_MAX_SOUND_CHANNELS> frame{};
        std::ranges::copy(samples.subspan(first, channels()), frame.begin());
        for (std::size_t channel = 0; channel < channels(); ++channel) {
            samples[first + channel] = frame.at(places.at(channel));
        }
    }
}

} // namespace orrery::sound_file
