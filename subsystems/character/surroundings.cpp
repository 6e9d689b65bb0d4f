#include "surroundings.hpp"

#include <algorithm>

namespace orrery::character {
namespace {

/// A sweep's capsule has this much less than a full skin, so that it passes what lies alongside.
constexpr float sweep_clearance = 2 * leeway;

/// The sine of the most glancing angle at which a sweep still makes up for its clearance.
constexpr float least_closing = 0.05F;

/// At which a character leaves what it is found inside.
constexpr float recovery_speed = 3;

/// The solver keeps a dynamic body out of a character only to within this depth.
constexpr float solver_depth = 0.02F;

constexpr int most_feeling_steps = 64;
constexpr int halvings = 16;

/// Each looks at all the others, so a heap costs the square of its size.
constexpr std::ptrdiff_t most_neighbours = 256;

/// As physics holds a size.
float held_size(float size) {
    return std::clamp(std::abs(size), 1e-4F, 1e7F);
}

} // namespace

Surroundings::Surroundings(const Scenery& scenery, Entity self, float seconds)
    : scenery_(&scenery), self_(self), seconds_(seconds),
      character_(scenery.characters.at(self.slot)), collider_(*scenery.colliders.at(self.slot)),
      pose_(*scenery.transforms.at(self.slot)),
      radius_(
          held_size(collider_.radius * std::max(std::abs(pose_.scale.x), std::abs(pose_.scale.z)))),
      up_(normalize(normalize(pose_.rotation) * orrery::up)),
      least_rise_(std::max(cos(character_->steepest_slope), 0.1F) - 1e-4F), at_start_(overlap({})),
      by_collider_(at_start_) {
    std::ranges::sort(by_collider_, {}, &Touch::collider);

    const auto is_character = [&](const Touch& touch) {
        return scenery.characters.at(touch.body.slot) != nullptr;
    };
    if (std::ssize(at_start_) > most_neighbours &&
        std::ranges::count_if(at_start_, is_character) > most_neighbours) {
        throw Error("entity \"" + scenery.characters.world().label(self) + "\": at most " +
                    std::to_string(most_neighbours) +
                    " other characters may touch a character; spread them out");
    }
}

Probe Surroundings::probe(Vec3 place, float padding) const {
    return {.collider = {.shape = Shape::capsule,
                         .radius = radius_ + padding,
                         .half_height = held_size(collider_.half_height * pose_.scale.y)},
            .transform = {.position = in_world(place), .rotation = pose_.rotation},
            .filter = {.mask = collider_.mask, .ignore = self_}};
}

bool Surroundings::meets(const Hit& hit) const {
    const Collider& other = *scenery_->colliders.at(hit.collider.slot);
    return (other.mask & collider_.layer) != 0 && (other.layer & collider_.mask) != 0;
}

Touch Surroundings::touch_of(const Hit& hit) const {
    return {hit.collider, hit.body, narrow(hit.point - pose_.position), hit.normal, hit.distance};
}

std::vector<Touch> Surroundings::overlap(Vec3 place) const {
    Probe capsule = probe(place, 0);
    capsule.distance = skin + radius_ / 2;

    std::vector<Touch> touches;
    for (const Hit& hit : scenery_->physics.overlap(capsule)) {
        if (!meets(hit)) {
            continue;
        }
        Touch& touch = touches.emplace_back(touch_of(hit));

        // Two characters on one axis would both be shown the same way out.
        if (hit.distance < 0 && scenery_->characters.at(hit.body.slot) != nullptr &&
            std::abs(dot(hit.normal, up_)) < 0.5F) {
            const DVec3 other = scenery_->transforms.at(hit.body.slot)->position;
            if (length(level(narrow(other - in_world(place)))) < leeway) {
                touch.normal =
                    normalize(pose_.rotation) * (self_.slot < hit.body.slot ? -right : right);
            }
        }
    }
    return touches;
}

std::vector<Touch> Surroundings::near(Vec3 place) const {
    return place == Vec3{} ? at_start_ : overlap(place);
}

std::optional<Touch> Surroundings::sweep(Vec3 from, Vec3 direction, float distance) const {
    Probe capsule = probe(from, skin - sweep_clearance);
    capsule.direction = direction;
    capsule.distance = distance + sweep_clearance / least_closing;
    const Hit hit = scenery_->physics.cast(capsule);
    if (!hit) {
        return std::nullopt;
    }

    std::optional<Touch> touch =
        meets(hit) ? touch_of(hit) : feel_along(from, direction, capsule.distance);
    if (touch) {
        const float closing = std::max(-dot(touch->normal, direction), least_closing);
        touch->distance = std::max(touch->distance - sweep_clearance / closing, 0.0F);
    }
    return touch && touch->distance <= distance ? touch : std::nullopt;
}

// A query's filter knows nothing of a collider's own mask, and a cast gives only its first hit. To
// see past a collider that lets the character through, this steps along the path and bisects.
std::optional<Touch> Surroundings::feel_along(Vec3 from, Vec3 direction, float distance) const {
    const auto obstacle_at = [&](float way) -> std::optional<Touch> {
        for (Touch touch : overlap(from + direction * way)) {
            if (touch.distance < skin - sweep_clearance && dot(touch.normal, direction) < 0) {
                touch.distance = way;
                return touch;
            }
        }
        return std::nullopt;
    };

    float clear = 0;
    std::optional<Touch> found;
    for (int i = 0; i < most_feeling_steps && !found && clear < distance; ++i) {
        const float way = std::min(clear + radius_ / 2, distance);
        found = obstacle_at(way);
        clear = found ? clear : way;
    }
    for (int i = 0; found && i < halvings; ++i) {
        const float way = (clear + found->distance) / 2;
        if (const std::optional<Touch> nearer = obstacle_at(way)) {
            found = nearer;
        } else {
            clear = way;
        }
    }
    return found;
}

std::optional<Touch> Surroundings::look_down(Vec3 from, float distance) const {
    const Ray ray{in_world(from), -up_, distance, {.mask = collider_.mask, .ignore = self_}};
    for (const Hit& hit : scenery_->physics.cast_through(ray)) {
        if (meets(hit)) {
            return touch_of(hit);
        }
    }
    return std::nullopt;
}

float Surroundings::gap_to_keep(const Touch& touch) const {
    const auto first = std::ranges::lower_bound(by_collider_, touch.collider, {}, &Touch::collider);
    if (first == by_collider_.end() || first->collider != touch.collider) {
        return skin;
    }
    const float gap = first->distance;
    const Mobility kind = mobility(touch.body);

    // It is for the solver to stop a body that leans on the character, however light it is.
    const bool leans = kind == Mobility::dynamic && touch.body != character_->ground;
    if (gap < skin && gap >= (leans ? -solver_depth : skin - leeway)) {
        return gap;
    }

    // Two characters move at once, so each has half of the room between them.
    const float wanted = kind == Mobility::character ? (gap + skin) / 2 : skin;
    return std::min(wanted, gap + recovery_speed * seconds_);
}

Mobility Surroundings::mobility(Entity body) const {
    if (scenery_->characters.at(body.slot) != nullptr) {
        return Mobility::character;
    }
    if (const Body* row = scenery_->bodies.at(body.slot)) {
        return row->kind == BodyKind::dynamic ? Mobility::dynamic : Mobility::driven;
    }
    return scenery_->velocities.at(body.slot) != nullptr ? Mobility::driven : Mobility::fixed;
}

Vec3 Surroundings::velocity_at(const Touch& touch) const {
    return mobility(touch.body) == Mobility::fixed
               ? Vec3{}
               : scenery_->physics.point_velocity(touch.body, in_world(touch.point));
}

} // namespace orrery::character
