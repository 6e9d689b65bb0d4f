// Rigid bodies on the Bullet library: the module, its systems and its interface.
#include "lines.hpp"
#include "queries.hpp"

#include <orrery/contact_forces.hpp>
#include <orrery/plugin.hpp>

namespace orrery::bullet {
namespace {

constexpr std::uint32_t casts_per_job = 64;

void hand_over(const std::vector<Hit>& found, orr_hit* hits, std::uint32_t capacity,
               std::uint32_t* count) {
    *count = static_cast<std::uint32_t>(found.size());
    std::copy_n(found.begin(), std::min(*count, capacity), same_layout<Hit>(hits));
}

std::array<Vec3, 3> rows_of(const btMatrix3x3& matrix) {
    return {to_vec3(matrix[0]), to_vec3(matrix[1]), to_vec3(matrix[2])};
}

/// The linear and the angular part of a push, at the body's centre of mass.
std::pair<btVector3, btVector3> centred(const orr_push& given, const RigidBody& body) {
    const auto push = std::bit_cast<Push>(given);
    const btVector3 linear = to_bullet(push.linear);
    const btVector3 angular =
        to_bullet(push.angular) + (to_bullet(push.point) - body.centre()).cross(linear);
    if (!is_finite(linear) || !is_finite(angular)) {
        throw Error("a push must be finite");
    }
    return {linear, angular};
}

class Module {
public:
    using Provides = Interfaces<orr_physics, orr_contact_forces>;
    static constexpr Kind kind = Kind::inexact;

    explicit Module(Setup& setup)
        : host_(setup.abi()), jobs_(setup.jobs()), tables_(setup.world()),
          access_(tables_.access()), shapes_(setup.world(), setup.resources()),
          hooks_(setup.world()), abi_(table_for<orr_physics>(*this)),
          forces_abi_(table_for<orr_contact_forces>(*this)) {
        abi_.refresh = method<&Module::refresh>;
        abi_.cast_rays = method<&Module::cast_rays>;
        abi_.cast_ray_through = method<&Module::cast_ray_through>;
        abi_.cast_shapes = method<&Module::cast_shapes>;
        abi_.overlap = method<&Module::overlap>;
        abi_.read_mass = method<&Module::read_mass>;
        abi_.point_velocity = method<&Module::point_velocity>;
        abi_.apply_impulse = method<&Module::apply_impulse>;
        abi_.apply_force = method<&Module::apply_force>;
        abi_.add_hook = method<&Module::add_hook>;
        abi_.remove_hook = method<&Module::remove_hook>;
        abi_.draw_lines = method<&Module::draw_lines>;
        abi_.draw_shape = method<&Module::draw_shape>;
        forces_abi_.read_total = method<&Module::read_contact_force>;
        setup.provide(abi_);
        setup.provide(forces_abi_);
        add_systems(setup);
    }

    void drop_derived() { simulation_.reset(); }

private:
    void add_systems(Setup& setup) {
        setup.system("admit_scene", Phase::startup, [this] { admit(); }, {.access = access_});
        setup.system("check_scene", Phase::startup, [this] { current().joints().take_edits(); },
                     {.after = "admit_scene", .access = access_});
        setup.system("admit", Phase::physics, [this] { admit(); },
                     {.before = "step", .access = access_});
        setup.system(
            "step", Phase::physics,
            [this] { change([this](Simulation& simulation) { simulation.step(hooks_); }); },
            {.access = access_});
        setup.system("move", Phase::physics, [this] { move_bodiless(); },
                     {.after = "step", .access = access_});
    }

    void admit() const {
        tables_.bodies.each([&](std::uint32_t slot, const Body& body) {
            const Entity entity = tables_.world.entity_at(slot);
            const Parent* parent = tables_.parents.at(slot);
            if (body.kind == BodyKind::dynamic && parent != nullptr &&
                tables_.world.alive(parent->entity)) {
                throw tables_.error(entity, "a dynamic body cannot have a parent; remove the "
                                            "parent, or make the body kinematic");
            }
            if (tables_.transforms.at(slot) == nullptr) {
                tables_.transforms.attach(entity);
            }
            if (tables_.velocities.at(slot) == nullptr) {
                tables_.velocities.attach(entity);
            }
        });
    }

    void move_bodiless() const {
        const double seconds = 1.0 / tables_.clock.get().tick_rate;
        tables_.velocities.each([&](std::uint32_t slot, const Velocity& velocity) {
            if (is_moving(velocity) && tables_.bodies.at(slot) == nullptr) {
                if (Transform* transform = tables_.transforms.edit_at(slot)) {
                    glide(*transform, velocity, seconds);
                }
            }
        });
    }

    /// If `work` throws, Bullet's state is half changed, so it is dropped and later made anew.
    template <class Work> void change(const Work& work) {
        if (changing_) {
            throw Error("a hook cannot call the physics interface");
        }
        if (jobs_.in_parallel_loop()) {
            throw Error("physics must be refreshed before a parallel loop asks it anything");
        }
        const AccessScope scope(tables_.world, access_);
        if (simulation_ == nullptr) {
            simulation_ = std::make_unique<Simulation>(host_, tables_, shapes_);
        }
        changing_ = true;
        try {
            work(*simulation_);
        } catch (...) {
            changing_ = false;
            simulation_.reset();
            throw;
        }
        changing_ = false;
    }

    void refresh() {
        change([](Simulation& simulation) { simulation.refresh(); });
    }

    Simulation& current() {
        if (changing_ || simulation_ == nullptr || !simulation_->is_fresh()) {
            refresh();
        }
        return *simulation_;
    }

    const RigidBody& body_of(orr_entity entity) {
        const RigidBody* body = current().bodies().find(from_abi(entity)).body;
        if (body == nullptr) {
            throw tables_.error(from_abi(entity), "it has no body and no collider");
        }
        return *body;
    }

    template <class Find> void first_hits(std::uint32_t count, orr_hit* hits, const Find& find) {
        const Bodies& bodies = current().bodies();
        jobs_.parallel_for(count, casts_per_job, [&](std::uint32_t begin, std::uint32_t end) {
            for (std::uint32_t i = begin; i < end; ++i) {
                const std::vector<Hit> found = find(bodies, i);
                hits[i] = std::bit_cast<orr_hit>(found.empty() ? Hit{} : found.front());
            }
        });
    }

    void cast_rays(const orr_ray* rays, std::uint32_t count, orr_hit* hits) {
        first_hits(count, hits, [&](const Bodies& bodies, std::uint32_t i) {
            return hits_of(bodies, std::bit_cast<Ray>(rays[i]));
        });
    }

    void cast_shapes(const orr_probe* probes, std::uint32_t count, orr_hit* hits) {
        first_hits(count, hits, [&](const Bodies& bodies, std::uint32_t i) {
            return hits_of(bodies, shapes_, std::bit_cast<Probe>(probes[i]));
        });
    }

    void cast_ray_through(const orr_ray* ray, orr_hit* hits, std::uint32_t capacity,
                          std::uint32_t* count) {
        hand_over(hits_of(current().bodies(), std::bit_cast<Ray>(*ray)), hits, capacity, count);
    }

    void overlap(const orr_probe* probe, orr_hit* hits, std::uint32_t capacity,
                 std::uint32_t* count) {
        hand_over(overlaps_of(current().bodies(), shapes_, std::bit_cast<Probe>(*probe)), hits,
                  capacity, count);
    }

    void read_mass(orr_entity entity, orr_mass* mass) {
        const RigidBody& body = body_of(entity);
        const btMatrix3x3& axes = body.rigid.getWorldTransform().getBasis();
        *mass =
            std::bit_cast<orr_mass>(Mass{to_dvec3(body.centre()), to_float(body.rigid.getMass()),
                                         rows_of(axes.scaled(body.moments) * axes.transpose()),
                                         rows_of(body.inverse_inertia())});
    }

    void point_velocity(orr_entity entity, const double* point, float* velocity) {
        const RigidBody& body = body_of(entity);
        const btVector3 arm = btVector3(point[0], point[1], point[2]) - body.centre();
        const Vec3 carried = to_vec3(body.rigid.getVelocityInLocalPoint(arm));
        std::ranges::copy(std::array{carried.x, carried.y, carried.z}, velocity);
    }

    void apply_impulse(orr_entity entity, const orr_push* push) {
        const RigidBody& body = body_of(entity);
        const auto [linear, angular] = centred(*push, body);
        if (!body.is_dynamic()) {
            return;
        }
        const AccessScope scope(tables_.world, access_);
        if (Velocity* velocity = tables_.velocities.edit(body.plan.entity)) {
            const btVector3 ease = body.rigid.getLinearFactor() * body.rigid.getInvMass();
            *velocity = {to_vec3(to_bullet(velocity->linear) + ease * linear),
                         to_vec3(to_bullet(velocity->angular) + body.inverse_inertia() * angular)};
        } else {
            // A new body has no velocity until the step begins, so a force stands in.
            const double rate = tables_.clock.get().tick_rate;
            add_push(body, linear * rate, angular * rate);
        }
    }

    void apply_force(orr_entity entity, const orr_push* push) {
        const RigidBody& body = body_of(entity);
        const auto [linear, angular] = centred(*push, body);
        const AccessScope scope(tables_.world, access_);
        add_push(body, linear, angular);
    }

    void add_push(const RigidBody& body, btVector3 force, btVector3 torque) const {
        const Entity entity = body.plan.entity;
        if (const PushRow* row = tables_.pushes.at(entity.slot);
            row != nullptr && row->body == entity) {
            force += to_bullet(row->force);
            torque += to_bullet(row->torque);
        }
        tables_.pushes.put(entity.slot, {entity, to_vec3(force), to_vec3(torque)});
    }

    /// The manifolds keep the impulses of the last substep that solved them.
    void read_contact_force(orr_entity given, float* newtons) {
        const Entity collider = from_abi(given);
        double impulse = 0;
        for (const auto& [key, contact] : current().contacts().all()) {
            const bool counts =
                contact.enabled && (contact.a->entity == collider || contact.b->entity == collider);
            for (std::size_t i = 0; counts && i < contact.count(); ++i) {
                impulse += contact.at(i).m_appliedImpulse;
            }
        }
        const AccessScope scope(tables_.world, access_);
        *newtons = to_float(impulse * tables_.clock.get().tick_rate *
                            std::clamp(tables_.settings.get().substeps, 1U, 64U));
    }

    void add_hook(const orr_physics_hook* hook) { hooks_.add(*hook); }
    void remove_hook(std::string_view name) { hooks_.remove(name); }

    void draw_lines(std::uint32_t kinds, const orr_line_sink* sink) {
        Simulation& simulation = current();
        const AccessScope scope(tables_.world, access_);
        const std::vector lines = lines_of(simulation, kinds);
        sink->add(sink->user, same_layout<const orr_line>(lines.data()),
                  static_cast<std::uint32_t>(lines.size()));
    }

    void draw_shape(const orr_collider* collider, const orr_triangle_sink* sink) {
        const std::vector triangles =
            shapes_.geometry_of(std::bit_cast<Collider>(*collider), {1, 1, 1})->triangles();
        sink->add(sink->user, reinterpret_cast<const float*>(triangles.data()),
                  static_cast<std::uint32_t>(triangles.size()));
    }

    Host host_;
    Jobs jobs_;
    Tables tables_;
    Access access_;
    Shapes shapes_;
    Hooks hooks_;
    orr_physics abi_;
    orr_contact_forces forces_abi_;
    std::unique_ptr<Simulation> simulation_;
    bool changing_ = false;
};

} // namespace
} // namespace orrery::bullet

ORRERY_PLUGIN(orrery::bullet::Module, "physics_bullet", "0.1.0");
