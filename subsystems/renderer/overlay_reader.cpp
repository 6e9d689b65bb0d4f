#include "overlay_reader.hpp"

#include "particles.hpp"

#include <algorithm>
#include <string>

namespace orrery::renderer {
namespace {

constexpr std::size_t most_particles_in_all = 1'000'000;

} // namespace

OverlayReader::OverlayReader(const Gl& gl, Host host, World world, Motion& motion)
    : host_(host), particle_limit_(host, most_particles_in_all, "particles"), world_(world),
      motion_(&motion), clock_(world), parents_(world), velocities_(world), sprites_(world),
      emitters_(world), huds_(world), local_huds_(world), local_rows_(world),
      images_(gl, host, world) {}

void OverlayReader::declare(Access& access) const {
    velocities_.declare(access);
    sprites_.declare(access);
    emitters_.declare(access);
    huds_.declare(access);
    local_huds_.declare(access);
    local_rows_.declare(access);
}

const Overlays& OverlayReader::read(float lag, const HiddenEntities& hidden) {
    const WorldClock clock = clock_.get();
    images_.begin_frame();
    overlays_.cards.clear();
    sprites_.each([&](std::uint32_t slot, const Sprite& sprite) {
        if (const Entity entity = world_.entity_at(slot); !hidden.has(entity)) {
            add_sprite(entity, sprite, clock, lag);
        }
    });

    std::size_t particles = 0;
    emitters_.each([&](std::uint32_t slot, const Emitter& emitter) {
        const Entity entity = world_.entity_at(slot);
        if (!hidden.has(entity) && particles <= particle_limit_.most()) {
            const std::size_t before = overlays_.cards.size();
            particles += add_emitter(entity, emitter, clock, lag);
            if (!particle_limit_.allows(particles)) {
                overlays_.cards.resize(before);
            }
        }
    });

    read_hud(hidden);
    return overlays_;
}

void OverlayReader::add_sprite(Entity entity, const Sprite& sprite, const WorldClock& clock,
                               float lag) {
    const Cell cell = images_.find(sprite.image, sprite.region, sprite.smooth,
                                   cell_at(sprite, clock.tick, clock.tick_rate));
    const auto side = [&](float pixels, float times, bool flipped) {
        return (pixels > 0 ? pixels / sprite.pixels_per_metre : 1) * (flipped ? -times : times);
    };

    const Transform place = motion_->world_transform(entity, lag);
    const Quat rotation = sprite.billboard ? Quat{} : place.rotation;
    const Vec3 across =
        rotation * right * side(cell.size.x, sprite.tiles.x * place.scale.x, sprite.flip_x);
    const Vec3 upward =
        rotation * up * side(cell.size.y, sprite.tiles.y * place.scale.y, sprite.flip_y);
    overlays_.cards.push_back({.position = {place.position.x, place.position.y, place.position.z},
                               .right = {across.x, across.y, across.z},
                               .up = {upward.x, upward.y, upward.z},
                               .pivot = {sprite.pivot.x, sprite.pivot.y},
                               .tiles = {sprite.tiles.x, sprite.tiles.y},
                               .cell = cell,
                               .color = sprite.color,
                               .order = sprite.order,
                               .billboard = sprite.billboard,
                               .snapped = !sprite.smooth,
                               .entity = entity});
}

std::size_t OverlayReader::add_emitter(Entity entity, const Emitter& emitter,
                                       const WorldClock& clock, float lag) {
    if (clock.tick < emitter.start_tick) {
        return 0;
    }
    const std::uint64_t key = std::uint64_t{entity.generation} << 32U | entity.slot;
    const Source source{
        .place = motion_->world_transform(entity, lag),
        .velocity = velocity_of(entity),
        .seconds = (static_cast<double>(clock.tick - emitter.start_tick) - lag) / clock.tick_rate,
        .draws = orr_random_state(clock.seed, to_abi("particles"), emitter.seed, key),
        .cell = emitter.image ? images_.find(emitter.image, emitter.region, emitter.smooth)
                              : Cell{.fill = Cell::Fill::disc}};
    return add_particles(emitter, source, overlays_.cards);
}

/// That of the nearest entity which has one, among this one and its ancestors.
Vec3 OverlayReader::velocity_of(Entity entity) const {
    while (entity) {
        if (const Velocity* velocity = velocities_.at(entity.slot)) {
            return velocity->linear;
        }
        const Parent* parent = parents_.at(entity.slot);
        entity = parent != nullptr ? parent->entity : Entity{};
    }
    return {};
}

void OverlayReader::read_hud(const HiddenEntities& hidden) {
    overlays_.panels.clear();
    huds_.each([&](std::uint32_t slot, const Hud& shared) {
        const Hud* own = local_huds_.at(slot);
        if (!hidden.has(world_.entity_at(slot))) {
            add_panel(own != nullptr ? *own : shared);
        }
    });
    local_huds_.each([&](std::uint32_t slot, const Hud& own) {
        if (huds_.at(slot) == nullptr && !hidden.has(world_.entity_at(slot))) {
            add_panel(own);
        }
    });
    local_rows_.each([this](std::uint32_t /*number*/, const Hud& own) { add_panel(own); });
    std::ranges::stable_sort(overlays_.panels, {},
                             [](const Panel& panel) { return panel.row.order; });
}

void OverlayReader::add_panel(const Hud& row) {
    if (row.hidden) {
        return;
    }
    const std::string_view text = world_.text(row.text);
    overlays_.panels.push_back({.row = row,
                                .text = text,
                                .font = text.empty() ? nullptr : &font_named(row.font),
                                .cell = images_.find(row.image, row.region, row.smooth)});
}

const Font& OverlayReader::font_named(ResourceName name) {
    const auto [found, is_new] = fonts_.try_emplace(name.name.blob);
    LoadedFont& loaded = found->second;
    if (!name) {
        if (!loaded.font) {
            loaded.font = std::make_unique<Font>("the default font", default_font_file());
        }
    } else if (is_new) {
        try {
            const std::string path(world_.text(name.name));
            loaded.file = Resources(host_.get<orr_resources>()).acquire<orr_font>(path);
            loaded.font = std::make_unique<Font>(path, view((*loaded.file)->file));
        } catch (const Error& error) {
            host_.warn(std::string(error.what()) + " (the default font is used in its place)");
        }
    }
    return loaded.font ? *loaded.font : font_named({});
}

} // namespace orrery::renderer
