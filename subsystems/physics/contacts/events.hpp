#pragma once

#include "contact.hpp"
#include "contact_graph.hpp"
#include "world/objects.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace orrery::physics {

/// What happened to one row of the contact table.
struct Touch {
    ContactEvent event; ///< Its kind is not set.
    std::uint8_t manifold = 0;
    std::int8_t change = 0; ///< One if it began to touch, and minus one if it ceased to.
    bool hit = false;
    bool alone = false; ///< The pair has no other manifold.
    float impulse_to_come = 0;
};

/// Colliders that bear no load touch within the first of these gaps, and go on within the second.
inline constexpr float touching_gap = 0.001F;
inline constexpr float parting_gap = 0.005F;

/// What the solver did for a contact that began to touch, ceased to, or was struck.
struct Outcome {
    const Contact* contact = nullptr;
    float impulse = 0;
    float closing_speed = 0;
    bool touching = false;
    bool hit = false;
    float impulse_to_come = 0; ///< Of a hit that the next tick will finish.
};

/// The points of a face that lands flat are equally deep, and it strikes at their middle. It is
/// from the centre of mass of the body of `a`.
Vec3 middle_of_deepest(const Contact& contact);

/// Updates `touching` in the contacts' records. Any thread.
std::vector<Touch> take_outcomes(std::span<const Outcome> outcomes);

/// The touch that ends a record, whose objects must still have the records of the last step.
Touch parting(const ContactRecord& record, const Objects& objects);

/// The touch that begins when `b` enters the sensor `a`.
Touch entry(const Object& a, const Object& b, DVec3 point, Vec3 normal);

/// Emits the events of a step, in order of the pair's slots. A pair begins when the first of its
/// manifolds touches, and ends with the last.
void emit_events(std::span<const std::vector<Touch>> lists, const ContactGraph& graph,
                 const Write<ContactEvent>& events);

} // namespace orrery::physics
