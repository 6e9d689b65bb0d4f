#include "record_file.hpp"

#include <orrery/error.hpp>

#include <fmt/core.h>
#include <xxhash.h>
#include <zstd.h>

#include <array>
#include <cstring>
#include <fstream>
#include <utility>

namespace orrery {
namespace {

constexpr std::array<std::string_view, 3> magics{"ORRSAVE\n", "ORRRECD\n", "ORRMISM\n"};
constexpr std::array<std::string_view, 3> nouns{"save", "recording", "mismatch report"};
constexpr std::size_t file_header_bytes = 16;
constexpr std::size_t block_header_bytes = 20;
constexpr std::size_t largest_block = std::size_t{1} << 20U;
constexpr std::size_t largest_record = std::size_t{1} << 30U;

template <class T> void append(std::string& bytes, T value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <class T> T number_at(std::string_view bytes, std::size_t offset) {
    T value;
    std::memcpy(&value, bytes.data() + offset, sizeof value);
    return value;
}

std::uint64_t checksum(std::string_view bytes, std::uint64_t seed) {
    return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

/// Ends a header with a checksum of its own, so that a damaged size is not taken for a cut file.
void seal(std::string& header, std::uint64_t seed) {
    append(header, static_cast<std::uint32_t>(checksum(header, seed)));
}

bool is_sealed(std::string_view header, std::uint64_t seed) {
    const std::size_t size = header.size() - 4;
    return number_at<std::uint32_t>(header, size) ==
           static_cast<std::uint32_t>(checksum(header.substr(0, size), seed));
}

} // namespace

std::optional<FileKind> kind_of(std::string_view bytes) {
    for (const FileKind kind : {FileKind::save, FileKind::recording, FileKind::mismatch}) {
        if (bytes.starts_with(magics.at(static_cast<std::size_t>(kind)))) {
            return kind;
        }
    }
    return std::nullopt;
}

std::optional<FileKind> kind_of_file(const std::filesystem::path& file) {
    std::string start(file_header_bytes, '\0');
    std::ifstream(file, std::ios::binary).read(start.data(), file_header_bytes);
    if (const std::optional<FileKind> kind = kind_of(start)) {
        return kind;
    }
    if (file.extension() == ".orsave") {
        return FileKind::save;
    }
    if (file.extension() == ".ormis") {
        return FileKind::mismatch;
    }
    return file.extension() == ".orrec" ? std::optional(FileKind::recording) : std::nullopt;
}

RecordWriter::RecordWriter(FileKind kind)
    : compressor_(ZSTD_createCCtx(), ZSTD_freeCCtx),
      header_(magics.at(static_cast<std::size_t>(kind))) {
    append(header_, format_version);
    seal(header_, 0);
}

void RecordWriter::add(const stored::Record& record) {
    const std::size_t size = record.ByteSizeLong();
    if (size > largest_record) {
        throw Error(fmt::format("the world takes {} MiB, and a file holds one of {} MiB at most",
                                size >> 20U, largest_record >> 20U));
    }
    append(records_, static_cast<std::uint32_t>(size));
    record.AppendToString(&records_);
}

std::string RecordWriter::take() {
    std::string bytes = std::exchange(header_, "");
    std::string packed;
    for (std::size_t at = 0; at < records_.size(); at += largest_block, ++blocks_) {
        const std::string_view raw = std::string_view(records_).substr(at, largest_block);
        packed.resize(ZSTD_compressBound(raw.size()));
        const std::size_t size = ZSTD_compressCCtx(compressor_.get(), packed.data(), packed.size(),
                                                   raw.data(), raw.size(), 1);
        if (ZSTD_isError(size) != 0) {
            throw Error(fmt::format("compression failed: {}", ZSTD_getErrorName(size)));
        }
        packed.resize(size);

        std::string header;
        append(header, static_cast<std::uint32_t>(packed.size()));
        append(header, static_cast<std::uint32_t>(raw.size()));
        append(header, checksum(packed, blocks_));
        seal(header, blocks_);
        bytes.append(header).append(packed);
    }
    records_.clear();
    return bytes;
}

RecordReader::RecordReader(std::string_view bytes, FileKind kind, std::size_t most_bytes)
    : allowance_(most_bytes) {
    const std::string_view noun = nouns.at(static_cast<std::size_t>(kind));
    if (const std::optional<FileKind> actual = kind_of(bytes); actual && actual != kind) {
        throw Error(
            fmt::format("it is a {}, not a {}", nouns.at(static_cast<std::size_t>(*actual)), noun));
    }
    if (!kind_of(bytes) || bytes.size() < file_header_bytes ||
        !is_sealed(bytes.substr(0, file_header_bytes), 0)) {
        throw Error(fmt::format("it is not a {}, or its first bytes are damaged or missing", noun));
    }
    version_ = number_at<std::uint32_t>(bytes, magics[0].size());
    if (version_ > format_version) {
        throw Error(fmt::format(
            "it has format version {}, and this Orrery reads up to version {}; use a newer one",
            version_, format_version));
    }
    rest_ = bytes.substr(file_header_bytes);
}

bool RecordReader::next(stored::Record& record) {
    if (!has_bytes(4)) {
        return false;
    }
    const std::size_t size = number_at<std::uint32_t>(records_, position_);
    if (size > largest_record) {
        throw Error("it is damaged: a record is too large");
    }
    if (!has_bytes(4 + size)) {
        return false;
    }
    if (!record.ParseFromArray(records_.data() + position_ + 4, static_cast<int>(size))) {
        throw Error("it is damaged: a record cannot be read");
    }
    position_ += 4 + size;
    return true;
}

bool RecordReader::has_bytes(std::size_t count) {
    while (records_.size() - position_ < count) {
        records_.erase(0, std::exchange(position_, 0));
        if (!read_block()) {
            return false;
        }
    }
    return true;
}

bool RecordReader::read_block() {
    if (rest_.size() < block_header_bytes) {
        return false;
    }
    const auto damaged = [this] {
        return Error(fmt::format("it is damaged: block {} fails its checksum", blocks_));
    };
    const std::size_t packed_size = number_at<std::uint32_t>(rest_, 0);
    const std::size_t raw_size = number_at<std::uint32_t>(rest_, 4);
    if (!is_sealed(rest_.substr(0, block_header_bytes), blocks_) || raw_size > largest_block) {
        throw damaged();
    }
    const std::string_view packed = rest_.substr(block_header_bytes, packed_size);
    if (packed.size() < packed_size) {
        return false;
    }

    if (raw_size > allowance_) {
        throw Error("it unpacks to more than is allowed");
    }
    allowance_ -= raw_size;

    const std::size_t end = records_.size();
    records_.resize(end + raw_size);
    if (checksum(packed, blocks_) != number_at<std::uint64_t>(rest_, 8) ||
        ZSTD_decompress(&records_[end], raw_size, packed.data(), packed.size()) != raw_size) {
        throw damaged();
    }
    rest_.remove_prefix(block_header_bytes + packed_size);
    ++blocks_;
    return true;
}

} // namespace orrery
