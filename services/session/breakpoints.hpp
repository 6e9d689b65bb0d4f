#pragma once

#include "engine/engine.hpp"
#include "reflection/expression.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace orrery {

/// Conditions on the world. One is hit by a tick that ends with it true, if it was not true after
/// the tick before. It is looked at after every system too, to name the one that made it true.
class Breakpoints final : public EngineListener {
public:
    struct Breakpoint {
        std::uint32_t id;
        Expression expression;
        std::uint64_t hits = 0;

        bool held_after_last_tick = false;
        bool holds = false;
        std::string module;
        std::string system;
    };

    struct Hit {
        std::uint32_t id;
        std::string expression;
        std::string module;
        std::string system;
        std::string explanation;
    };

    /// Throws if the expression could never be evaluated. One that is true already is hit by the
    /// next tick that leaves it so.
    void add(const Engine& engine, const std::string& expression);
    void remove(std::uint32_t id);
    [[nodiscard]] const std::vector<Breakpoint>& all() const { return breakpoints_; }

    /// After a seek or a load, which hit nothing.
    void world_jumped(const Engine& engine);

    /// The oldest breakpoint that the last tick hit.
    [[nodiscard]] const std::optional<Hit>& hit() const { return hit_; }

    void before_tick(Engine& engine) override;
    void after_command(Engine& engine, const Command& command) override;
    void after_system(Engine& engine, const System& system) override;
    void after_tick(Engine& engine) override;

private:
    void evaluate(const Engine& engine, std::string_view module, std::string_view system);

    std::vector<Breakpoint> breakpoints_;
    std::optional<Hit> hit_;
    std::uint32_t newest_id_ = 0;
};

} // namespace orrery
