#pragma once

#include "engine/engine.hpp"

#include <orrery/v1/probe.pb.h>

#include <functional>

namespace orrery {

/// A world that can be asked about, in this process, in another or on another machine.
using WorldProbe = std::function<v1::Finding(const v1::Question&)>;

v1::Finding answer(const Engine& engine, const v1::Question& question);

inline WorldProbe probe_of(const Engine& engine) {
    return [&engine](const v1::Question& question) { return answer(engine, question); };
}

} // namespace orrery
