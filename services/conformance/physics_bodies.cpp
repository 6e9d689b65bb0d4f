// Bodies, colliders, settings and events.
#include "physics_yard.hpp"

#include <array>
#include <cmath>

namespace orrery::conformance {
namespace {

void falls(const OptionsFor& options) {
    Yard yard(options,
              ball("ball", "0, 0, 0") + ball("slow", "5, 0, 0", "body.gravity_scale = 0.5"));
    yard.run(120);
    yard.check("ball/velocity.linear.y", -gravity, 0.001);
    yard.check("ball/transform.position.y", -gravity / 2, 0.05);
    yard.check("slow/velocity.linear.y", -gravity / 2, 0.001);
}

void is_damped(const OptionsFor& options) {
    Yard yard(options, weightless + ball("ball", "0, 0, 0",
                                         "body.linear_damping = 1\nbody.angular_damping = 2\n"
                                         "velocity = { linear = [1, 0, 0], angular = [0, 1, 0] }"));
    yard.run(120);
    yard.check("ball/velocity.linear.x", std::exp(-1), 0.005);
    yard.check("ball/velocity.angular.y", std::exp(-2), 0.005);
}

void obeys_forces(const OptionsFor& options) {
    Yard yard(options, weightless + ball("ball", "0, 0, 0",
                                         "body.mass = 2\nforce = { linear = [6, 0, 0], torque = "
                                         "[0, 1, 0], impulse = [0, 0, 8] }"));
    yard.run(120);
    yard.check("ball/velocity.linear.x", 3, 0.001);
    yard.check("ball/velocity.linear.z", 4, 0.001);
    yard.check("ball/velocity.angular.y", 1 / (0.4 * 2 * 0.25), 0.001);
    yard.check("ball/force.impulse.z", 0, 0);
}

void keeps_to_a_plane(const OptionsFor& options) {
    Yard yard(options, floor_slab() + cube("cube", "0, 1, 0",
                                           "body.plane = 'xy'\nvelocity = { linear = [1, 0, 2], "
                                           "angular = [3, 3, 3] }\nforce.linear = [0, 0, 500]"));
    yard.run(60);
    yard.check("cube/transform.position.z", 0, 1e-6);
    yard.check("cube/transform.rotation.x", 0, 1e-5);
    yard.check("cube/transform.rotation.y", 0, 1e-5);
    expect_between(number_at(yard, "cube/transform.position.y"), 0.49, 0.9, "the cube's height");
}

void moves_by_velocity(const OptionsFor& options) {
    Yard yard(options, thing("mover", "0, 0, 0", "velocity = { linear = [2, 0, 0] }") +
                           thing("turner", "0, 0, 0",
                                 "body.kind = 'kinematic'\nvelocity.angular = [0, 1, 0]"));
    yard.run(120);
    yard.check("mover/transform.position.x", 2, 1e-4);
    yard.check("turner/transform.rotation.y", std::sin(0.5), 1e-4);
    yard.check("turner/transform.position.y", 0, 0);
}

void is_carried(const OptionsFor& options) {
    Yard yard(options, thing("lift", "0, 0, 0", "velocity.linear = [0, 0.5, 0]") +
                           thing("deck", "0, -0.5, 0", "parent = 'lift'\ncollider.shape = 'box'") +
                           ball("ball", "0, 0.5, 0"));
    yard.run(120);
    yard.check("ball/transform.position.y", 1, 0.01);
    yard.check("ball/velocity.linear.y", 0.5, 0.01);
}

void shapes_rest(const OptionsFor& options) {
    Yard yard(
        options,
        floor_slab() + ball("ball", "0, 1.1, 0", "transform.scale = [1, 2, 1]") +
            cube("cube", "3, 0.4, 0", "transform.scale = [2, 0.5, 1]") +
            thing("pill", "6, 0.6, 0",
                  "transform.euler_degrees = [0, 0, 90]\nbody = {}\n"
                  "collider.shape = 'capsule'") +
            thing("wedge", "9, 0.1, 0",
                  "body = {}\ncollider = { shape = 'hull', file = 'recipe:conformance_wedge' }"));
    yard.run(120);
    yard.check("ball/transform.position.y", 1, 0.005);
    yard.check("cube/transform.position.y", 0.25, 0.005);
    yard.check("pill/transform.position.y", 0.5, 0.005);
    yard.check("wedge/transform.position.y", 0, 0.005);
}

void surfaces_bear(const OptionsFor& options) {
    // The ramp rises by 1 in 10, and the wedge is upside down, with a level top.
    Yard yard(options,
              thing("ramp", "0, 0, 0",
                    "collider = { shape = 'heightfield', half_extents = [5, 1, 5], "
                    "file = 'recipe:conformance_ramp' }") +
                  thing("table", "20, 0, 0",
                        "transform.scale = [8, -1, 8]\n"
                        "collider = { shape = 'mesh', file = 'recipe:conformance_wedge' }") +
                  cube("crate", "2, 1.25, 1", "transform.euler_degrees = [0, 0, 5.71]") +
                  ball("ball", "22, 1, 2"));
    yard.run(120);
    yard.check("crate/transform.position.x", 2, 0.03);
    yard.check("crate/transform.position.y", 0.7 + 0.5 * std::sqrt(1.01), 0.01);
    yard.check("ball/transform.position.y", 0.5, 0.005);
}

void stack_sleeps(const OptionsFor& options) {
    std::string scene = floor_slab();
    for (int i = 0; i < 5; ++i) {
        scene += cube(fmt::format("cube{}", i), fmt::format("20, {}.5, 0", i));
    }
    Yard yard(options, scene);
    yard.run(240);
    yard.check("cube4/transform.position.x", 20, 0.01);
    yard.check("cube4/transform.position.y", 4.5, 0.01);
    yard.check("cube4/velocity.linear.y", 0, 0);
    expect_equal(yard.events(ContactKind::begin).size(), 5U, "the number of begins");
    expect_equal(yard.events(ContactKind::end).size(), 0U, "the number of ends");

    yard.despawn("floor");
    yard.run(60);
    yard.check("cube4/velocity.linear.y", -gravity / 2, 0.2);
}

void edits_wake(const OptionsFor& options) {
    Yard yard(options, floor_slab() + cube("cube", "0, 0.5, 0"));
    yard.run(120);
    set(yard, "floor/transform.position.y=-2");
    yard.run(180);
    yard.check("cube/transform.position.y", -0.5, 0.005);
    set(yard, "cube/collider.half_extents.y=0.25");
    yard.run(180);
    yard.check("cube/transform.position.y", -0.75, 0.005);
    set(yard, "physics.gravity.y=2");
    yard.run(120);
    yard.check("cube/velocity.linear.y", 2, 0.1);
}

void slides_to_a_stop(const OptionsFor& options) {
    Yard yard(options, floor_slab("friction = 0.8") +
                           cube("cube", "0, 0.5, 0",
                                "collider.friction = 0.2\nvelocity.linear = [3, 0, 4]"));
    yard.run(200);
    const double way = 25 / (2 * 0.4 * gravity);
    yard.check("cube/transform.position.x", 0.6 * way, 0.05);
    yard.check("cube/transform.position.z", 0.8 * way, 0.05);
}

void holds_on_a_slope(const OptionsFor& options) {
    Yard yard(options, "[settings.physics]\ngravity = [4, -10, 0]\nsleep = false\n" + floor_slab() +
                           cube("rough", "0, 0.5, 0") +
                           cube("smooth", "0, 0.5, 5", "collider.friction = 0.18"));
    yard.run(120);
    yard.check("rough/transform.position.x", 0, 0.005);
    yard.check("smooth/velocity.linear.x", 4 - 0.3 * 10, 0.05);
}

void rolls(const OptionsFor& options) {
    Yard yard(options, floor_slab() + ball("ball", "0, 0.5, 0", "velocity.linear = [7, 0, 0]"));
    yard.run(120);
    yard.check("ball/velocity.linear.x", 5, 0.05);
    yard.check("ball/velocity.angular.z", -10, 0.1);
    yard.check("ball/transform.position.y", 0.5, 0.005);
}

void bounces(const OptionsFor& options) {
    Yard yard(options, weightless + floor_slab("restitution = 0.6") +
                           ball("fast", "0, 1, 0", "velocity.linear = [0, -5, 0]") +
                           ball("slow", "5, 0.6, 0", "velocity.linear = [0, -0.5, 0]"));
    yard.run(60);
    yard.check("fast/velocity.linear.y", 3, 0.05);
    yard.check("slow/velocity.linear.y", 0, 0.02);
}

void keeps_momentum(const OptionsFor& options) {
    Yard yard(options, weightless +
                           ball("light", "0, 0, 0",
                                "body.mass = 1\ncollider.restitution = 1\n"
                                "velocity.linear = [4, 0, 0]") +
                           ball("heavy", "2, 0, 0", "body.mass = 3"));
    yard.run(60);
    yard.check("light/velocity.linear.x", -2, 0.05);
    yard.check("heavy/velocity.linear.x", 2, 0.05);
}

void stops_at_a_thin_wall(const OptionsFor& options) {
    Yard yard(options, weightless +
                           thing("wall", "20, 0, 0",
                                 "collider = { shape = 'box', half_extents = [0.005, 5, 5] }") +
                           ball("shot", "0, 0, 0",
                                "collider.radius = 0.025\nvelocity.linear = [1000, 0, 0]"));
    yard.run(10);
    expect_between(number_at(yard, "shot/transform.position.x"), 19.5, 19.99, "where it stops");
}

void layers_filter(const OptionsFor& options) {
    Yard yard(options, floor_slab("layer = 2, mask = 3") + ball("held", "0, 0.5, 0") +
                           ball("unseen", "3, 0.5, 0", "collider.layer = 4") +
                           ball("blind", "6, 0.5, 0", "collider.mask = 1"));
    yard.run(60);
    yard.check("held/transform.position.y", 0.5, 0.005);
    yard.check("unseen/velocity.linear.y", -gravity / 2, 0.001);
    yard.check("blind/velocity.linear.y", -gravity / 2, 0.001);
}

void bounds_disable(const OptionsFor& options) {
    Yard yard(options, "[settings.physics]\nbounds = [10, 1, 10]\n" + ball("ball", "0, 0, 0"));
    yard.run(120);
    expect_between(number_at(yard, "ball/transform.position.y"), -1.1, -1, "where it stops");
    expect(!yard.physics().cast(Ray{{0, 5, 0}, -up}), "a ray misses a disabled body");
    set(yard, "ball/transform.position.y=0.9");
    yard.run(6);
    expect_between(number_at(yard, "ball/transform.position.y"), 0.5, 0.8, "its height");
}

void reports_a_blow(const OptionsFor& options) {
    Yard yard(options, weightless + floor_slab("restitution = 0.5") +
                           thing("body", "3, 1, 0", "body.mass = 2\nvelocity.linear = [0, -4, 0]") +
                           thing("part", "0, 0, 0", "parent = 'body'\ncollider.shape = 'sphere'"));
    yard.run(40);
    for (const ContactKind kind : {ContactKind::begin, ContactKind::hit, ContactKind::end}) {
        expect_equal(yard.events(kind).size(), 1U, "the number of events of each kind");
    }
    const ContactEvent hit = yard.events(ContactKind::hit).front();
    const bool floor_first = hit.a == yard.entity("floor");
    expect((floor_first ? hit.b : hit.a) == yard.entity("part"), "the hit names the collider");
    expect((floor_first ? hit.body_b : hit.body_a) == yard.entity("body"), "it names the body");
    expect_close(hit.normal, floor_first ? up : -up, 0.001, "the normal");
    expect_close(narrow(hit.point), {3, 0, 0}, 0.04, "the point");
    expect_near(hit.speed, 4, 0.05, "the speed");
    expect_near(hit.impulse, 2 * 4 * 1.5, 0.2, "the impulse");
}

void despawn_ends(const OptionsFor& options) {
    Yard yard(options, floor_slab() + ball("ball", "0, 0.5, 0"));
    const Entity gone = yard.entity("ball");
    yard.run(120);
    yard.despawn("ball");
    yard.run(2);
    const std::vector ends = yard.events(ContactKind::end);
    expect_equal(ends.size(), 1U, "the number of ends");
    expect(ends[0].a == gone || ends[0].b == gone, "the end names the dead entity");
    expect_equal(yard.events(ContactKind::hit).size(), 0U, "the number of hits");
}

void sensors_report(const OptionsFor& options) {
    for (const double speed : {4.0, 900.0}) {
        Yard yard(options,
                  weightless +
                      ball("ball", "-2, 0, 0", fmt::format("velocity.linear = [{}, 0, 0]", speed)) +
                      thing("gate", "0, 0, 0", "collider = { shape = 'box', sensor = true }"));
        yard.run(120);
        yard.check("ball/velocity.linear.x", speed, 0);
        for (const ContactKind kind : {ContactKind::begin, ContactKind::end}) {
            const std::vector events = yard.events(kind);
            expect_equal(events.size(), 1U, "the number of begins, and of ends");
            expect(events[0].sensor && events[0].a == yard.entity("gate"), "the sensor is `a`");
        }
    }
}

void refuses_bad_bodies(const OptionsFor& options) {
    for (const char* components :
         {"body = {}\nparent = 'floor'", "collider.shape = 'hull'",
          "body = {}\ncollider = { shape = 'mesh', file = 'recipe:conformance_wedge' }"}) {
        const std::string error = expect_refusal(
            [&] { Yard(options, floor_slab() + thing("culprit", "0, 5, 0", components)).run(1); },
            components);
        expect(error.find("culprit") != std::string::npos, "the error names the entity");
    }
}

void rewinds(const OptionsFor& options) {
    Yard yard(options, floor_slab() + cube("low", "0, 0.6, 0") + cube("high", "0.6, 2, 0"));
    yard.run(50);
    const Engine::Snapshot before = yard.snapshot();
    yard.run(100);
    const std::uint64_t hash = yard.hash();
    yard.restore(before);
    yard.run(100);
    expect_equal(yard.hash(), hash, "the hash after a rewind");
}

constexpr std::array body_checks{
    Case{"a body falls by gravity and its scale", falls},
    Case{"damping is a rate", is_damped},
    Case{"forces, torques and impulses follow the mass", obeys_forces},
    Case{"a body keeps to its plane", keeps_to_a_plane},
    Case{"movers and kinematic bodies follow their velocity", moves_by_velocity},
    Case{"a collider below a mover carries a body", is_carried},
    Case{"each convex shape rests at its scaled size", shapes_rest},
    Case{"meshes and height fields bear bodies", surfaces_bear},
    Case{"a stack stands, sleeps, and falls with its floor", stack_sleeps},
    Case{"edits wake a sleeper", edits_wake},
    Case{"friction is the geometric mean in every direction", slides_to_a_stop},
    Case{"friction holds on a slope up to its limit", holds_on_a_slope},
    Case{"a sliding ball rolls on at five sevenths", rolls},
    Case{"only a fast impact bounces", bounces},
    Case{"an elastic blow keeps momentum and energy", keeps_momentum},
    Case{"a fast ball stops at a thin wall", stops_at_a_thin_wall},
    Case{"layers and masks must agree both ways", layers_filter},
    Case{"a body outside the bounds is disabled until it is back", bounds_disable},
    Case{"a blow is one begin, one hit and one end", reports_a_blow},
    Case{"a despawn ends a sleeper's contact", despawn_ends},
    Case{"a sensor reports what crosses it at any speed", sensors_report},
    Case{"a bad body is refused by name", refuses_bad_bodies},
    Case{"a rewind gives the same world", rewinds, true},
};

} // namespace

std::span<const Case> physics_body_cases() {
    return body_checks;
}

} // namespace orrery::conformance
