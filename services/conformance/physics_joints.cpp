// Joints and their states.
#include "physics_yard.hpp"

#include <orrery/components/joint.hpp>

#include <array>
#include <cmath>

namespace orrery::conformance {
namespace {

/// A ball of 2 kg at the origin, on a joint of its own.
std::string jointed(std::string_view joint, std::string_view rest = "") {
    return ball("bob", "0, 0, 0",
                fmt::format("body.mass = 2\njoint = {{ body = 'bob', {} }}\n{}", joint, rest));
}

void swings(const OptionsFor& options) {
    Yard yard(options, jointed("anchor = [0, 2, 0]",
                               "velocity = { linear = [0.4, 0, 0], angular = [0, 0, 0.2] }"));
    const double rate = std::sqrt(gravity * 2 / (4 + 0.4 * 0.25));
    yard.run(90);
    yard.check("bob/transform.position.x", 0.4 / rate * std::sin(rate * 0.75), 0.005);
    yard.run(90);
    yard.check("bob/transform.position.x", 0.4 / rate * std::sin(rate * 1.5), 0.005);
}

void bears(const OptionsFor& options) {
    Yard yard(options, jointed("kind = 'fixed', anchor = [-1, 0, 0]"));
    yard.run(50);
    yard.check("bob/transform.position.y", 0, 0.005);
    yard.check("bob/joint_state.force.y", 2 * gravity, 0.2);
    yard.check("bob/joint_state.torque.z", 2 * gravity, 0.2);
}

void counts_turns(const OptionsFor& options) {
    Yard yard(options, jointed("kind = 'hinge', motor = { speed = 8, max_force = 1000 }, "
                               "limits = { upper = 10 }"));
    yard.run(120);
    yard.check("bob/joint_state.position", 8, 0.1);
    yard.check("bob/joint_state.speed", 8, 0.01);
    yard.check("bob/velocity.angular.y", 8, 0.01);
    set(yard, "bob/joint.motor.max_force=5");
    yard.run(120);
    yard.check("bob/joint_state.position", 10, 0.02);
    yard.check("bob/joint_state.motor_force", 5, 0.05);
}

void slides(const OptionsFor& options) {
    Yard yard(options, jointed("kind = 'slider', axis = [3, -4, 0], limits = { upper = 2 }"));
    yard.run(60);
    yard.check("bob/joint_state.speed", 0.8 * gravity / 2, 0.02);
    yard.run(120);
    yard.check("bob/transform.position.x", 1.2, 0.01);
    yard.check("bob/transform.position.y", -1.6, 0.01);
}

void springs(const OptionsFor& options) {
    Yard yard(options, weightless + jointed("kind = 'hinge', anchor = [1, 0, 0], "
                                            "spring = { frequency = 1, target = 0.2 }"));
    yard.run(30);
    yard.check("bob/joint_state.position", 0.2, 0.01);
    yard.run(30);
    yard.check("bob/joint_state.position", 0.4, 0.02);
    set(yard, "bob/joint.spring.damping_ratio=1");
    yard.run(180);
    yard.check("bob/joint_state.position", 0.2, 0.005);
}

void rod_and_rope(const OptionsFor& options) {
    Yard yard(options, jointed("kind = 'distance', base_anchor = [0, 1, 0]"));
    yard.run(120);
    yard.check("bob/joint_state.position", 1, 0.005);
    set(yard, "bob/joint.limits.upper=2");
    yard.run(30);
    yard.check("bob/velocity.linear.y", -gravity / 4, 0.1);
    yard.run(120);
    yard.check("bob/transform.position.y", -1, 0.01);
}

void limits_a_ball(const OptionsFor& options) {
    Yard yard(options, weightless + jointed("limits = { swing = 0.5, lower = -0.2, upper = 0.2 }",
                                            "body.angular_damping = 4\nforce.torque = [1, 0, 0]"));
    yard.run(240);
    yard.check("bob/joint_state.swing", 0.5, 0.02);
    set(yard, "bob/force.torque=[0, 1, 0]");
    yard.run(240);
    yard.check("bob/joint_state.position", 0.2, 0.02);
}

void chain_holds(const OptionsFor& options) {
    std::string scene;
    for (int i = 0; i < 8; ++i) {
        scene += ball(fmt::format("link{}", i), fmt::format("0, {}, 0", -0.5 * i),
                      fmt::format("body.mass = {}\njoint = {{ body = 'link{}', anchor = [0, 0.25, "
                                  "0]{} }}\ncollider.radius = 0.3",
                                  i == 7 ? 20 : 1, i,
                                  i > 0 ? fmt::format(", base = 'link{}'", i - 1) : ""));
    }
    Yard yard(options, scene);
    yard.run(240);
    yard.check("link7/transform.position.y", -3.5, 0.02);
    yard.check("link0/joint_state.force.y", 27 * gravity, 10);
    expect_equal(yard.events(ContactKind::begin).size(), 0U, "the contacts of joined bodies");
}

void goes_slack(const OptionsFor& options) {
    Yard yard(options, thing("hook", "0, 3, 0", "collider = {}") + jointed("base = 'hook'"));
    yard.run(120);
    yard.despawn("hook");
    yard.run(60);
    yard.check("bob/velocity.linear.y", -gravity / 2, 0.1);
    yard.check("bob/joint_state.force.y", 0, 0);
    const Read<JointState> states(yard.world());
    expect(states.find(yard.entity("bob"))->slack, "the joint is slack");
}

void refuses_bad_joints(const OptionsFor& options) {
    for (const char* joint : {"base = 'bob'", "base = 'nothing'", "axis = [0, 0, 0]",
                              "limits = { lower = 1, upper = 0 }"}) {
        const std::string error = expect_refusal(
            [&] { Yard(options, thing("nothing", "0, 0, 0", "") + jointed(joint)).run(1); }, joint);
        expect(error.find("bob") != std::string::npos, "the error names the joint's entity");
    }
}

constexpr std::array joint_checks{
    Case{"a pendulum has its period", swings},
    Case{"a fixed joint reports the load that it bears", bears},
    Case{"a hinge's motor drives it through whole turns to its limit", counts_turns},
    Case{"a slider runs along its axis to its limit", slides},
    Case{"a spring has its frequency and its damping", springs},
    Case{"a distance joint is a rod, and with a limit a rope", rod_and_rope},
    Case{"a ball joint keeps to its swing and twist", limits_a_ball},
    Case{"a chain carries twenty times a link's weight", chain_holds},
    Case{"a joint goes slack when an end is despawned", goes_slack},
    Case{"a bad joint is refused by name", refuses_bad_joints},
};

} // namespace

std::span<const Case> physics_joint_cases() {
    return joint_checks;
}

} // namespace orrery::conformance
