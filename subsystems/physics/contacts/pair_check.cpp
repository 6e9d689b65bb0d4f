#include "pair_check.hpp"

#include "manifold_numbers.hpp"
#include "prefetch.hpp"
#include "shapes/casts.hpp"

#include <algorithm>
#include <cmath>

namespace orrery::physics {

void Findings::clear() {
    contacts.clear();
    unsettled.clear();
    counts = {};
    blocks.clear();
    sleepers.clear();
    entries.clear();
    pairs = 0;
    sensed = 0;
}

// A pair leads from object to slot to links, and each is fetched some pairs before the next is
// needed.
void PairCheck::examine_all(std::span<const Pairs::Pair> pairs, std::span<Object* const> objects) {
    const auto slot_of_b = [&](std::size_t pair) {
        return std::max(objects[pairs[pair].place]->entity.slot,
                        objects[pairs[pair].other]->entity.slot);
    };
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        if (i + 12 < pairs.size()) {
            const Object* far = objects[pairs[i + 12].other];
            prefetch(far, &far->bounds);
        }
        if (i + 6 < pairs.size()) {
            graph_.prefetch_slot(slot_of_b(i + 6));
            prefetch(graph_.as_b(slot_of_b(i + 3)).data());
        }
        examine(*objects[pairs[i].place], *objects[pairs[i].other]);
    }
}

void PairCheck::examine(const Object& first, const Object& second) {
    if (!may_meet(first, second)) {
        return;
    }
    if (first.sensor || second.sensor) {
        const bool one_moves =
            first.mobility != Mobility::fixed || second.mobility != Mobility::fixed;
        if (first.sensor != second.sensor && one_moves) {
            find_overlap(first.sensor ? first : second, first.sensor ? second : first);
        }
        return;
    }
    if ((!first.is_dynamic() && !second.is_dynamic()) || joints_.excuses(first, second)) {
        return;
    }
    const bool in_order = first.is_dynamic() == second.is_dynamic()
                              ? first.entity.slot < second.entity.slot
                              : second.is_dynamic();
    find_contacts(in_order ? first : second, in_order ? second : first);
}

void PairCheck::find_contacts(const Object& a, const Object& b) {
    const Encounter encounter{narrow(b.position - a.position), (b.drift - a.drift) * step_.dt,
                              contact_margin + a.swell + b.swell + fall_};
    const std::uint32_t count =
        collide({a.geometry, a.rotation}, {b.geometry, b.rotation}, encounter, manifolds_);
    if (count > 0 && a.geometry.is_convex()) {
        add_contact(a, b, encounter.offset, manifolds_[0], 0);
    } else if (count > 0) {
        const std::array numbers = number_manifolds(std::span(manifolds_).first(count), graph_,
                                                    a.entity.slot, b.entity.slot);
        for (std::uint32_t i = 0; i < count; ++i) {
            add_contact(a, b, encounter.offset, manifolds_[i], numbers[i]);
        }
    }
}

void PairCheck::add_contact(const Object& a, const Object& b, Vec3 offset, const Manifold& manifold,
                            std::uint8_t number) {
    Contact& contact = findings_.contacts.emplace_back(no_contact);
    contact.normal = manifold.normal;
    contact.point_count = static_cast<float>(manifold.count);
    contact.offset = offset + (a.arm - b.arm);
    contact.friction = std::sqrt(a.friction * b.friction);
    contact.restitution = std::max(a.restitution, b.restitution);
    contact.index_a = a.index;
    contact.index_b = b.index;
    contact.a = &a;
    contact.b = &b;
    contact.manifold = number;
    contact.alone = a.geometry.is_convex();
    contact.count = static_cast<std::uint8_t>(manifold.count);
    for (std::uint32_t i = 0; i < manifold.count; ++i) {
        contact.points[i] = {manifold.storage[i].anchor + a.arm, manifold.storage[i].separation};
        contact.features[i] = manifold.features[i];
    }

    if (ContactGraph::Link* link = graph_.find(a.entity.slot, b.entity.slot, number)) {
        link->seen = stamp_;
        contact.row = link->row;
        contact.colour = link->colour;
    }
    if (a.asleep || b.asleep) {
        findings_.sleepers.push_back((a.asleep ? a : b).entity.slot);
    }
    if (contact.colour == no_colour || a.asleep || b.asleep) {
        findings_.unsettled.push_back(static_cast<std::uint32_t>(findings_.contacts.size() - 1));
    } else {
        findings_.settle(contact);
    }
}

/// A visitor that would cross the sensor within this tick counts as inside it, so none is missed.
void PairCheck::find_overlap(const Object& sensor, const Object& visitor) {
    const bool flipped = !visitor.geometry.is_convex();
    const Object& target = flipped ? visitor : sensor;
    const Object& shape = flipped ? sensor : visitor;
    if (!shape.geometry.is_convex()) {
        return;
    }

    const Posed posed_target{target.geometry, target.rotation};
    const Posed posed_shape{shape.geometry, shape.rotation};
    const Vec3 offset = narrow(shape.position - target.position);
    const Vec3 travel = (shape.drift - target.drift) * step_.dt;
    std::optional<SurfaceHit> hit = find_gap(posed_target, posed_shape, offset, 0);
    if (!hit && length(travel) > shape.core.radius) {
        hit = cast_shape(posed_target, posed_shape, offset, normalize(travel), length(travel));
    }
    if (!hit) {
        return;
    }

    ++findings_.sensed;
    if (ContactGraph::Link* link = graph_.find(sensor.entity.slot, visitor.entity.slot, 0)) {
        link->seen = stamp_;
    } else {
        findings_.entries.push_back(entry(sensor, visitor, target.position + widen(hit->point),
                                          flipped ? -hit->normal : hit->normal));
    }
}

} // namespace orrery::physics
