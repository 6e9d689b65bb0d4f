#pragma once

#include "hooks.hpp"
#include "queries.hpp"
#include "simulation.hpp"

#include <orrery/contact_forces.hpp>
#include <orrery/physics.hpp>
#include <orrery/plugin.hpp>

#include <memory>

namespace orrery::physics {

/// Owns the simulation, and serves `orrery.physics/1` and `orrery.contact_forces/1` from it.
class PhysicsInterface {
public:
    explicit PhysicsInterface(const Setup& setup);
    PhysicsInterface(const PhysicsInterface&) = delete;
    PhysicsInterface& operator=(const PhysicsInterface&) = delete;
    ~PhysicsInterface() = default;

    [[nodiscard]] const orr_physics& abi() const { return abi_; }
    [[nodiscard]] const orr_contact_forces& forces_abi() const { return forces_abi_; }
    [[nodiscard]] const Access& access() const { return access_; }

    void step();
    void refresh();

    /// Throws if a body, a collider or a joint is bad.
    void check_scene();
    void drop_derived() { simulation_.reset(); }

private:
    /// Work that fails takes the half-updated simulation with it.
    template <class Work> void update(const Work& work);

    /// The simulation, refreshed if this is the system's first call.
    const Simulation& current();

    Queries queries();
    const Object& body_of(orr_entity entity);

    template <class Cast> void cast_each(const Cast* casts, std::uint32_t count, orr_hit* hits);

    void cast_rays(const orr_ray* rays, std::uint32_t count, orr_hit* hits);
    void cast_ray_through(const orr_ray* ray, orr_hit* hits, std::uint32_t capacity,
                          std::uint32_t* count);
    void cast_shapes(const orr_probe* probes, std::uint32_t count, orr_hit* hits);
    void overlap(const orr_probe* probe, orr_hit* hits, std::uint32_t capacity,
                 std::uint32_t* count);
    void read_mass(orr_entity entity, orr_mass* mass);
    void point_velocity(orr_entity entity, const double* point, float* velocity);
    void read_contact_force(orr_entity collider, float* newtons);
    void apply_impulse(orr_entity entity, const orr_push* push);
    void apply_force(orr_entity entity, const orr_push* push);
    void add_hook(const orr_physics_hook* hook) { hooks_.add(*hook); }
    void remove_hook(std::string_view name) { hooks_.remove(name); }
    void draw_lines(std::uint32_t kinds, const orr_line_sink* sink);
    void draw_shape(const orr_collider* collider, const orr_triangle_sink* sink);

    const Setup* setup_;
    Jobs jobs_;
    Tables tables_;
    Access access_;
    ShapeLibrary shapes_;
    Hooks hooks_;
    std::unique_ptr<Simulation> simulation_;
    bool updating_ = false;
    bool warned_of_lines_ = false;
    orr_physics abi_;
    orr_contact_forces forces_abi_;
};

} // namespace orrery::physics
