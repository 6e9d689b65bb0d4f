// A conformance suite is what any provider of one of our interfaces must do. Our own subsystems
// pass the same cases that `orrery check-plugin` puts to a third party's.
#pragma once

#include "engine/engine.hpp"

#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace orrery::conformance {

/// Options for an engine that has the module under test, from the text of a scene.
using OptionsFor = std::function<EngineOptions(std::string_view scene)>;

struct Case {
    /// What holds, such as "a ray hits the nearest collider".
    std::string_view name;

    /// Throws an error that gives what was expected and what was found.
    void (*run)(const OptionsFor& options_for);

    /// Whether it rewinds or compares hashes, which an inexact module is spared.
    bool needs_exact = false;
};

struct Suite {
    std::string_view interface;
    std::span<const Case> cases;
};

/// One for each interface that has any.
std::span<const Suite> suites();

} // namespace orrery::conformance
