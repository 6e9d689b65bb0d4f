// Queries, pushes and hooks of the rigid-body subsystem. <orrery/abi/physics.h> has the contract of
// each call, and each struct here has the layout of its namesake there.
#pragma once

#include <orrery/abi/physics.h>
#include <orrery/components/physics.hpp>
#include <orrery/lines.hpp>
#include <orrery/world.hpp>

#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

ORRERY_INTERFACE(orr_physics, ORR_PHYSICS_ID);

namespace orrery {

struct ColliderFilter {
    std::uint32_t mask = 0;
    std::uint32_t flags = 0;
    Entity ignore;
};

struct Ray {
    DVec3 origin;
    Vec3 direction = forward;
    float distance = 1000;
    ColliderFilter filter;
};

struct Probe {
    Collider collider;
    Transform transform;
    Vec3 direction = forward;
    float distance = 0;
    ColliderFilter filter;
};

struct Hit {
    Entity collider;
    Entity body;
    DVec3 point;
    Vec3 normal;
    float distance = 0;

    explicit operator bool() const { return static_cast<bool>(collider); }
};

struct Mass {
    DVec3 centre;
    float mass = 0;
    std::array<Vec3, 3> inertia;
    std::array<Vec3, 3> inverse_inertia;
    std::uint32_t padding = 0;
};

struct Push {
    DVec3 point;
    Vec3 linear;
    Vec3 angular;
};

struct HookedContact {
    Entity own;
    Entity other;
    DVec3 point;
    Vec3 normal;
    float separation = 0;
    float friction = 0;
    float restitution = 0;
    Vec3 surface_velocity;
    bool enabled = true;
    bool was_disabled = false;
    Padding<2> padding;
};

struct SubstepBody {
    Entity entity;
    DVec3 centre;
    Quat rotation;
    Velocity velocity;
    float mass = 0;
    Vec3 force;
    Vec3 torque;
    std::uint32_t padding = 0;
};

using Triangle = std::array<Vec3, 3>;

/// Views a struct as the one of the other language that has its layout.
template <class To, class From> To* same_layout(From* pointer) {
    static_assert(sizeof(To) == sizeof(From) && alignof(To) == alignof(From));
    return reinterpret_cast<To*>(pointer);
}

/// A plugin that uses it lists `orr_physics` in its `Needs`.
class Physics {
public:
    explicit Physics(const orr_physics& physics) : physics_(&physics) {}

    [[nodiscard]] const orr_physics& abi() const { return *physics_; }

    void refresh() const { call(*physics_, &orr_physics::refresh); }

    /// One hit for each ray, which is false for a miss.
    [[nodiscard]] std::vector<Hit> cast(std::span<const Ray> rays) const {
        std::vector<Hit> hits(rays.size());
        first_hits<orr_ray>(&orr_physics::cast_rays, rays, hits.data());
        return hits;
    }

    [[nodiscard]] std::vector<Hit> cast(std::span<const Probe> probes) const {
        std::vector<Hit> hits(probes.size());
        first_hits<orr_probe>(&orr_physics::cast_shapes, probes, hits.data());
        return hits;
    }

    [[nodiscard]] Hit cast(const Ray& ray) const {
        Hit hit;
        first_hits<orr_ray>(&orr_physics::cast_rays, std::span(&ray, 1), &hit);
        return hit;
    }

    [[nodiscard]] Hit cast(const Probe& probe) const {
        Hit hit;
        first_hits<orr_probe>(&orr_physics::cast_shapes, std::span(&probe, 1), &hit);
        return hit;
    }

    [[nodiscard]] std::vector<Hit> cast_through(const Ray& ray) const {
        return all_hits(&orr_physics::cast_ray_through, same_layout<const orr_ray>(&ray));
    }

    [[nodiscard]] std::vector<Hit> overlap(const Probe& probe) const {
        return all_hits(&orr_physics::overlap, same_layout<const orr_probe>(&probe));
    }

    [[nodiscard]] Mass mass(Entity body) const {
        orr_mass mass{};
        call(*physics_, &orr_physics::read_mass, to_abi(body), &mass);
        return std::bit_cast<Mass>(mass);
    }

    [[nodiscard]] Vec3 point_velocity(Entity body, DVec3 point) const {
        const std::array place{point.x, point.y, point.z};
        std::array<float, 3> velocity{};
        call(*physics_, &orr_physics::point_velocity, to_abi(body), place.data(), velocity.data());
        return std::bit_cast<Vec3>(velocity);
    }

    void apply_impulse(Entity body, const Push& push) const {
        call(*physics_, &orr_physics::apply_impulse, to_abi(body),
             same_layout<const orr_push>(&push));
    }

    void apply_force(Entity body, const Push& push) const {
        call(*physics_, &orr_physics::apply_force, to_abi(body),
             same_layout<const orr_push>(&push));
    }

    /// `kinds` is a set of ORR_LINES flags.
    [[nodiscard]] std::vector<Line> lines(std::uint32_t kinds) const {
        std::vector<Line> lines;
        const orr_line_sink sink{&lines, append<Line>};
        call(*physics_, &orr_physics::draw_lines, kinds, &sink);
        return lines;
    }

    [[nodiscard]] std::vector<Triangle> triangles(const Collider& collider) const {
        std::vector<Triangle> triangles;
        const orr_triangle_sink sink{&triangles, append<Triangle>};
        call(*physics_, &orr_physics::draw_shape, same_layout<const orr_collider>(&collider),
             &sink);
        return triangles;
    }

private:
    template <class T, class Abi>
    static void append(void* list, const Abi* items, std::uint32_t count) noexcept {
        auto& to = *static_cast<std::vector<T>*>(list);
        const auto* first = reinterpret_cast<const T*>(items);
        to.insert(to.end(), first, first + count);
    }

    template <class Abi, class Function, class Cast, std::size_t Extent>
    void first_hits(Function function, std::span<const Cast, Extent> casts, Hit* hits) const {
        call(*physics_, function, same_layout<const Abi>(casts.data()),
             static_cast<std::uint32_t>(casts.size()), same_layout<orr_hit>(hits));
    }

    template <class Function, class Abi>
    std::vector<Hit> all_hits(Function function, const Abi* query) const {
        std::vector<Hit> hits;
        std::uint32_t count = 16;
        while (count > hits.size()) {
            hits.resize(count);
            call(*physics_, function, query, same_layout<orr_hit>(hits.data()), count, &count);
        }
        hits.resize(count);
        return hits;
    }

    const orr_physics* physics_;
};

/// Has physics call a plugin's code in each step, for as long as this lives.
class PhysicsHook {
public:
    /// Either may be empty.
    struct Calls {
        std::function<void(HookedContact&)> adjust_contact;
        std::function<void(float seconds, SubstepBody&)> add_force;
    };

    /// `component` picks the entities, and `access` lists what else the calls read.
    PhysicsHook(Physics physics, std::string name, orr_table component, Calls calls,
                Access access = {})
        : physics_(&physics.abi()), name_(std::move(name)), calls_(std::move(calls)) {
        access.reads.push_back(component);
        const orr_physics_hook hook{sizeof hook,
                                    component,
                                    to_abi(name_),
                                    access.abi(),
                                    &calls_,
                                    calls_.adjust_contact ? adjust_contact : nullptr,
                                    calls_.add_force ? add_forces : nullptr};
        call(*physics_, &orr_physics::add_hook, &hook);
    }
    PhysicsHook(const PhysicsHook&) = delete;
    PhysicsHook& operator=(const PhysicsHook&) = delete;
    ~PhysicsHook() { physics_->remove_hook(physics_, to_abi(name_)); }

private:
    static orr_status adjust_contact(void* calls, orr_contact* contact, orr_error* error) {
        return guard(error, [&] {
            static_cast<Calls*>(calls)->adjust_contact(*same_layout<HookedContact>(contact));
        });
    }

    static orr_status add_forces(void* calls, float seconds, orr_substep_body* bodies,
                                 std::uint32_t count, orr_error* error) {
        return guard(error, [&] {
            for (SubstepBody& body : std::span(same_layout<SubstepBody>(bodies), count)) {
                static_cast<Calls*>(calls)->add_force(seconds, body);
            }
        });
    }

    const orr_physics* physics_;
    std::string name_;
    Calls calls_;
};

} // namespace orrery
