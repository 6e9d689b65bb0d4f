// Writes the container as docs/formats.md describes it, apart from the code under test. So it can
// seal what that code would refuse to write.
#pragma once

#include "timeline/record_file.hpp"

#include <xxhash.h>
#include <zstd.h>

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace orrery::test {

template <class Number> std::string little_endian(Number number) {
    return {reinterpret_cast<const char*>(&number), sizeof number};
}

/// With its size in front.
inline std::string framed(std::string_view record) {
    return little_endian(static_cast<std::uint32_t>(record.size())).append(record);
}

inline std::string framed(const stored::Record& record) {
    return framed(record.SerializeAsString());
}

class Container {
public:
    explicit Container(FileKind kind) {
        constexpr std::array magics{"ORRSAVE\n", "ORRRECD\n", "ORRMISM\n"};
        add_header(magics.at(static_cast<std::size_t>(kind)) + little_endian(std::uint32_t{1}));
    }

    /// Adds the same block `times` times.
    Container& add_block(std::string_view raw, std::size_t times = 1) {
        std::string packed(ZSTD_compressBound(raw.size()), '\0');
        packed.resize(ZSTD_compress(packed.data(), packed.size(), raw.data(), raw.size(), 1));
        for (std::size_t i = 0; i < times; ++i, ++blocks_) {
            add_header(little_endian(static_cast<std::uint32_t>(packed.size())) +
                       little_endian(static_cast<std::uint32_t>(raw.size())) +
                       little_endian(checksum_of(packed)));
            bytes_ += packed;
        }
        return *this;
    }

    Container& add_records(std::string_view records, std::size_t block_bytes = largest_block) {
        for (std::size_t at = 0; at < records.size(); at += block_bytes) {
            add_block(records.substr(at, block_bytes));
        }
        return *this;
    }

    [[nodiscard]] const std::string& bytes() const { return bytes_; }

private:
    [[nodiscard]] std::uint64_t checksum_of(std::string_view part) const {
        return XXH3_64bits_withSeed(part.data(), part.size(), blocks_);
    }

    void add_header(const std::string& header) {
        bytes_ += header + little_endian(static_cast<std::uint32_t>(checksum_of(header)));
    }

    std::string bytes_;
    std::uint64_t blocks_ = 0;
};

inline std::string sealed(FileKind kind, std::string_view records,
                          std::size_t block_bytes = largest_block) {
    return Container(kind).add_records(records, block_bytes).bytes();
}

/// The records of a sound file, as `sealed` takes them.
inline std::string unsealed(std::string_view file) {
    RecordReader reader(file, kind_of(file).value());
    RecordRoom room;
    std::string records;
    for (stored::Record record; reader.next(record, room);) {
        records += framed(record);
    }
    return records;
}

} // namespace orrery::test
