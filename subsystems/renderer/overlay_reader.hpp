#pragma once

#include "font.hpp"
#include "hidden_entities.hpp"
#include "motion.hpp"
#include "omission.hpp"
#include "overlays.hpp"

#include <orrery/image.hpp>

#include <map>
#include <memory>
#include <optional>

namespace orrery::renderer {

/// Turns the tables of <orrery/components/overlays.hpp> into what a frame shows.
class OverlayReader {
public:
    OverlayReader(const Gl& gl, Host host, World world, Motion& motion);

    void declare(Access& access) const;

    /// The world as it was `lag` ticks ago, until the next call.
    const Overlays& read(float lag, const HiddenEntities& hidden);

private:
    struct LoadedFont {
        std::optional<Resource<orr_font>> file;
        std::unique_ptr<Font> font; ///< Null if it could not be loaded.
    };

    void add_sprite(Entity entity, const Sprite& sprite, const WorldClock& clock, float lag);
    std::size_t add_emitter(Entity entity, const Emitter& emitter, const WorldClock& clock,
                            float lag);
    [[nodiscard]] Vec3 velocity_of(Entity entity) const;
    void read_hud(const HiddenEntities& hidden);
    void add_panel(const Hud& row);
    const Font& font_named(ResourceName name);

    Host host_;
    Omission particle_limit_;
    World world_;
    Motion* motion_;
    Read<WorldClock> clock_;
    Read<Parent> parents_;
    Read<Velocity> velocities_;
    Read<Sprite> sprites_;
    Read<Emitter> emitters_;
    Read<Hud> huds_;
    Read<LocalHud> local_huds_;
    Read<LocalHudRow> local_rows_;

    ImageCache images_;
    std::map<orr_blob, LoadedFont> fonts_;
    Overlays overlays_;
};

} // namespace orrery::renderer
