// What the cases of the physics suite are set up with.
#pragma once

#include "expect.hpp"

#include <orrery/physics.hpp>

#include <vector>

namespace orrery::conformance {

inline constexpr double gravity = 9.81;

/// Pieces of a scene's text. The floor's top is at a height of zero.
inline const std::string weightless = "[settings.physics]\ngravity = [0, 0, 0]\n";
std::string floor_slab(std::string_view material = "friction = 0.5");

/// An entity at `position`, which is "X, Y, Z". `rest` has its other components, one on each line.
std::string thing(std::string_view name, std::string_view position, std::string_view rest);

/// The same, as a dynamic ball or cube that is one metre across.
std::string ball(std::string_view name, std::string_view position, std::string_view rest = "");
std::string cube(std::string_view name, std::string_view position, std::string_view rest = "");

/// An engine of 120 ticks a second. It has two recipes: "recipe:conformance_wedge", a model with
/// corners at the origin and one metre along each axis, and "recipe:conformance_ramp", a height
/// field that rises along X from 0 to 1.
class Yard : public Engine {
public:
    Yard(const OptionsFor& options_for, const std::string& scene);

    /// Keeps each tick's events.
    void run(std::uint32_t ticks);
    [[nodiscard]] std::vector<ContactEvent> events(ContactKind kind) const;

    void despawn(std::string_view name) const;
    void check(std::string_view path, double expected, double tolerance) const;

    [[nodiscard]] Entity entity(std::string_view name) const { return world().find(name); }
    [[nodiscard]] Physics physics() const { return Physics(*find<orr_physics>()); }

private:
    std::vector<ContactEvent> events_;
};

void expect_close(Vec3 found, Vec3 expected, double tolerance, std::string_view what);

std::span<const Case> physics_body_cases();
std::span<const Case> physics_interface_cases();
std::span<const Case> physics_joint_cases();

} // namespace orrery::conformance
