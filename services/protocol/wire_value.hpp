// Values to and from their Protocol Buffers form.
#pragma once

#include "reflection/value.hpp"

#include <orrery/v1/value.pb.h>

namespace orrery {

using WireMembers = google::protobuf::RepeatedPtrField<v1::Member>;

enum class Fidelity : std::uint8_t {
    readable, ///< By any client: stray bytes are spelled out, and what is nested too deep is text.
    exact     ///< For a file, which must replay.
};

/// A message whose string is not UTF-8 cannot be parsed, and a script's or a file's name may hold
/// any bytes. Each stray one becomes "\xNN".
std::string as_utf8(std::string_view text);

void to_wire(const Value& value, v1::Value& wire, Fidelity fidelity = Fidelity::readable);
void add_member(WireMembers& members, std::string_view name, const Value& value,
                Fidelity fidelity = Fidelity::readable);

Value from_wire(const v1::Value& wire);
Value::Table from_wire(const WireMembers& members);

} // namespace orrery
