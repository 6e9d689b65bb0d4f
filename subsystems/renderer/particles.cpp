#include "particles.hpp"

#include <orrery/abi/random.h>

#include <algorithm>
#include <cmath>

namespace orrery::renderer {
namespace {

/// A particle's own random numbers. Each has a fixed use, so that no setting disturbs another.
class Lot {
public:
    enum Use : std::uint8_t { lifetime, speed, tilt, turn, x, y, z, angle, spin };

    Lot(std::uint64_t draws, std::uint64_t number) : state_(orr_splitmix64(draws, number)) {}

    [[nodiscard]] float unit(Use use) const { return orr_random_unit(orr_splitmix64(state_, use)); }
    [[nodiscard]] float either_way(Use use) const { return 2 * unit(use) - 1; }

private:
    std::uint64_t state_;
};

/// Even over the cone's cap, or over its arc in the plane.
Vec3 direction_of(const Emitter& emitter, const Lot& lot) {
    if (emitter.planar) {
        const float tilt = emitter.cone * lot.either_way(Lot::tilt);
        return {std::sin(tilt), std::cos(tilt), 0};
    }
    const float height = std::lerp(1.0F, std::cos(emitter.cone), lot.unit(Lot::tilt));
    const float radius = std::sqrt(std::max(1 - height * height, 0.0F));
    const float turn = pi * lot.either_way(Lot::turn);
    return {radius * std::cos(turn), height, radius * std::sin(turn)};
}

/// The solution of x'' = gravity - drag * x' that starts at zero.
Vec3 flight(Vec3 velocity, Vec3 gravity, double drag, double age) {
    const bool slight = drag * age < 1e-6;
    const double coasted = slight ? age : -std::expm1(-drag * age) / drag;
    const double fallen = slight ? age * age / 2 : (age - coasted) / drag;
    return velocity * static_cast<float>(coasted) + gravity * static_cast<float>(fallen);
}

/// From where the emitter is now. It is taken to have always moved as it does now.
Vec3 offset_of(const Emitter& emitter, const Source& source, const Lot& lot, float age) {
    const Vec3 birthplace =
        emitter.half_extents *
        Vec3{lot.either_way(Lot::x), lot.either_way(Lot::y), lot.either_way(Lot::z)};
    const float speed = emitter.speed * (1 - emitter.variation * lot.unit(Lot::speed));
    const Vec3 launch = source.place.rotation * direction_of(emitter, lot) * speed;
    return source.place.rotation * (birthplace * source.place.scale) +
           flight(launch, emitter.gravity, emitter.drag, age) -
           source.velocity * ((1 - emitter.follow) * age);
}

Color mix(Color from, Color to, float share) {
    return {std::lerp(from.r, to.r, share), std::lerp(from.g, to.g, share),
            std::lerp(from.b, to.b, share), std::lerp(from.a, to.a, share)};
}

void add_particle(const Emitter& emitter, const Source& source, std::uint64_t number, float age,
                  std::vector<Card>& cards) {
    const Lot lot(source.draws, number);
    const float life = age / (emitter.lifetime * (1 - emitter.variation * lot.unit(Lot::lifetime)));
    if (!(life < 1)) {
        return;
    }

    const DVec3 position = source.place.position + widen(offset_of(emitter, source, lot, age));
    const float size = std::lerp(emitter.start_size, emitter.end_size, life);
    const float aspect = source.cell.texture != 0 ? source.cell.size.x / source.cell.size.y : 1;
    const float angle = emitter.spin > 0 ? pi * lot.either_way(Lot::angle) +
                                               emitter.spin * lot.either_way(Lot::spin) * age
                                         : 0;
    const glm::vec3 across(std::cos(angle), std::sin(angle), 0);
    cards.push_back({.position = {position.x, position.y, position.z},
                     .right = across * (size * aspect),
                     .up = glm::vec3(-across.y, across.x, 0) * size,
                     .cell = source.cell,
                     .color = mix(emitter.start_color, emitter.end_color, life),
                     .order = emitter.order,
                     .softness = emitter.planar ? 0 : size / 2,
                     .billboard = true,
                     .additive = emitter.additive});
}

/// The stream's particle `n` is born at `n / rate`. Its number comes after those of any burst.
std::size_t add_stream(const Emitter& emitter, const Source& source, std::vector<Card>& cards) {
    const double rate = emitter.rate;
    double end = std::floor(source.seconds * rate) + 1;
    if (emitter.duration > 0) {
        end = std::min(end, std::ceil(emitter.duration * rate));
    }
    const double first = std::max({std::floor((source.seconds - emitter.lifetime) * rate),
                                   end - Emitter::most_particles, 0.0});
    const bool countable = first < end && end < 0x1p53;
    if (!countable) {
        return 0;
    }
    for (auto n = static_cast<std::uint64_t>(first); n < static_cast<std::uint64_t>(end); ++n) {
        const double age = std::max(source.seconds - static_cast<double>(n) / rate, 0.0);
        add_particle(emitter, source, Emitter::most_particles + n, static_cast<float>(age), cards);
    }
    return static_cast<std::size_t>(end - first);
}

} // namespace

std::size_t add_particles(const Emitter& emitter, const Source& source, std::vector<Card>& cards) {
    if (source.seconds < 0) {
        return 0;
    }
    const std::uint32_t burst =
        source.seconds < emitter.lifetime ? std::min(emitter.burst, Emitter::most_particles) : 0;
    for (std::uint32_t n = 0; n < burst; ++n) {
        add_particle(emitter, source, n, static_cast<float>(source.seconds), cards);
    }
    return burst + (emitter.rate > 0 ? add_stream(emitter, source, cards) : 0);
}

} // namespace orrery::renderer
