#include "view.hpp"

#include "rule_reader.hpp"

#include <algorithm>
#include <cmath>

namespace orrery::swarm {
namespace {

constexpr double beats_a_second = 3;

/// A dart of length one that flies along -Z: two raised wings and a keel.
constexpr std::array<Vec3, 5> corners{
    {{0, 0, -0.5F}, {0, 0, 0.3F}, {-0.42F, 0.3F, 0.5F}, {0.42F, 0.3F, 0.5F}, {0, -0.2F, 0.4F}}};
constexpr std::array<std::uint32_t, 9> triangles{0, 2, 1, 0, 1, 3, 0, 4, 1};

Vec3 scaled(const Int3& parts, int bits) {
    return Vec3{static_cast<float>(parts[0]), static_cast<float>(parts[1]),
                static_cast<float>(parts[2])} /
           static_cast<float>(1 << bits);
}

/// shaders/draw.comp does the same.
MeshInstance instance_of(std::uint32_t id, const Boid& boid, const Looks& looks) {
    const std::size_t flock = boid.flock % Swarm::most_flocks;
    const Vec3 velocity = scaled(boid.velocity, Boid::velocity_bits);
    const Vec3 position =
        (scaled(boid.position, Boid::position_bits) - velocity * looks.lag) * looks.cell_size;

    const float quirk = static_cast<float>((id * 2654435761U) >> 16U) / 65536;
    const float phase = looks.beat + quirk;
    const float wings = 0.15F + 1.7F * std::abs(phase - std::floor(phase) - 0.5F);
    const Vec3 back = normalize(Vec3{0, 0, 1e-9F} - velocity);
    const Vec3 side = normalize(cross(up, back));
    const Vec3 x = side * looks.sizes[flock];
    const Vec3 y = cross(back, side) * (looks.sizes[flock] * wings);
    const Vec3 z = back * looks.sizes[flock];

    const Color color = looks.colors[flock];
    const float shade = 0.7F + 0.3F * quirk;
    return {
        {{{x.x, y.x, z.x, position.x}, {x.y, y.y, z.y, position.y}, {x.z, y.z, z.z, position.z}}},
        {color.r * shade, color.g * shade, color.b * shade}};
}

} // namespace

View::View(Host host, World world, const std::unique_ptr<GpuBackend>& gpu)
    : host_(host), gpu_(&gpu), clock_(world), swarm_(world), flocks_(world), boids_(world),
      mesh_(host, {.roughness = 0.6F, .double_sided = true}),
      feed_(host, [this](float lag) { draw(lag); }, Access::of(swarm_, flocks_, boids_)) {
    mesh_.write({.positions = corners, .indices = triangles});
}

void View::draw(float lag) {
    if (*gpu_) {
        draw_from_device(looks(lag));
    } else {
        draw_from_table(looks(lag));
    }
}

Looks View::looks(float lag) const {
    const WorldClock& clock = clock_.get();
    const double beats = (static_cast<double>(clock.tick) - lag) / clock.tick_rate * beats_a_second;
    Looks looks{.cell_size = swarm_.get().view_radius,
                .lag = lag,
                .beat = static_cast<float>(beats - std::floor(beats))};
    const Flocks flocks = flocks_by_number(flocks_);
    std::ranges::transform(flocks, looks.colors.begin(), &SwarmFlock::color);
    std::ranges::transform(flocks, looks.sizes.begin(), &SwarmFlock::size);
    return looks;
}

void View::draw_from_table(const Looks& looks) {
    if (capacity_ != boids_.size()) {
        capacity_.reset();
        batch_.emplace(host_, boids_.size(), mesh_);
        capacity_ = boids_.size();
    }
    instances_.clear();
    boids_.each([&](std::uint32_t id, const Boid& boid) {
        if (boid.dead_for == 0) {
            instances_.push_back(instance_of(id, boid, looks));
        }
    });
    batch_->write(0, instances_);
    batch_->show(static_cast<std::uint32_t>(instances_.size()), low_corner_of(swarm_.get()));
}

void View::draw_from_device(const Looks& looks) {
    // A batch checks its last source, which may be a back end's that is gone, so it is made anew.
    capacity_.reset();
    batch_.emplace(host_, 0, mesh_);

    const float margin = std::ranges::max(looks.sizes) + looks.cell_size / 4;
    const Vec3 size = narrow(size_of(swarm_.get()));
    orr_gl_instance_source source = (*gpu_)->draw(boids_, looks);
    source.bounds = {{-margin, -margin, -margin},
                     {size.x + margin, size.y + margin, size.z + margin}};
    batch_->draw_from(source);
    batch_->show(boids_.size(), low_corner_of(swarm_.get()));
}

} // namespace orrery::swarm
