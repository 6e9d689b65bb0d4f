// Queries, pushes, hooks and drawing.
#include "physics_yard.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace orrery::conformance {
namespace {

constexpr double millimetre = 0.001;

/// Along X: a ball at 3, a sensor at 5, a cube of layer 2 at 7, and a capsule at 9.
std::string row_of_targets() {
    return thing("ball", "3, 0, 0", "collider = {}") +
           thing("sensor", "5, 0, 0", "collider.sensor = true") +
           thing("cube", "7, 0, 0", "collider = { shape = 'box', layer = 2 }") +
           thing("pill", "9, 0, 0", "collider.shape = 'capsule'");
}

void rays_hit(const OptionsFor& options) {
    const Yard yard(options, row_of_targets());
    const Hit hit = yard.physics().cast(Ray{{0, 0.3, 0}, {5, 0, 0}});
    expect(hit.collider == yard.entity("ball") && hit.body == hit.collider, "it hits the ball");
    expect_near(hit.distance, 2.6, millimetre, "the distance");
    expect_close(narrow(hit.point), {2.6F, 0.3F, 0}, millimetre, "the point");
    expect_close(hit.normal, {-0.8F, 0.6F, 0}, 0.005, "the normal");
    expect(!yard.physics().cast(Ray{{0, 0, 0}, right, 2.4F}), "a short ray misses");

    const Hit inside = yard.physics().cast(Ray{{7.1, 0, 0}, up});
    expect(inside.collider == yard.entity("cube") && inside.distance == 0, "it hits from inside");
    expect_close(inside.normal, -up, millimetre, "the normal from inside");
}

void rays_filter(const OptionsFor& options) {
    const Yard yard(options, row_of_targets());
    const auto met = [&](const ColliderFilter& filter) {
        std::string names;
        for (const Hit& hit : yard.physics().cast_through({{}, right, 100, filter})) {
            names += yard.world().label(hit.collider) + ' ';
        }
        return names;
    };
    expect_equal(met({}), "ball cube pill ", "what a ray meets");
    expect_equal(met({.flags = ORR_FILTER_SENSORS}), "ball sensor cube pill ", "that with sensors");
    expect_equal(met({.mask = 2}), "cube ", "that in layer 2");
    expect_equal(met({.ignore = yard.entity("ball")}), "cube pill ", "that without the ball");
}

void rays_meet_files(const OptionsFor& options) {
    const std::string wedge = "collider.file = 'recipe:conformance_wedge'\ncollider.shape = ";
    const Yard yard(options, thing("hull", "0, 0, 0", wedge + "'hull'") +
                                 thing("mesh", "5, 0, 0", wedge + "'mesh'") +
                                 thing("ramp", "10, 0, 0",
                                       "collider = { shape = 'heightfield', half_extents = [1, 2, "
                                       "1], file = 'recipe:conformance_ramp' }"));
    std::vector<Ray> rays(300, {{0.2, 3, 0.3}, -up});
    for (std::size_t i = 0; i < rays.size(); ++i) {
        rays[i].origin.x += 5.0 * static_cast<double>(i % 3);
    }
    const std::vector hits = yard.physics().cast(rays);
    for (std::size_t i = 0; i < hits.size(); ++i) {
        const bool on_ramp = i % 3 == 2;
        expect_near(hits[i].distance, on_ramp ? 1.8 : 2.5, 2 * millimetre, "a ray's distance");
        expect_close(hits[i].normal, normalize(on_ramp ? Vec3{-1, 1, 0} : Vec3{1, 1, 1}), 0.005,
                     "a ray's normal");
    }
}

void shapes_are_cast(const OptionsFor& options) {
    const Yard yard(options, floor_slab());
    Probe probe{.collider = {.shape = Shape::box},
                .transform = {{1, 3, 0}, Quat::around(forward, pi / 4)},
                .direction = -up,
                .distance = 10};
    const Hit hit = yard.physics().cast(probe);
    expect_near(hit.distance, 3 - std::sqrt(0.5), millimetre, "how far a tilted cube falls");
    expect_close(hit.normal, up, 0.005, "the normal");

    probe.transform.position.y = 0.6;
    const Hit deeper = yard.physics().cast(probe);
    expect(deeper && deeper.distance == 0, "a shape that goes deeper hits at once");
    probe.direction = up;
    expect(!yard.physics().cast(probe), "a shape that moves out hits nothing");
}

void overlaps_sort(const OptionsFor& options) {
    const Yard yard(options, row_of_targets());
    const std::vector hits = yard.physics().overlap({.transform = {{8.2, 0, 0}}, .distance = 0.3F});
    expect_equal(hits.size(), 2U, "the number of overlaps");
    expect(hits[0].collider == yard.entity("pill"), "the deepest comes first");
    expect_near(hits[0].distance, -0.2, millimetre, "its depth");
    expect_near(hits[1].distance, 0.2, millimetre, "the other's gap");
    expect_close(hits[1].normal, right, 0.005, "the other's normal");
    expect_close(narrow(hits[1].point), {7.5F, 0, 0}, millimetre, "the other's point");
}

void queries_follow_edits(const OptionsFor& options) {
    Yard yard(options, row_of_targets());
    const auto reach = [&] { return yard.physics().cast(Ray{{}, right}).distance; };
    expect_near(reach(), 2.5, millimetre, "the first distance");
    set(yard, "ball/transform.position.x=2");
    expect_near(reach(), 1.5, millimetre, "the distance after a move");
    yard.despawn("ball");
    expect_near(reach(), 6.5, millimetre, "the distance after a despawn");
    expect_refusal([&] { (void)yard.physics().cast(Ray{{}, {}}); }, "a ray with no direction");
}

void masses_add_up(const OptionsFor& options) {
    const Yard yard(
        options,
        cube("body", "0, 5, 0") +
            thing("part", "2, 0, 0", "parent = 'body'\ncollider.shape = 'box'") +
            thing("wedge", "9, 0, 0",
                  "body = {}\ncollider = { shape = 'hull', file = 'recipe:conformance_wedge' }") +
            thing("pill", "20, 0, 0", "body = {}\ncollider.shape = 'capsule'"));
    const Mass mass = yard.physics().mass(yard.entity("part"));
    expect_near(mass.mass, 2000, 1, "the mass");
    expect_close(narrow(mass.centre), {1, 5, 0}, millimetre, "the centre");
    expect_near(mass.inertia[0].x, 2000.0 / 6, 1, "the inertia along the pair");
    expect_near(mass.inertia[1].y, 2000.0 / 6 + 2000, 1, "the inertia across it");
    expect_near(mass.inverse_inertia[0].x, 6 / 2000.0, 1e-5, "the inverse inertia");

    const Mass wedge = yard.physics().mass(yard.entity("wedge"));
    expect_near(wedge.mass, 1000.0 / 6, 0.5, "a hull's mass");
    expect_close(narrow(wedge.centre), {9.25F, 0.25F, 0.25F}, millimetre, "its centre");
    expect_close(wedge.inertia[0], Vec3{6, 1, 1} * (1000.0F / 480), 0.05, "its inertia");
    expect_near(yard.physics().mass(yard.entity("pill")).mass, 1000 * pi * (0.25 + 0.5 / 3), 1,
                "a capsule's mass");
}

void pushes_act(const OptionsFor& options) {
    Yard yard(options, weightless + ball("ball", "0, 0, 0", "body.mass = 10"));
    const Entity body = yard.entity("ball");
    edit(yard, [&] { yard.physics().apply_impulse(body, {{0, 0.5, 0}, {10, 0, 0}}); });
    yard.check("ball/velocity.linear.x", 1, 1e-4);
    yard.check("ball/velocity.angular.z", -5, 1e-3);
    expect_close(yard.physics().point_velocity(body, {0, 1, 0}), {6, 0, 0}, 1e-3,
                 "a point's speed");

    edit(yard, [&] { yard.physics().apply_force(body, {{}, {0, 0, 2400}}); });
    yard.run(3);
    yard.check("ball/velocity.linear.z", 2, 1e-3);
}

void hooks_adjust(const OptionsFor& options) {
    Yard yard(options, floor_slab() + cube("rider", "0, 0.5, 0") + cube("ghost", "0, 0.5, 5"));
    const Entity floor = yard.entity("floor");
    const Entity ghost = yard.entity("ghost");
    const auto adjust = [&](HookedContact& contact) {
        if (contact.own == floor) {
            contact.surface_velocity = {1, 0, 0};
            contact.enabled = contact.other != ghost;
        }
    };
    const PhysicsHook hook(yard.physics(), "belt", yard.world().table<Collider>(),
                           {.adjust_contact = adjust});
    yard.run(60);
    yard.check("rider/velocity.linear.x", 1, 0.02);
    yard.check("ghost/velocity.linear.y", -gravity / 2, 0.01);
}

void hooks_push(const OptionsFor& options) {
    Yard yard(options,
              weightless + ball("pulled", "1, 0, 0", "force = {}") + ball("free", "5, 0, 0"));
    double seconds = 0;
    const auto pull = [&](float substep, SubstepBody& body) {
        seconds += substep;
        body.force = narrow(body.centre) * (-body.mass * pi * pi);
    };
    const PhysicsHook hook(yard.physics(), "spring", yard.world().table<Force>(),
                           {.add_force = pull});
    yard.run(120);
    expect_near(seconds, 1, 1e-4, "the time that the hook saw");
    yard.check("pulled/transform.position.x", -1, 0.01);
    yard.check("free/transform.position.x", 5, 0);
}

void hooks_fail_by_name(const OptionsFor& options) {
    Yard yard(options, ball("ball", "0, 0, 0"));
    const auto ask = [&](float /*seconds*/, SubstepBody& /*body*/) { yard.physics().refresh(); };
    const orr_table bodies = yard.world().table<Body>();
    const PhysicsHook hook(yard.physics(), "curious", bodies, {.add_force = ask});
    expect_refusal([&] { const PhysicsHook twin(yard.physics(), "curious", bodies, {}); },
                   "a second hook of one name");
    const std::string error = expect_refusal([&] { yard.run(1); }, "a hook that calls physics");
    expect(error.find("curious") != std::string::npos, "the error names the hook");
}

void draws(const OptionsFor& options) {
    Yard yard(options, floor_slab() + cube("cube", "0, 0.5, 0", "joint = { body = 'cube' }"));
    yard.run(5);
    expect(yard.physics().lines(0).empty(), "no kind gives no line");
    for (const std::uint32_t kind : {ORR_LINES_COLLIDERS, ORR_LINES_CONTACTS, ORR_LINES_JOINTS}) {
        expect(!yard.physics().lines(kind).empty(), "each kind gives lines");
    }

    for (const Shape shape : {Shape::hull, Shape::mesh}) {
        const Collider wedge{.shape = shape,
                             .file = {yard.world().store("recipe:conformance_wedge")}};
        double volume = 0;
        for (const Triangle& corners : yard.physics().triangles(wedge)) {
            volume += dot(corners[0], cross(corners[1], corners[2])) / 6;
        }
        expect_near(volume, 1.0 / 6, millimetre, "the volume that a shape's triangles enclose");
    }
}

constexpr std::array interface_checks{
    Case{"a ray hits the nearest collider", rays_hit},
    Case{"a filter picks what a ray sees", rays_filter},
    Case{"many rays meet hulls, meshes and height fields", rays_meet_files},
    Case{"a cast shape stops at a surface unless it moves out", shapes_are_cast},
    Case{"overlaps come deepest first", overlaps_sort},
    Case{"queries follow edits at once", queries_follow_edits},
    Case{"a body's mass is that of its colliders", masses_add_up},
    Case{"an impulse acts at once and a force for one step", pushes_act},
    Case{"a hook moves a surface and disables a contact", hooks_adjust},
    Case{"a hook adds forces in each substep", hooks_push},
    Case{"a hook that fails is named", hooks_fail_by_name},
    Case{"lines and shapes are drawn", draws},
};

} // namespace

std::span<const Case> physics_interface_cases() {
    return interface_checks;
}

} // namespace orrery::conformance
