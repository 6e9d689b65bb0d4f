// Drops seeded balls into the scene: `balls.count` at the start, and ten more for each press of the
// action "spawn".
#include <orrery/components/audio.hpp>
#include <orrery/components/physics.hpp>
#include <orrery/components/rendering.hpp>
#include <orrery/plugin.hpp>

#include <array>
#include <cstdint>

namespace {

using namespace orrery;

struct BallSettings {
    std::uint32_t count = 40; ///< How many balls the scene starts with.
};
ORRERY_SINGLETON(BallSettings, "balls", (count, .max = 1000000));

constexpr std::uint32_t balls_per_press = 10;

/// Balls start on a grid of this many columns and rows, in layers, so that none overlap.
constexpr std::uint32_t columns = 6;
constexpr float spacing = 1.2F;

constexpr std::array<Color, 6> palette{{{0.85F, 0.10F, 0.08F},
                                        {0.95F, 0.42F, 0.04F},
                                        {0.92F, 0.75F, 0.08F},
                                        {0.10F, 0.58F, 0.20F},
                                        {0.06F, 0.33F, 0.85F},
                                        {0.45F, 0.14F, 0.72F}}};

constexpr std::string_view knock = "recipe:synth?wave=sine&frequency=330&slide=250&decay=0.14"
                                   "&wave=noise&decay=0.02&low_pass=3000&volume=0.4";

class Balls {
public:
    using Needs = Interfaces<orr_input>;

    explicit Balls(Setup& setup)
        : entities_(setup.world()), transforms_(entities_), velocities_(entities_),
          bodies_(entities_), colliders_(entities_), models_(entities_), sounds_(entities_) {
        const SystemOptions options{.access = Access::of(entities_, transforms_, velocities_,
                                                         bodies_, colliders_, models_, sounds_)};

        setup.system(
            "fill", Phase::startup,
            [this](const Tick& tick, const BallSettings& settings) { drop(tick, settings.count); },
            options);
        setup.system(
            "spawn", Phase::logic,
            [this, input = setup.input()](const Tick& tick) {
                if (input.action("spawn").pressed()) {
                    drop(tick, balls_per_press);
                }
            },
            options);
    }

private:
    void drop(const Tick& tick, std::uint32_t count) const {
        std::uint32_t cell = tick.random("balls.first_cell").below(columns * columns);
        for (const Entity ball : entities_.spawn(count)) {
            Random random = tick.random("balls", cell);
            const Vec3 jitter{random.between(-0.1F, 0.1F), random.between(-0.1F, 0.1F),
                              random.between(-0.1F, 0.1F)};
            transforms_.attach(ball, {.position = widen(centre_of(cell++) + jitter)});
            velocities_.attach(ball, {.linear = {random.between(-3, 3), random.between(-2, 2),
                                                 random.between(-3, 3)}});
            bodies_.attach(ball, {.angular_damping = 2});
            const float radius = random.between(0.2F, 0.5F);
            colliders_.attach(ball, {.radius = radius, .restitution = random.between(0.3F, 0.7F)});
            models_.attach(ball, {.color = palette[random.below(palette.size())]});
            sounds_.attach(ball, {.file = {entities_.store(knock)},
                                  .full_impulse = 4000,
                                  .pitch = 0.35F / radius,
                                  .radius = 6});
        }
    }

    static Vec3 centre_of(std::uint32_t cell) {
        constexpr float middle = (columns - 1) / 2.0F;
        const std::uint32_t row = cell / columns % columns;
        const std::uint32_t layer = cell / (columns * columns);
        return {(static_cast<float>(cell % columns) - middle) * spacing,
                3 + static_cast<float>(layer) * spacing,
                (static_cast<float>(row) - middle) * spacing};
    }

    Entities entities_;
    Write<Transform> transforms_;
    Write<Velocity> velocities_;
    Write<Body> bodies_;
    Write<Collider> colliders_;
    Write<Model> models_;
    Write<ImpactSound> sounds_;
};

} // namespace

ORRERY_PLUGIN(Balls, "balls", "1.0.0");
