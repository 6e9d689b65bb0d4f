// Position-based dynamics in many substeps of one iteration each. The idea is that of Macklin and
// others, in "Small Steps in Physics Simulation" (2019).
#include "solver.hpp"

#include "grid.hpp"

#include <algorithm>

namespace cloth {
namespace {

using namespace orrery;

constexpr double air_density = 1.2;
constexpr double face_drag = 1.2;  ///< The drag coefficient of air that meets the cloth head on,
constexpr double skin_drag = 0.06; ///< and of air that runs along it.
constexpr double still_air = 0.5;  ///< Added to the air's speed, so that a slow swing ends too.
constexpr double escape_speed = 1; ///< At which a point leaves a collider that it lies in.

/// A point as the solver sees it.
struct Particle {
    DVec3 position;
    DVec3 previous;
    DVec3 velocity;
    DVec3 normal;
    DVec3 wind;
    double inverse_mass = 0; ///< Zero if it is pinned.
};

/// A plane that stands for a collider near a particle, throughout the tick.
struct Obstacle {
    std::uint32_t particle = 0;
    DVec3 normal;
    double offset = 0; ///< The least that `dot(position, normal)` may be.
    DVec3 velocity;
};

DVec3 start_position(const Cloth& cloth, const Transform& place, std::uint32_t point) {
    return place.position + place.rotation * flat_position(cloth, point);
}

/// The eddies are two waves that travel through the world.
DVec3 wind_at(const Surroundings& around, DVec3 place) {
    const DVec3 mean = widen(around.wind.velocity + around.wind.gust);
    const double sway = orrery::sin(dot(place, {4.1, 1.9, 1.3}) - 11 * around.time);
    const double swell = orrery::sin(dot(place, {1.7, -2.3, 2.9}) - 4.3 * around.time);
    return mean + DVec3{swell / 2, swell / 2, sway} * (length(mean) * around.wind.turbulence);
}

std::vector<Particle> make_particles(const Cloth& cloth, const Surroundings& around,
                                     std::span<const Point> points) {
    const double mass = double{cloth.density} * cloth.size.x * cloth.size.y / cloth.points.count;
    const std::vector<DVec3> normals = normals_of(cloth, points);
    std::vector<Particle> particles(points.size());
    for (std::uint32_t i = 0; i < points.size(); ++i) {
        const auto [position, velocity] = points[i];
        if (is_pinned(cloth, i)) {
            const DVec3 way = start_position(cloth, around.place, i) - position;
            particles[i] = {.position = position, .velocity = way / around.dt};
        } else {
            particles[i] = {position, {}, velocity, normals[i], wind_at(around, position),
                            1 / mass};
        }
    }
    return particles;
}

/// Asks physics, whichever subsystem that is, what each particle could reach in this tick.
std::vector<Obstacle> find_obstacles(const Cloth& cloth, const Surroundings& around,
                                     std::span<const Particle> particles) {
    std::vector<Obstacle> obstacles;
    for (std::uint32_t i = 0; i < particles.size(); ++i) {
        const Particle& particle = particles[i];
        if (particle.inverse_mass == 0) {
            continue;
        }
        const double reach = 2 * length(particle.velocity) * around.dt + cloth.thickness;
        const Probe probe{.collider = {.radius = cloth.thickness},
                          .transform = {.position = particle.position},
                          .distance = static_cast<float>(reach),
                          .filter = {.ignore = around.entity}};
        for (const Hit& hit : around.physics.overlap(probe)) {
            const DVec3 normal = widen(hit.normal);
            const DVec3 velocity = widen(around.physics.point_velocity(hit.body, hit.point));

            // Physics has stepped already, so the plane starts from where the collider was.
            const double surface = dot(hit.point - velocity * around.dt, normal) + cloth.thickness;
            const double gentle = dot(particle.position, normal) + escape_speed * around.dt;
            obstacles.push_back({i, normal, std::min(surface, gentle), velocity});
        }
    }
    return obstacles;
}

/// Drag takes a share of the air's speed that stays below one, however light the cloth.
void blow(Particle& particle, double density, double dt) {
    const DVec3 air = particle.wind - particle.velocity;
    const DVec3 head_on = particle.normal * dot(air, particle.normal);
    const double rate = air_density / 2 * (length(air) + still_air) / density * dt;
    particle.velocity +=
        (head_on * face_drag + (air - head_on) * skin_drag) * (rate / (1 + rate * face_drag));
}

void move_freely(const Cloth& cloth, DVec3 gravity, double dt, std::span<Particle> particles) {
    for (Particle& particle : particles) {
        if (particle.inverse_mass > 0) {
            particle.velocity += gravity * dt;
            blow(particle, cloth.density, dt);
        }
        particle.previous = particle.position;
        particle.position += particle.velocity * dt;
    }
}

void pull_links(const Cloth& cloth, double dt, std::span<Particle> particles) {
    const auto spring = [&](double compliance) {
        return [particles, softness = compliance / (dt * dt)](int first, int second, double rest) {
            Particle& a = particles[first];
            Particle& b = particles[second];
            const DVec3 apart = b.position - a.position;
            const double distance = length(apart);
            const double divisor = distance * (a.inverse_mass + b.inverse_mass + softness);
            if (divisor > 0) {
                const DVec3 pull = apart * ((distance - rest) / divisor);
                a.position += pull * a.inverse_mass;
                b.position -= pull * b.inverse_mass;
            }
        };
    };
    each_link(cloth, 2, 0, spring(cloth.bend_compliance));
    each_link(cloth, 0, 2, spring(cloth.bend_compliance));
    each_link(cloth, 1, 1, spring(cloth.shear_compliance));
    each_link(cloth, -1, 1, spring(cloth.shear_compliance));
    each_thread(cloth, spring(0));
}

/// Friction takes back a part of the slip that grows with the push, as Coulomb's law has it.
void push_out(Particle& particle, const Obstacle& obstacle, double friction, double dt) {
    const double depth = obstacle.offset - dot(particle.position, obstacle.normal);
    if (depth > 0) {
        const DVec3 moved = particle.position - particle.previous - obstacle.velocity * dt;
        const DVec3 slip = moved - obstacle.normal * dot(moved, obstacle.normal);
        particle.position += obstacle.normal * depth;
        particle.position -= normalize(slip) * std::min(length(slip), friction * depth);
    }
}

} // namespace

void lay_flat(const Cloth& cloth, const Transform& place, std::span<Point> points) {
    for (std::uint32_t i = 0; i < points.size(); ++i) {
        points[i] = {.position = start_position(cloth, place, i)};
    }
}

void advance(const Cloth& cloth, const Surroundings& around, std::span<Point> points) {
    std::vector<Particle> particles = make_particles(cloth, around, points);
    std::vector<Obstacle> obstacles = find_obstacles(cloth, around, particles);

    const double dt = around.dt / cloth.substeps;
    for (std::uint32_t substep = 0; substep < cloth.substeps; ++substep) {
        move_freely(cloth, widen(around.gravity), dt, particles);
        pull_links(cloth, dt, particles);
        for (Obstacle& obstacle : obstacles) {
            obstacle.offset += dot(obstacle.velocity, obstacle.normal) * dt;
            push_out(particles[obstacle.particle], obstacle, cloth.friction, dt);
        }
        for (Particle& particle : particles) {
            particle.velocity = (particle.position - particle.previous) * (1 / dt);
        }
    }

    std::ranges::transform(particles, points.begin(), [](const Particle& particle) {
        return Point{particle.position, particle.velocity};
    });
}

} // namespace cloth
