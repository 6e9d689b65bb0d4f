// Tells what a message would cost before it is parsed. Two bytes on the wire can take a hundred in
// memory, and Protocol Buffers has no limit of its own on that.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace google::protobuf {
class Descriptor;
} // namespace google::protobuf

namespace orrery {

/// How deep messages may lie inside one another. A value's table takes three levels.
inline constexpr int deepest_message = 200;

/// The bytes themselves, and 128 more for each message and string, 32 for each number, and 8 for
/// each number of a packed list. That is at least what they take once parsed.
///
/// None if they are malformed or nested too deep. Once the sum is above `limit`, it stops there.
std::optional<std::size_t>
parsed_weight(std::string_view bytes, const google::protobuf::Descriptor& type, std::size_t limit);

} // namespace orrery
