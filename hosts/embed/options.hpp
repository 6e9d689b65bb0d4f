#pragma once

#include "engine/engine.hpp"

#include <orrery/abi/embed.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string>
#include <vector>

namespace orrery::embedding {

/// A copy of a descriptor, in which the members that are newer than the caller are zero.
template <class Descriptor> Descriptor widened(const Descriptor* given, const std::string& type) {
    if (given == nullptr || given->struct_size == 0) {
        throw Error("it needs an " + type + " whose struct_size is set");
    }
    Descriptor copy{};
    std::memcpy(&copy, given, std::min<std::size_t>(given->struct_size, sizeof copy));
    return copy;
}

/// Each of `texts` is "PATH=VALUE".
std::vector<Assignment> parse_assignments(orr_names texts);

/// Reads the scene that an embedder named, and lays its other options over it.
EngineOptions engine_options(const orr_engine_options& given);

} // namespace orrery::embedding
