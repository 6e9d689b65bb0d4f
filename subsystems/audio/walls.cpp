#include "walls.hpp"

#include <algorithm>
#include <array>

namespace orrery::audio {
namespace {

/// The ray leaves this much out at each end, so that a floor muffles nothing that lies on it.
constexpr float margin = 0.05F;

} // namespace

std::uint32_t Walls::before(const Heard& heard, const Soundscape& scape) const {
    const float distance = length(heard.place.offset);
    if (physics_ == nullptr || !heard.placed || distance <= 2 * margin ||
        scape.settings.walls == 0 || scape.settings.muffling == 0) {
        return 0;
    }
    const Vec3 direction = heard.place.offset / distance;
    const Ray ray{.origin = scape.ears.position + widen(direction * margin),
                  .direction = direction,
                  .distance = distance - 2 * margin,
                  .filter = {.mask = scape.settings.walls}};
    std::array<Hit, 8> hits;
    std::uint32_t count = 0;
    call(*physics_, &orr_physics::cast_ray_through, same_layout<const orr_ray>(&ray),
         same_layout<orr_hit>(hits.data()), static_cast<std::uint32_t>(hits.size()), &count);

    const CueKey& key = heard.cue->key;
    const std::span found = std::span(hits).first(std::min<std::size_t>(count, hits.size()));
    return static_cast<std::uint32_t>(std::ranges::count_if(found, [&](const Hit& hit) {
        const bool sounds =
            (key.cause != CueKey::Cause::impact || bodies_.find(hit.body) != nullptr) &&
            (carries(hit.body, key.entity) || carries(hit.body, key.other));
        return &*std::ranges::find(found, hit.body, &Hit::body) == &hit && !sounds &&
               !carries(hit.body, scape.ears.entity);
    }));
}

bool Walls::carries(Entity carrier, Entity entity) const {
    while (entity && entity != carrier) {
        const Parent* parent = parents_.find(entity);
        entity = parent != nullptr ? parent->entity : Entity{};
    }
    return static_cast<bool>(entity);
}

} // namespace orrery::audio
