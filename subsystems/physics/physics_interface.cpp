#include "physics_interface.hpp"

#include "joints/joint_lines.hpp"
#include "lines.hpp"
#include "world/forces.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace orrery::physics {
namespace {

constexpr std::uint32_t casts_per_job = 64;

/// Those of a height field of 2,049 samples a side.
constexpr std::size_t most_drawn_triangles = std::size_t{1} << 23U;

void give(const std::vector<Hit>& found, orr_hit* hits, std::uint32_t capacity,
          std::uint32_t* count) {
    *count = static_cast<std::uint32_t>(found.size());
    std::copy_n(found.begin(), std::min(capacity, *count), same_layout<Hit>(hits));
}

/// The push as it acts at the body's centre of mass.
Push at_centre(const orr_push& given, const Object& body) {
    const auto push = std::bit_cast<Push>(given);
    const Vec3 angular = push.angular + cross(narrow(push.point - body.centre()), push.linear);
    if (!std::isfinite(dot(widen(push.linear), widen(push.linear)) +
                       dot(widen(angular), widen(angular)))) {
        throw Error("a push must be finite");
    }
    return {body.centre(), push.linear, angular};
}

} // namespace

PhysicsInterface::PhysicsInterface(const Setup& setup)
    : setup_(&setup), jobs_(setup.jobs()), tables_(setup.world()), access_(tables_.access()),
      shapes_(setup.resources()), hooks_(setup.world()), abi_(table_for<orr_physics>(*this)),
      forces_abi_(table_for<orr_contact_forces>(*this)) {
    abi_.refresh = method<&PhysicsInterface::refresh>;
    abi_.cast_rays = method<&PhysicsInterface::cast_rays>;
    abi_.cast_ray_through = method<&PhysicsInterface::cast_ray_through>;
    abi_.cast_shapes = method<&PhysicsInterface::cast_shapes>;
    abi_.overlap = method<&PhysicsInterface::overlap>;
    abi_.read_mass = method<&PhysicsInterface::read_mass>;
    abi_.point_velocity = method<&PhysicsInterface::point_velocity>;
    abi_.apply_impulse = method<&PhysicsInterface::apply_impulse>;
    abi_.apply_force = method<&PhysicsInterface::apply_force>;
    abi_.add_hook = method<&PhysicsInterface::add_hook>;
    abi_.remove_hook = method<&PhysicsInterface::remove_hook>;
    abi_.draw_lines = method<&PhysicsInterface::draw_lines>;
    abi_.draw_shape = method<&PhysicsInterface::draw_shape>;
    forces_abi_.read_total = method<&PhysicsInterface::read_contact_force>;
}

// While the work runs there is no simulation, which is how `current` knows a call from a hook.
template <class Work> void PhysicsInterface::update(const Work& work) {
    if (updating_) {
        throw Error("a hook cannot call the physics interface");
    }
    if (jobs_.in_parallel_loop()) {
        throw Error("physics must be refreshed before a parallel loop asks it anything");
    }

    const AccessScope scope(tables_.world, access_);
    std::unique_ptr<Simulation> simulation =
        simulation_ ? std::move(simulation_)
                    : std::make_unique<Simulation>(*setup_, tables_, shapes_);
    updating_ = true;
    try {
        work(*simulation);
    } catch (...) {
        updating_ = false;
        throw;
    }
    updating_ = false;
    simulation_ = std::move(simulation);
}

void PhysicsInterface::step() {
    update([this](Simulation& simulation) { simulation.step(hooks_); });
}

void PhysicsInterface::refresh() {
    update([](Simulation& simulation) { simulation.refresh(); });
}

void PhysicsInterface::check_scene() {
    admit_joints(tables_, current().objects());
}

const Simulation& PhysicsInterface::current() {
    if (simulation_ == nullptr || !simulation_->is_fresh()) {
        refresh();
    }
    return *simulation_;
}

Queries PhysicsInterface::queries() {
    const Simulation& simulation = current();
    return {tables_.world, simulation.objects(), simulation.broadphase(), shapes_};
}

const Object& PhysicsInterface::body_of(orr_entity entity) {
    const Objects& objects = current().objects();
    const Object* object = objects.find(from_abi(entity));
    if (object == nullptr) {
        throw error_at(tables_.world, from_abi(entity), "it has no body and no collider");
    }
    return objects.body_of(*object);
}

template <class Cast>
void PhysicsInterface::cast_each(const Cast* casts, std::uint32_t count, orr_hit* hits) {
    const Queries ask = queries();
    jobs_.parallel_for(count, casts_per_job, [&](std::uint32_t begin, std::uint32_t end) {
        for (std::uint32_t i = begin; i < end; ++i) {
            hits[i] = std::bit_cast<orr_hit>(ask.first_hit(casts[i]));
        }
    });
}

void PhysicsInterface::cast_rays(const orr_ray* rays, std::uint32_t count, orr_hit* hits) {
    cast_each(same_layout<const Ray>(rays), count, hits);
}

void PhysicsInterface::cast_shapes(const orr_probe* probes, std::uint32_t count, orr_hit* hits) {
    cast_each(same_layout<const Probe>(probes), count, hits);
}

void PhysicsInterface::cast_ray_through(const orr_ray* ray, orr_hit* hits, std::uint32_t capacity,
                                        std::uint32_t* count) {
    give(queries().all_hits(std::bit_cast<Ray>(*ray)), hits, capacity, count);
}

void PhysicsInterface::overlap(const orr_probe* probe, orr_hit* hits, std::uint32_t capacity,
                               std::uint32_t* count) {
    give(queries().overlaps(std::bit_cast<Probe>(*probe)), hits, capacity, count);
}

void PhysicsInterface::read_mass(orr_entity entity, orr_mass* mass) {
    const Object& body = body_of(entity);
    const Mat3 inertia = turned(body.mass.inertia, axes_of(body.rotation)) * body.mass.kilograms;
    const Mat3 ease = inverse_mass_of(body).angular;
    *mass = std::bit_cast<orr_mass>(Mass{body.centre(),
                                         body.mass.kilograms,
                                         {inertia.x, inertia.y, inertia.z},
                                         {ease.x, ease.y, ease.z}});
}

void PhysicsInterface::point_velocity(orr_entity entity, const double* point, float* velocity) {
    const Object& body = body_of(entity);
    const Vec3 arm = narrow(DVec3{point[0], point[1], point[2]} - body.centre());
    const Vec3 carried = body.velocity.linear + cross(body.velocity.angular, arm);
    std::ranges::copy(std::array{carried.x, carried.y, carried.z}, velocity);
}

void PhysicsInterface::read_contact_force(orr_entity collider, float* newtons) {
    update(
        [&](Simulation& simulation) { *newtons = simulation.contact_force(from_abi(collider)); });
}

void PhysicsInterface::apply_impulse(orr_entity entity, const orr_push* push) {
    const Object& body = body_of(entity);
    const Push impulse = at_centre(*push, body);
    const AccessScope scope(tables_.world, access_);
    give_impulse(tables_, body, impulse.linear, impulse.angular);
}

void PhysicsInterface::apply_force(orr_entity entity, const orr_push* push) {
    const Object& body = body_of(entity);
    const Push force = at_centre(*push, body);
    const AccessScope scope(tables_.world, access_);
    add_force(tables_, body, force.linear, force.angular);
}

void PhysicsInterface::draw_lines(std::uint32_t kinds, const orr_line_sink* sink) {
    const Simulation& simulation = current();
    const AccessScope scope(tables_.world, access_);
    std::vector<Line> lines;
    if ((kinds & ORR_LINES_COLLIDERS) != 0 && !draw_colliders(simulation.objects(), lines) &&
        !std::exchange(warned_of_lines_, true)) {
        setup_->warn("colliders are shown with at most " + std::to_string(most_collider_lines) +
                     " lines, so some are left out");
    }
    if ((kinds & ORR_LINES_CONTACTS) != 0) {
        draw_contacts(tables_, simulation.objects(), lines);
    }
    if ((kinds & ORR_LINES_JOINTS) != 0) {
        draw_joints(tables_, simulation.objects(), lines);
    }
    sink->add(sink->user, same_layout<const orr_line>(lines.data()),
              static_cast<std::uint32_t>(lines.size()));
}

void PhysicsInterface::draw_shape(const orr_collider* collider, const orr_triangle_sink* sink) {
    const auto shape = std::bit_cast<Collider>(*collider);
    const std::string_view file = tables_.world.text(shape.file.name);
    const Geometry geometry = shapes_.geometry_of(shape, file, all_parts(1));
    if (surface_size(geometry) > most_drawn_triangles) {
        throw Error("the collider '" + std::string(file) + "' has " +
                    std::to_string(surface_size(geometry)) + " triangles, and at most " +
                    std::to_string(most_drawn_triangles) + " are drawn");
    }

    std::vector<Triangle> triangles;
    triangles.reserve(surface_size(geometry));
    each_triangle(geometry, [&](const Triangle& triangle) { triangles.push_back(triangle); });
    sink->add(sink->user, reinterpret_cast<const float*>(triangles.data()),
              static_cast<std::uint32_t>(triangles.size()));
}

} // namespace orrery::physics
