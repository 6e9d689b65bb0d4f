#include "parsed_weight.hpp"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/io/coded_stream.h>

#include <algorithm>
#include <cstdint>

namespace orrery {
namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::io::CodedInputStream;

constexpr std::size_t part_weight = 128;
constexpr std::size_t number_weight = 32;
constexpr std::size_t packed_number_weight = 8;

/// The low three bits of a tag. The others are for groups, which none of our messages has.
enum class WireType : std::uint8_t { varint = 0, fixed64 = 1, delimited = 2, fixed32 = 5 };

/// At least as many as there are.
std::size_t packed_numbers(std::string_view bytes, const FieldDescriptor& field) {
    switch (field.type()) {
    case FieldDescriptor::TYPE_FIXED32:
    case FieldDescriptor::TYPE_FIXED64:
    case FieldDescriptor::TYPE_FLOAT:
    case FieldDescriptor::TYPE_DOUBLE:
        return bytes.size() / 4;
    default:
        return static_cast<std::size_t>(std::ranges::count_if(
            bytes, [](char byte) { return static_cast<unsigned char>(byte) < 0x80; }));
    }
}

bool skip_number(CodedInputStream& input, WireType type) {
    std::uint64_t ignored = 0;
    return (type == WireType::varint && input.ReadVarint64(&ignored)) ||
           (type == WireType::fixed64 && input.Skip(8)) ||
           (type == WireType::fixed32 && input.Skip(4));
}

/// Each function returns false for bytes that are malformed.
struct Scale {
    std::size_t limit;
    std::size_t weight;

    bool add_message(std::string_view bytes, const Descriptor& type, int depth) {
        CodedInputStream input(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                               static_cast<int>(bytes.size()));
        const auto rest = [&] {
            return bytes.substr(static_cast<std::size_t>(input.CurrentPosition()));
        };
        while (weight <= limit && !rest().empty()) {
            const std::uint32_t tag = input.ReadTag();
            const auto wire_type = static_cast<WireType>(tag & 7U);
            if (wire_type != WireType::delimited) {
                weight += number_weight;
                if (tag == 0 || !skip_number(input, wire_type)) {
                    return false;
                }
                continue;
            }
            std::uint64_t size = 0;
            if (!input.ReadVarint64(&size) || size > rest().size() ||
                !add_part(rest().substr(0, size),
                          type.FindFieldByNumber(static_cast<int>(tag >> 3U)), depth)) {
                return false;
            }
            input.Skip(static_cast<int>(size));
        }
        return true;
    }

    /// A field that is not known is kept as a string.
    bool add_part(std::string_view bytes, const FieldDescriptor* field, int depth) {
        weight += part_weight;
        if (field != nullptr && field->message_type() != nullptr) {
            return depth < deepest_message && add_message(bytes, *field->message_type(), depth + 1);
        }
        if (field != nullptr && field->is_packable()) {
            weight += packed_number_weight * packed_numbers(bytes, *field);
        }
        return true;
    }
};

} // namespace

std::optional<std::size_t> parsed_weight(std::string_view bytes, const Descriptor& type,
                                         std::size_t limit) {
    Scale scale{limit, part_weight + bytes.size()};
    return scale.add_message(bytes, type, 0) ? std::optional(scale.weight) : std::nullopt;
}

} // namespace orrery
