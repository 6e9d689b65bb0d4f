#include "record_file.hpp"

#include "kernel/files.hpp"
#include "protocol/parsed_weight.hpp"

#include <orrery/error.hpp>

#include <fmt/core.h>
#include <google/protobuf/io/coded_stream.h>
#include <xxhash.h>
#include <zstd.h>

#include <algorithm>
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

/// A record that holds a world starts with this: the field's number, and that a size follows.
constexpr char world_tag = stored::Record::kWorldFieldNumber << 3U | 2;

/// No block unpacks to more than this many times its size in the file.
constexpr std::size_t best_compression = largest_block / block_header_bytes;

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

std::size_t weight_of_record(std::string_view bytes, const RecordRoom& room) {
    const std::optional<std::size_t> weight =
        parsed_weight(bytes, *stored::Record::descriptor(), room.left());
    if (!weight) {
        throw Error("it is damaged: a record cannot be read");
    }
    return *weight;
}

void parse_record(std::string_view bytes, stored::Record& record) {
    google::protobuf::io::CodedInputStream input(
        reinterpret_cast<const std::uint8_t*>(bytes.data()), static_cast<int>(bytes.size()));
    input.SetRecursionLimit(deepest_message);
    const google::protobuf::LogSilencer quiet;
    if (!record.ParseFromCodedStream(&input)) {
        throw Error("it is damaged: a record cannot be read");
    }
}

Error damaged_block(std::uint64_t number) {
    return Error(fmt::format("it is damaged: block {} fails its checksum", number));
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

std::string read_stored_file(const std::filesystem::path& file) {
    return read_file(file, most_stored_mebibytes);
}

void RecordRoom::check(std::size_t weight) const {
    if (weight > left()) {
        throw Error(fmt::format("unpacked, it takes more than the limit of {} MiB", limit_ >> 20U));
    }
}

void RecordRoom::take(std::size_t weight) {
    check(weight);
    used_ += weight;
}

RecordWriter::RecordWriter(FileKind kind)
    : compressor_(ZSTD_createCCtx(), ZSTD_freeCCtx),
      header_(magics.at(static_cast<std::size_t>(kind))) {
    append(header_, format_version);
    seal(header_, 0);
}

void RecordWriter::add(const stored::Record& record, RecordRoom& room) {
    const std::size_t size = record.ByteSizeLong();
    room.check(size);
    const std::size_t start = records_.size();
    append(records_, static_cast<std::uint32_t>(size));
    record.AppendToString(&records_);
    try {
        room.take(weight_of_record(std::string_view(records_).substr(start + 4), room));
    } catch (const Error&) {
        records_.resize(start);
        throw;
    }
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

RecordReader::RecordReader(std::string_view bytes, FileKind kind)
    : decompressor_(ZSTD_createDCtx(), ZSTD_freeDCtx), bytes_(bytes) {
    const std::string_view noun = nouns.at(static_cast<std::size_t>(kind));
    if (const std::optional<FileKind> actual = kind_of(bytes); actual && actual != kind) {
        throw Error(
            fmt::format("it is a {}, not a {}", nouns.at(static_cast<std::size_t>(*actual)), noun));
    }
    if (!kind_of(bytes) || bytes.size() < file_header_bytes ||
        !is_sealed(bytes.substr(0, file_header_bytes), 0)) {
        throw Error(fmt::format("it is not a {}, or its first bytes are damaged or missing", noun));
    }
    offset_ = file_header_bytes;
    version_ = number_at<std::uint32_t>(bytes, magics[0].size());
    if (version_ > format_version) {
        throw Error(fmt::format(
            "it has format version {}, and this Orrery reads up to version {}; use a newer one",
            version_, format_version));
    }
}

bool RecordReader::next(stored::Record& record, RecordRoom& room) {
    if (!has_bytes(4)) {
        return false;
    }
    const std::size_t size = number_at<std::uint32_t>(records_, position_);
    room.check(size);
    const bool is_large = size > largest_block;
    if (is_large) {
        // Growing by doubling would take up to three times as much.
        records_.reserve(std::min(size, (bytes_.size() - offset_) * best_compression) +
                         2 * largest_block + 4);
    }
    if (!has_bytes(4 + size)) {
        return false;
    }

    const std::string_view bytes = std::string_view(records_).substr(position_ + 4, size);
    room.take(weight_of_record(bytes, room));
    parse_record(bytes, record);
    position_ += 4 + size;
    if (is_large) {
        records_.erase(0, std::exchange(position_, 0));
        records_.shrink_to_fit();
    }
    return true;
}

std::optional<std::size_t> RecordReader::skip_world() {
    if (!has_bytes(4) || number_at<std::uint32_t>(records_, position_) == 0 || !has_bytes(5) ||
        records_[position_ + 4] != world_tag) {
        return std::nullopt;
    }
    const std::size_t size = number_at<std::uint32_t>(records_, position_);
    std::size_t left = 4 + size;
    while (left > records_.size() - position_) {
        left -= records_.size() - std::exchange(position_, 0);
        records_.clear();
        const std::optional<Block> block = take_block();
        if (!block) {
            return std::nullopt;
        }
        if (block->raw_size <= left) {
            left -= block->raw_size;
        } else {
            unpack(*block);
        }
    }
    position_ += left;
    return size;
}

/// A block is read only once it is needed, so what is left over is all of the last one.
RecordReader::Mark RecordReader::mark() const {
    const std::size_t unread = records_.size() - position_;
    return unread == 0 ? Mark{offset_, blocks_}
                       : Mark{last_block_.offset, last_block_.block, last_block_.skipped - unread};
}

void RecordReader::go_to(Mark mark) {
    offset_ = mark.offset;
    blocks_ = mark.block;
    records_.clear();
    position_ = 0;
    if (has_bytes(mark.skipped)) {
        position_ = mark.skipped;
    }
}

bool RecordReader::has_bytes(std::size_t count) {
    while (records_.size() - position_ < count) {
        records_.erase(0, std::exchange(position_, 0));
        const std::optional<Block> block = take_block();
        if (!block) {
            return false;
        }
        unpack(*block);
    }
    return true;
}

std::optional<RecordReader::Block> RecordReader::take_block() {
    const std::string_view rest = bytes_.substr(offset_);
    if (rest.size() < block_header_bytes) {
        return std::nullopt;
    }
    const std::size_t packed_size = number_at<std::uint32_t>(rest, 0);
    const Block block{rest.substr(block_header_bytes, packed_size),
                      number_at<std::uint32_t>(rest, 4)};
    if (!is_sealed(rest.substr(0, block_header_bytes), blocks_) || block.raw_size > largest_block) {
        throw damaged_block(blocks_);
    }
    if (block.packed.size() < packed_size) {
        return std::nullopt;
    }
    if (checksum(block.packed, blocks_) != number_at<std::uint64_t>(rest, 8)) {
        throw damaged_block(blocks_);
    }
    last_block_ = {offset_, blocks_++, block.raw_size};
    offset_ += block_header_bytes + packed_size;
    return block;
}

void RecordReader::unpack(Block block) {
    const std::size_t end = records_.size();
    records_.resize(end + block.raw_size);
    if (ZSTD_decompressDCtx(decompressor_.get(), &records_[end], block.raw_size,
                            block.packed.data(), block.packed.size()) != block.raw_size) {
        throw damaged_block(last_block_.block);
    }
}

} // namespace orrery
