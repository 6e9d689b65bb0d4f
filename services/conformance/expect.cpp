#include "expect.hpp"

#include <cmath>
#include <exception>

namespace orrery::conformance {

void expect(bool holds, std::string_view claim) {
    if (!holds) {
        throw Error(fmt::format("expected that {}, but it is not so", claim));
    }
}

void expect_near(double found, double expected, double tolerance, std::string_view what) {
    const bool near = std::abs(found - expected) <= tolerance;
    if (!near) {
        throw Error(fmt::format("expected {} to be {:g} within {:g}, but it is {:g}", what,
                                expected, tolerance, found));
    }
}

void expect_between(double found, double least, double most, std::string_view what) {
    const bool between = found >= least && found <= most;
    if (!between) {
        throw Error(fmt::format("expected {} to be from {:g} to {:g}, but it is {:g}", what, least,
                                most, found));
    }
}

std::string expect_refusal(const std::function<void()>& body, std::string_view deed) {
    try {
        body();
    } catch (const std::exception& refusal) {
        return refusal.what();
    }
    throw Error(fmt::format("expected an error on trying to {}, but there was none", deed));
}

void step(Engine& engine, std::uint64_t ticks) {
    for (std::uint64_t i = 0; i < ticks; ++i) {
        engine.step();
    }
}

double number_at(const Engine& engine, std::string_view path) {
    const auto number = engine.get(path).number();
    expect(number.has_value(), fmt::format("{} is a number", path));
    return number.value_or(0);
}

void set(Engine& engine, std::string_view assignment) {
    engine.submit(SetValues{{parse_assignment(assignment)}});
}

void edit(const Engine& engine, const std::function<void()>& body) {
    engine.control().in_scope(ORR_SCOPE_EDIT, body);
}

} // namespace orrery::conformance
