#include "broadphase.hpp"

#include <utility>

namespace orrery::physics {

void Broadphase::update(std::span<const std::uint32_t> displaced) {
    for (const std::uint32_t slot : displaced) {
        place(slot);
    }

    if (moving_.needs_sorting()) {
        moving_.sort(jobs_);
        std::uint32_t place = 0;
        for (const Object* object : moving_.objects()) {
            proxies_[object->entity.slot].place = place++;
        }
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

    const bool rests = !moves && object.bounds != Bounds{};
    if (proxy.leaf != none && (!rests || resting_.node(proxy.leaf).bounds != object.bounds)) {
        resting_.remove(std::exchange(proxy.leaf, none));
    }
    if (rests && proxy.leaf == none) {
        proxy.leaf = resting_.insert(object.bounds, slot);
    }
}

} // namespace orrery::physics
