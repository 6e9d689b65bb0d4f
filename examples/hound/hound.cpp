// A plugin that stands on two others: a hound follows a smell until its muzzle touches something.
#include "scent.h"
#include "touch.h"

#include <orrery/plugin.hpp>

#include <array>
#include <cstdint>

ORRERY_INTERFACE(ScentInterface, SCENT_ID);
ORRERY_INTERFACE(TouchInterface, TOUCH_ID);

namespace {

using namespace orrery;

/// It faces its transform's -Z.
struct Hound {
    Entity muzzle;           ///< It has a `touch_part`.
    std::uint32_t odour = 0; ///< The one that it follows. It waits until it smells some.
    float speed = 1.2F;
    float agility = 6;    ///< Its fastest turn, in radians a second.
    bool arrived = false; ///< Whether its muzzle has touched anything.
    Padding<3> padding;
};
ORRERY_COMPONENT(Hound, "hound", muzzle, (odour, .max = SCENT_ODOURS - 1), (speed, .min = 0),
                 (agility, .min = 0), arrived, padding);

/// The engine restarts it whenever it reloads either provider, so the two tables never dangle.
class Hounds {
public:
    using Needs = Interfaces<ScentInterface, TouchInterface>;

    explicit Hounds(Setup& setup)
        : scent_(&setup.get<ScentInterface>()), touch_(&setup.get<TouchInterface>()) {
        setup.system("track", Phase::logic,
                     [this](Hound& hound, const Transform& place, Velocity& velocity) {
                         const float pressure =
                             touch_->read_part(touch_, to_abi(hound.muzzle)).pascals;
                         hound.arrived = hound.arrived || pressure > 0;
                         velocity = hound.arrived ? Velocity{} : track(hound, place);
                     });
    }

private:
    [[nodiscard]] Velocity track(const Hound& hound, const Transform& place) const {
        const float on_left = sniff(hound, place.position + place.rotation * DVec3{-0.2, 0, -0.6});
        const float on_right = sniff(hound, place.position + place.rotation * DVec3{0.2, 0, -0.6});
        if (on_left + on_right == 0) {
            return {};
        }
        return {.linear = place.rotation * forward * hound.speed,
                .angular = up * (hound.agility * (on_left - on_right) / (on_left + on_right))};
    }

    [[nodiscard]] float sniff(const Hound& hound, DVec3 point) const {
        std::array<float, SCENT_ODOURS> odours{};
        scent_->sample(scent_, std::array{point.x, point.y, point.z}.data(), odours.data());
        return odours.at(hound.odour);
    }

    const ScentInterface* scent_;
    const TouchInterface* touch_;
};

} // namespace

ORRERY_PLUGIN(Hounds, "hound", "1.0.0");
