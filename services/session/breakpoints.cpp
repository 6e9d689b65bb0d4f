#include "breakpoints.hpp"

#include <fmt/core.h>

namespace orrery {
namespace {

/// Each is evaluated after every system.
constexpr std::size_t most_breakpoints = 256;

/// A condition on something that is not there at present is not met.
bool is_met(const Expression& expression, const Engine& engine) {
    try {
        return expression.holds(engine.reader());
    } catch (const Error&) {
        return false;
    }
}

} // namespace

void Breakpoints::add(const Engine& engine, const std::string& expression) {
    if (breakpoints_.size() == most_breakpoints) {
        throw Error(
            fmt::format("a host keeps at most {} breakpoints; delete one", most_breakpoints));
    }
    Breakpoint breakpoint{newest_id_ + 1, Expression(expression)};
    breakpoint.expression.check(engine.reader());
    try {
        breakpoint.holds = breakpoint.expression.holds(engine.reader());
    } catch (const Absent&) {
        breakpoint.holds = false; // It may be about an entity that is still to come.
    }
    breakpoints_.push_back(std::move(breakpoint));
    ++newest_id_;
}

void Breakpoints::remove(std::uint32_t id) {
    if (std::erase_if(breakpoints_,
                      [id](const Breakpoint& breakpoint) { return breakpoint.id == id; }) == 0) {
        throw Absent(fmt::format("there is no breakpoint {}", id));
    }
}

void Breakpoints::world_jumped(const Engine& engine) {
    hit_.reset();
    evaluate(engine, "", "");
    for (Breakpoint& breakpoint : breakpoints_) {
        breakpoint.held_after_last_tick = breakpoint.holds;
    }
}

void Breakpoints::before_tick(Engine& engine) {
    hit_.reset();
    evaluate(engine, journal_module, "set");
}

void Breakpoints::after_command(Engine& engine, const Command& command) {
    evaluate(engine, journal_module, name_of(command));
}

void Breakpoints::after_system(Engine& engine, const System& system) {
    evaluate(engine, system.module, system.name);
}

void Breakpoints::after_tick(Engine& engine) {
    evaluate(engine, "", "");
    for (Breakpoint& breakpoint : breakpoints_) {
        if (!std::exchange(breakpoint.held_after_last_tick, breakpoint.holds) && breakpoint.holds) {
            ++breakpoint.hits;
            if (!hit_) {
                hit_ = {breakpoint.id, breakpoint.expression.text(), breakpoint.module,
                        breakpoint.system, breakpoint.expression.explain(engine.reader())};
            }
        }
    }
}

void Breakpoints::evaluate(const Engine& engine, std::string_view module, std::string_view system) {
    for (Breakpoint& breakpoint : breakpoints_) {
        if (!std::exchange(breakpoint.holds, is_met(breakpoint.expression, engine)) &&
            breakpoint.holds) {
            breakpoint.module = module;
            breakpoint.system = system;
        }
    }
}

} // namespace orrery
