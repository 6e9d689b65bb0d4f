#include "crowding.hpp"

#include <algorithm>
#include <string>
#include <utility>

namespace orrery::physics {
namespace {

constexpr std::uint64_t most_pairs = 30'000'000;
constexpr std::uint64_t spare_meetings = 1'000'000;
constexpr std::uint64_t meetings_per_collider = 16;

/// Whether its middle is within the bounds of more colliders than a body has colours.
bool is_in_heap(const Object& object, const Broadphase& broadphase) {
    const Vec3 middle = (object.bounds.low + object.bounds.high) / 2;
    std::uint32_t count = 0;
    const auto may_hold = [&](const Bounds& bounds) {
        return count <= colour_count && overlap(bounds, {middle, middle});
    };
    broadphase.each(may_hold, [&](const Object& /*other*/) { ++count; });
    return count > colour_count;
}

} // namespace

// A contact of two dynamic bodies takes a colour of the one that is the job's own, so beyond those
// colours each such contact will have none.
void Crowding::Share::tell() {
    const std::span contacts(found_->contacts);
    between_bodies_ += static_cast<std::size_t>(
        std::ranges::count_if(contacts.subspan(std::exchange(contacts_, contacts.size())),
                              [](const Contact& contact) { return contact.a->is_dynamic(); }));

    const std::size_t pairs = found_->pairs;
    const std::size_t meetings = found_->meetings();
    const std::uint64_t all_pairs = whole_->told_pairs_ += pairs - std::exchange(pairs_, pairs);
    const std::uint64_t all_meetings = whole_->told_meetings_ +=
        meetings - std::exchange(meetings_, meetings);

    if (all_pairs > most_pairs || all_meetings > whole_->most_meetings_ ||
        between_bodies_ > most_uncoloured + std::size_t{colliders_per_job} * colour_count) {
        whole_->passed_ = true;
    }
}

void Crowding::begin(std::size_t colliders) {
    most_meetings_ = spare_meetings + meetings_per_collider * colliders;
    pairs_ = meetings_ = 0;
    told_pairs_ = told_meetings_ = 0;
    passed_ = false;
}

bool Crowding::admits(std::span<const Findings> wave) {
    for (const Findings& found : wave) {
        pairs_ += found.pairs;
        meetings_ += found.meetings();
    }
    return !passed_ && pairs_ <= most_pairs && meetings_ <= most_meetings_;
}

Error crowding_error(World world, const Objects& objects, const Broadphase& broadphase) {
    Entity heaped;
    objects.each([&](const Object& object) {
        if (!heaped && object.bounds != Bounds{} && is_in_heap(object, broadphase)) {
            heaped = object.entity;
        }
    });

    const std::string place = heaped ? " around \"" + world.label(heaped) + '"' : "";
    return Error("too many colliders overlap" + place + "; spread them out. A step takes at most " +
                 std::to_string(most_pairs) + " pairs whose bounds overlap, " +
                 std::to_string(spare_meetings) + " contacts and " +
                 std::to_string(meetings_per_collider) + " more for each collider, and " +
                 std::to_string(most_uncoloured) + " contacts past the first " +
                 std::to_string(colour_count) + " of their bodies");
}

} // namespace orrery::physics
