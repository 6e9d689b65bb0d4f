// Values to and from their Protocol Buffers form.
#pragma once

#include "reflection/value.hpp"

#include <orrery/v1/value.pb.h>

namespace orrery {

using WireMembers = google::protobuf::RepeatedPtrField<v1::Member>;

void to_wire(const Value& value, v1::Value& wire);
void add_member(WireMembers& members, std::string_view name, const Value& value);

Value from_wire(const v1::Value& wire);
Value::Table from_wire(const WireMembers& members);

} // namespace orrery
