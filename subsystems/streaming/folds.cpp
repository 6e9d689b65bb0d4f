#include "folds.hpp"

#include <orrery/random.hpp>

#include <algorithm>
#include <bit>
#include <map>

namespace orrery::streaming {
namespace {

/// A file that holds its own fold would otherwise multiply until the memory ends.
constexpr std::uint64_t most_parts = 1'000'000;

void check_parts(World world, Entity whole, std::uint64_t parts) {
    if (parts > most_parts) {
        throw Error("entity \"" + world.label(whole) + "\": with it, the open folds have over " +
                    std::to_string(most_parts) +
                    " parts; lower a fold's count or distance, or see whether its file holds the "
                    "same fold again");
    }
}

} // namespace

void Folds::fold() const {
    if (unfolded_.size() == 0) {
        return;
    }
    std::map<Entity, std::uint32_t> counts;
    parts_.each([&](std::uint32_t /*slot*/, const FoldPart& part) {
        counts[part.whole] += part.counts ? 1 : 0;
    });

    const std::vector<Viewpoint> viewpoints = observers_.all();
    unfolded_.each([&](std::uint32_t slot, const Unfolded& /*tag*/) {
        const Entity whole = world_.entity_at(slot);
        const Fold* fold = folds_.at(slot);
        const bool stays_open =
            fold != nullptr && is_watched(whole, viewpoints, double{fold->distance} + fold->margin);
        if (fold != nullptr && fold->count != counts[whole]) {
            folds_.edit_at(slot)->count = counts[whole];
        }
        if (!stays_open) {
            unfolded_.detach(whole);
            events_.emit({.whole = whole, .unfolded = false});
        }
    });
}

void Folds::unfold(std::uint64_t seed) const {
    parts_.each([&](std::uint32_t slot, const FoldPart& part) {
        if (!is_open(part.whole)) {
            world_.despawn(world_.entity_at(slot));
        }
    });
    if (folds_.size() == 0) {
        return;
    }

    const std::vector<Viewpoint> viewpoints = observers_.all();
    std::uint64_t parts = parts_.size();
    folds_.each([&](std::uint32_t slot, const Fold& fold) {
        const Entity whole = world_.entity_at(slot);
        if (is_open(whole) || !is_watched(whole, viewpoints, fold.distance)) {
            return;
        }
        check_parts(world_, whole, parts + fold.count);
        parts = fold.file ? make_parts(whole, fold, seed, parts) : parts + fold.count;
        unfolded_.attach(whole);
        events_.emit({.whole = whole, .unfolded = true});
    });
}

bool Folds::is_open(Entity whole) const {
    return unfolded_.find(whole) != nullptr;
}

bool Folds::is_watched(Entity whole, std::span<const Viewpoint> viewpoints, double distance) const {
    const DVec3 position = world_.world_transform(whole).position;
    return std::ranges::any_of(viewpoints, [&](const Viewpoint& view) {
        const DVec3 apart = view.position - position;
        return dot(apart, apart) <= distance * distance;
    });
}

std::uint64_t Folds::make_parts(Entity whole, const Fold& fold, std::uint64_t seed,
                                std::uint64_t parts) const {
    const DVec3 centre = world_.world_transform(whole).position;
    for (const double part : {centre.x, centre.y, centre.z}) {
        seed = orr_splitmix64(seed, std::bit_cast<std::uint64_t>(part));
    }
    for (std::uint32_t number = 0; number < fold.count; ++number) {
        Random random(seed, "fold", fold.seed, number);
        const Vec3 offset{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)};
        const Transform placement{centre + widen(offset * fold.spread),
                                  Quat::around(up, random.between(-pi, pi))};
        bool is_first = true;
        for (const Entity entity : files_.instantiate(world_.text(fold.file.name), placement)) {
            parts_.attach(entity, {.whole = whole, .counts = is_first});
            is_first = false;
            check_parts(world_, whole, ++parts);
        }
    }
    return parts;
}

} // namespace orrery::streaming
