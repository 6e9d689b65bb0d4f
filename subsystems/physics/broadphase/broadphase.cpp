#include "broadphase.hpp"

#include <utility>

namespace orrery::physics {
namespace {

constexpr std::uint32_t bounds_per_job = 512;

void number(Object& object, std::uint32_t place) {
    if (!object.is_part()) {
        each_member(object, [place](Object& member) { member.index = place + 1; });
    }
}

} // namespace

void Broadphase::follow(std::span<const std::uint32_t> displaced) {
    for (const std::uint32_t slot : displaced) {
        place(slot);
    }
}

void Broadphase::fit() {
    if (moving_.needs_sorting()) {
        moving_.sort(jobs_);
        const std::span objects = moving_.objects();
        jobs_.parallel_for(objects.size(), bounds_per_job,
                           [&](std::uint32_t begin, std::uint32_t end) {
                               for (std::uint32_t place = begin; place < end; ++place) {
                                   proxies_.existing(objects[place]->entity.slot).place = place;
                                   number(*objects[place], place);
                               }
                           });
    }
    moving_.fit(jobs_);
}

void Broadphase::place(std::uint32_t slot) {
    const Object& object = objects_->at(slot);
    Proxy& proxy = proxies_[slot];

    const bool moves = object.wave == 1;
    if (moves && proxy.place == none) {
        proxy.place = moving_.add(objects_->moving(slot));
    } else if (!moves && proxy.place != none) {
        moving_.remove(std::exchange(proxy.place, none));
    }

    if (moves) {
        number(objects_->moving(slot), proxy.place);
    }

    const bool rests = !moves && object.bounds != Bounds{};
    if (proxy.leaf != none && (!rests || resting_.node(proxy.leaf).bounds != object.bounds)) {
        resting_.remove(std::exchange(proxy.leaf, none));
    }
    if (rests && proxy.leaf == none) {
        proxy.leaf = resting_.insert(object.bounds, slot);
    }
}

} // namespace orrery::physics
