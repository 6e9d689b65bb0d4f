#include "picker.hpp"

#include "camera_control.hpp"

#include "editor/layers.hpp"
#include "editor/workbench.hpp"

#include <orrery/components/audio.hpp>
#include <orrery/components/overlays.hpp>
#include <orrery/components/rendering.hpp>

#include <algorithm>

namespace orrery::studio {
namespace {

using namespace std::chrono_literals;

/// More would hide the scene. Those of plain entities are the first to go.
constexpr std::size_t most_icons = 300;

float icon_radius() {
    return ui::em(0.8F);
}

/// Calls `visit(slot)` for those that have a place and a `T`, and no model or sprite, while it
/// returns true.
template <class T, class Visit> void each_undrawn(World world, const Visit& visit) {
    orr_query query{{{standard_table<Transform>(world).table(), ORR_TERM_READ},
                     {standard_table<T>(world).table(), ORR_TERM_READ},
                     {standard_table<Model>(world).table(), ORR_TERM_WITHOUT},
                     {standard_table<Sprite>(world).table(), ORR_TERM_WITHOUT}},
                    4,
                    0,
                    ORR_MAX_ROWS};
    bool wants_more = true;
    for (orr_view rows; wants_more && world.abi().next_view(&world.abi(), &query, &rows);) {
        each_match(rows, [&](std::size_t index) {
            wants_more = wants_more && visit(rows.first + static_cast<std::uint32_t>(index));
        });
    }
}

template <class T> std::vector<Entity> entities_with(World world) {
    std::vector<Entity> entities;
    standard_table<T>(world).each(
        [&](std::uint32_t slot, const T& /*row*/) { entities.push_back(world.entity_at(slot)); });
    return entities;
}

/// The renderer's pick sees no sprites. Of those in front of `limit`, it is the one drawn last.
Entity sprite_on(const ViewFrame& frame, const SightLine& line, double limit) {
    const auto sprites = standard_table<Sprite>(frame.world);
    Entity best;
    std::pair<std::int32_t, double> best_rank{INT32_MIN, -limit};
    for (const DrawnBox& box : frame.renderer.drawn_boxes(entities_with<Sprite>(frame.world))) {
        const DVec3 u = widen(box.half_edges[0]);
        const DVec3 v = widen(box.half_edges[1]);
        const std::optional<DVec3> point = line.meet(box.centre, normalize(cross(u, v)));
        if (!point || box.half_edges[2] != Vec3{}) {
            continue;
        }
        const DVec3 offset = *point - box.centre;
        const std::pair rank(sprites.at(box.entity.slot)->order, -length(*point - line.origin));
        if (std::abs(dot(offset, u)) <= dot(u, u) && std::abs(dot(offset, v)) <= dot(v, v) &&
            -rank.second <= limit && rank >= best_rank) {
            best = box.entity;
            best_rank = rank;
        }
    }
    return best;
}

/// Hides more for as long as it lives.
class Hiding {
public:
    Hiding(Renderer renderer, std::span<const Entity> usual, std::vector<Entity> more)
        : renderer_(renderer), usual_(usual) {
        more.insert(more.end(), usual.begin(), usual.end());
        renderer.hide(more);
    }
    Hiding(const Hiding&) = delete;
    Hiding& operator=(const Hiding&) = delete;
    ~Hiding() { renderer_.hide(usual_); }

private:
    Renderer renderer_;
    std::span<const Entity> usual_;
};

} // namespace

void Picker::hide_layers(Workbench& bench, World world, const WorldStamp& stamp) {
    const auto now = std::chrono::steady_clock::now();
    const bool is_urgent = bench.session().paused() || stamp.restarts != hidden_stamp_.restarts;
    const bool is_stale = !hidden_layers_.empty() && stamp != hidden_stamp_ &&
                          (is_urgent || now - hidden_time_ > 250ms);
    if (is_stale || hidden_layers_ != bench.hidden_layers) {
        hidden_layers_ = bench.hidden_layers;
        hidden_ = entities_in_layers(world, hidden_layers_);
        hidden_stamp_ = stamp;
        hidden_time_ = now;
        icons_stamp_.reset();
        bench.renderer().hide(hidden_);
    }
}

void Picker::find_icons(const ViewFrame& frame) {
    const World world = frame.world;
    std::set<Entity> taken;
    icons_.clear();
    const auto add_as = [&](Glyph glyph) {
        return [&, glyph](std::uint32_t slot) {
            const Entity entity = world.entity_at(slot);
            if (icons_.size() < most_icons && !std::ranges::binary_search(hidden_, entity) &&
                taken.insert(entity).second) {
                icons_.push_back({entity, glyph, world.world_transform(entity).position});
            }
            return icons_.size() < most_icons;
        };
    };
    each_undrawn<Camera>(world, add_as(Glyph::camera));
    each_undrawn<Light>(world, add_as(Glyph::light));
    each_undrawn<Emitter>(world, add_as(Glyph::emitter));
    each_undrawn<Sound>(world, add_as(Glyph::sound));
    each_undrawn<ReverbZone>(world, add_as(Glyph::sound));
    each_undrawn<Occupant>(world, add_as(Glyph::empty));
    std::ranges::reverse(icons_);
}

void Picker::draw_icons(const ViewFrame& frame) {
    if (!frame.paused) {
        icons_.clear();
        icons_stamp_.reset();
    } else if (std::exchange(icons_stamp_, frame.stamp) != frame.stamp) {
        find_icons(frame);
    }
    for (const auto& [entity, glyph, position] : icons_) {
        const std::optional<Spot> spot = frame.sight.project(position);
        if (!spot || !frame.sight.holds(*spot)) {
            continue;
        }
        const float radius = icon_radius() * (glyph == Glyph::empty ? 0.6F : 1);
        const ImU32 plain =
            glyph == Glyph::light ? IM_COL32(255, 236, 170, 255) : IM_COL32(226, 232, 244, 255);
        ImGui::GetWindowDrawList()->AddCircleFilled(to_ui(*spot), radius, IM_COL32(20, 22, 28, 170),
                                                    20);
        draw_glyph(glyph, *spot, radius * 0.68F,
                   frame.bench.selection().contains(entity) ? ui::accent : plain);
        ui::landmark("Icon " + frame.world.label(entity), square_at(*spot, radius));
    }
}

Entity Picker::icon_at(const ViewFrame& frame, Spot spot) const {
    Entity nearest;
    float least = icon_radius();
    for (const Icon& icon : icons_) {
        const std::optional<Spot> place = frame.sight.project(icon.position);
        if (place && length(*place - spot) <= least &&
            !is_in_layers(frame.world, icon.entity, frame.bench.locked_layers)) {
            least = length(*place - spot);
            nearest = icon.entity;
        }
    }
    return nearest;
}

Entity Picker::entity_at(const ViewFrame& frame, Spot spot) const {
    if (const Entity icon = icon_at(frame, spot)) {
        return icon;
    }
    const Hiding hiding(frame.renderer, hidden_,
                        entities_in_layers(frame.world, frame.bench.locked_layers));
    const std::optional<PickHit> hit = pick_at(frame, spot);
    const SightLine line = frame.sight.line_through(spot);
    const Entity sprite =
        sprite_on(frame, line, hit ? length(hit->point - line.origin) * 1.001 : INFINITY);
    return sprite || !hit ? sprite : hit->entity;
}

std::vector<Entity> Picker::entities_in(const ViewFrame& frame, Spot one, Spot other) const {
    const std::vector<Entity> locked = entities_in_layers(frame.world, frame.bench.locked_layers);
    std::vector<Entity> found;
    const auto offer = [&](Entity entity, DVec3 middle) {
        const std::optional<Spot> spot = entity ? frame.sight.project(middle) : std::nullopt;
        if (spot && (spot->x - one.x) * (spot->x - other.x) <= 0 &&
            (spot->y - one.y) * (spot->y - other.y) <= 0 &&
            !std::ranges::binary_search(locked, entity)) {
            found.push_back(entity);
        }
    };
    for (const Icon& icon : icons_) {
        offer(icon.entity, icon.position);
    }
    for (const DrawnBox& box : frame.renderer.drawn_boxes(entities_with<Occupant>(frame.world))) {
        offer(box.entity, box.centre);
    }
    return found;
}

} // namespace orrery::studio
