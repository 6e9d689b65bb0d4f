// The standard tables of sprites, particles and the HUD. <orrery/abi/components/overlays.h> has
// them for C, and docs/guides/sprites.md says what they do.
#pragma once

#include <orrery/reflect.hpp>

#include <algorithm>
#include <array>
#include <cstdint>

namespace orrery {

/// A part of an image, in pixels from its top left corner: x, y, width and height. A width or a
/// height of zero reaches the image's edge.
using ImageRegion = std::array<std::uint32_t, 4>;

enum class FlipbookMode : std::uint32_t { loop, once, ping_pong };
ORRERY_ENUM(FlipbookMode, loop, once, ping_pong);

/// An unlit picture in its transform's xy plane.
struct Sprite {
    ResourceName image; ///< With none, a plain rectangle: of the region's size, else of one metre.

    /// Cell 0: x, y, width and height, in pixels from the top left. A zero width or height reaches
    /// the edge. The other cells follow to its right, and then in rows below.
    ImageRegion region{};

    std::uint64_t start_tick = 0; ///< When the flipbook begins. Set it to restart that.
    std::uint32_t first_cell = 0;
    std::uint32_t frames = 1; ///< The flipbook shows this many cells, from `first_cell` on.
    float frames_per_second = 10;
    FlipbookMode mode = FlipbookMode::loop;

    float pixels_per_metre = 100; ///< The transform's scale multiplies the size that this gives.
    Vec2 pivot{0.5F, 0.5F}; ///< The point at the entity, from bottom left (0, 0) to top right.
    Vec2 tiles{1, 1}; ///< How often the cell repeats, across and down. The sprite grows by as much.
    Color color;      ///< Tint and opacity.
    std::int32_t order = 0; ///< A higher one covers a lower one. Within one, the nearer covers.
    bool flip_x = false;    ///< Mirrors it about the pivot.
    bool flip_y = false;    ///< Likewise.
    bool smooth = false;    ///< Filters the image, with mipmaps: for art that is not pixel art.
    bool billboard = false; ///< Faces the camera, whatever the transform's rotation.
    Padding<4> padding;
};
ORRERY_REFLECT(Sprite, "sprite", ORR_TABLE_COMPONENT, 0, image, region, start_tick, first_cell,
               (frames, .min = 1), (frames_per_second, .min = 0), mode,
               (pixels_per_metre, .above = 0), pivot, (tiles, .above = 0), (color, .min = 0), order,
               flip_x, flip_y, smooth, billboard, padding);

/// The cell that a sprite shows at a tick. Simulation code may call it.
inline std::uint64_t cell_at(const Sprite& sprite, std::uint64_t tick, std::uint32_t tick_rate) {
    const auto ticks = static_cast<double>(tick - std::min(tick, sprite.start_tick));
    const double turns = ticks * sprite.frames_per_second / tick_rate;
    const auto turn = turns > 0 ? static_cast<std::uint64_t>(std::min(turns, 1e18)) : 0;
    const std::uint64_t last = std::max(sprite.frames, 1U) - 1;

    if (sprite.mode == FlipbookMode::once || last == 0) {
        return sprite.first_cell + std::min(turn, last);
    }
    if (sprite.mode == FlipbookMode::ping_pong) {
        const std::uint64_t step = turn % (2 * last);
        return sprite.first_cell + std::min(step, 2 * last - step);
    }
    return sprite.first_cell + turn % (last + 1);
}

/// Particles that leave along its transform's +Y. Each is a function of the world's seed, the
/// entity, this row and the time, and has no state.
struct Emitter {
    /// Of the newest particles, no more than this many are drawn.
    static constexpr std::uint32_t most_particles = 100'000;

    ResourceName image;   ///< With none, a soft disc.
    ImageRegion region{}; ///< As for a sprite.

    std::uint64_t start_tick = 0; ///< Code that spawns an emitter sets this to the present tick.
    float rate = 0;               ///< Particles a second.
    float duration = 0;           ///< The seconds for which `rate` holds. Zero is for ever.
    std::uint32_t burst = 0;      ///< Particles that are all born at `start_tick`.
    std::uint32_t seed = 0;       ///< Mixed with the world's seed and the entity's id.

    float lifetime = 1;
    float speed = 1;
    float variation = 0; ///< The greatest share by which a lifetime or a speed falls short.
    float cone = 0.4F;   ///< The greatest angle from +Y; pi is every direction.
    Vec3 half_extents;   ///< Of the box in which they are born. The scale multiplies this alone.
    Vec3 gravity;        ///< Along the world's axes.
    float drag = 0;      ///< The acceleration is `gravity - drag * velocity`.

    /// Gives each a random angle, and turns it at up to this many radians a second.
    float spin = 0;

    /// The share of the entity's velocity that they keep: 0 leaves a trail, and 1 rides along.
    float follow = 0;

    float start_size = 0.1F; ///< A particle's height at its birth.
    float end_size = 0.1F;   ///< At its death. It changes evenly between the two.
    Color start_color;
    Color end_color{1, 1, 1, 0}; ///< Likewise.

    std::int32_t order = 0; ///< Among sprites and other emitters.
    bool additive = false;  ///< They add light to what is behind them, as fire does.
    bool planar = false;    ///< They leave in the transform's xy plane, for a 2D game.
    bool smooth = false;    ///< As for a sprite.
    Padding<5> padding;
};
ORRERY_REFLECT(Emitter, "emitter", ORR_TABLE_COMPONENT, 0, image, region, start_tick,
               (rate, .min = 0, .max = 1e6), (duration, .min = 0),
               (burst, .max = Emitter::most_particles), seed, (lifetime, .above = 0),
               (speed, .min = 0), (variation, .min = 0, .max = 1), (cone, .min = 0, .max = 3.1416),
               (half_extents, .min = 0), gravity, (drag, .min = 0), (spin, .min = 0),
               (follow, .min = 0, .max = 1), (start_size, .min = 0), (end_size, .min = 0),
               (start_color, .min = 0), (end_color, .min = 0), order, additive, planar, smooth,
               padding);

// GCC takes a scoped enumerator for a shadow of the constant `right`.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
enum class HudAnchor : std::uint32_t {
    top_left,
    top,
    top_right,
    left,
    center,
    right,
    bottom_left,
    bottom,
    bottom_right
};
ORRERY_ENUM(HudAnchor, top_left, top, top_right, left, center, right, bottom_left, bottom,
            bottom_right);

enum class TextAlign : std::uint32_t { left, center, right };
ORRERY_ENUM(TextAlign, left, center, right);
#pragma GCC diagnostic pop

/// A box over the picture, with a background, an image and text, each if it is given. Lengths are
/// in units of which any picture is 720 high, or 960 wide if it is narrower than 4:3.
struct Hud {
    static constexpr float least_width = 960;
    static constexpr float least_height = 720;

    Text text;         ///< UTF-8, with `\n` between lines. It is centred in the box's height.
    ResourceName font; ///< A `.ttf` or `.otf` file. With none, the built-in one.

    /// It fills the box. With no `size` a pixel takes a unit, and with one side given it keeps its
    /// shape.
    ResourceName image;

    ImageRegion region{}; ///< As for a sprite.

    HudAnchor anchor = HudAnchor::top_left; ///< This point of the box is at that of the picture.
    Vec2 offset;                            ///< Moves it right and down.

    /// Where it is zero, the box fits its content. Text breaks at spaces to fit a given width.
    Vec2 size;

    float inset = 0; ///< From the box's edge to its content.
    float corner_radius = 0;
    float text_size = 28; ///< The font's em.
    TextAlign align = TextAlign::left;

    Color color; ///< Of the text; it also tints the image.
    Color background{0, 0, 0, 0};
    Color shadow{0, 0, 0, 0}; ///< The text's drop shadow.
    std::int32_t order = 0;   ///< A higher one covers a lower one.
    bool hidden = false;
    bool smooth = false; ///< As for a sprite.
    Padding<6> padding;
};

/// This player's own. It takes the place of its entity's `hud`, if that has one.
struct LocalHud : Hud {};

/// This player's own `hud`, in rows that need no entity.
struct LocalHudRow : Hud {};

#define ORRERY_HUD_FIELDS                                                                          \
    text, font, image, region, anchor, offset, (size, .min = 0), (inset, .min = 0),                \
        (corner_radius, .min = 0), (text_size, .above = 0, .max = 720), align, (color, .min = 0),  \
        (background, .min = 0), (shadow, .min = 0), order, hidden, smooth, padding
ORRERY_REFLECT(Hud, "hud", ORR_TABLE_COMPONENT, 0, ORRERY_HUD_FIELDS);
ORRERY_REFLECT(LocalHud, "local_hud", ORR_TABLE_COMPONENT, ORR_TABLE_LOCAL, ORRERY_HUD_FIELDS);
ORRERY_REFLECT(LocalHudRow, "local_hud_row", ORR_TABLE_ROWS, ORR_TABLE_LOCAL, ORRERY_HUD_FIELDS);
#undef ORRERY_HUD_FIELDS

} // namespace orrery
