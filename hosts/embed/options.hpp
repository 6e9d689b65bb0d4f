#pragma once

#include "engine/engine.hpp"

#include <orrery/abi/embed.h>

#include <string>
#include <vector>

namespace orrery::embedding {

/// A copy of a descriptor, in which the members that are newer than the caller are zero.
template <class Descriptor> Descriptor widened(const Descriptor* given, const std::string& type) {
    if (given == nullptr || given->struct_size == 0) {
        throw Error("it needs an " + type + " whose struct_size is set");
    }
    return *Widened(given);
}

/// Each of `texts` is "PATH=VALUE".
std::vector<Assignment> parse_assignments(orr_names texts);

/// Reads the scene that an embedder named, and lays its other options over it.
EngineOptions engine_options(const orr_engine_options& given);

} // namespace orrery::embedding
