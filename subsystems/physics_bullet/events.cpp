#include "events.hpp"

namespace orrery::bullet {
namespace {

TouchRow touch_of(const Contact& contact) {
    return {contact.a->entity, contact.b->entity, contact.a->body->plan.entity,
            contact.b->body->plan.entity, contact.is_sensor()};
}

ContactEvent event_of(ContactKind kind, const TouchRow& touch) {
    return {.kind = kind,
            .sensor = touch.sensor,
            .a = touch.a,
            .b = touch.b,
            .body_a = touch.body_a,
            .body_b = touch.body_b};
}

void locate_overlap(ContactEvent& event, const Contact& contact) {
    const bool b_is_convex = contact.b->geometry->is_convex();
    const Part& target = *(b_is_convex ? contact.a : contact.b);
    const Part& probe = *(b_is_convex ? contact.b : contact.a);
    const double reach = (probe.body->shift() - target.body->shift()).length();
    if (const std::optional gap = find_gap(target.posed(), probe.geometry->convex(),
                                           probe.object.getWorldTransform(), reach)) {
        event.point = to_dvec3(gap->point);
        event.normal = to_vec3(b_is_convex ? gap->normal : -gap->normal);
    }
}

/// The point is the mean of the manifold's, weighted by their impulses.
ContactEvent describe(ContactKind kind, const Contact& contact) {
    ContactEvent event = event_of(kind, touch_of(contact));
    if (contact.is_sensor()) {
        locate_overlap(event, contact);
        return event;
    }

    const std::size_t deepest = contact.deepest();
    double impulse = 0;
    double speed = 0;
    btVector3 moment(0, 0, 0);
    for (const Contact::Point& point : std::span(contact.points).first(contact.count())) {
        impulse += point.impulse;
        moment += point.arm_a * point.impulse;
        speed = point.impulse > 0 ? std::max(speed, point.speed) : speed;
    }
    event.point = to_dvec3(contact.a->body->start.getOrigin() +
                           (impulse > 0 ? moment / impulse : contact.points.at(deepest).arm_a));
    event.normal = to_vec3(contact.normal(deepest));
    event.impulse = to_float(impulse);
    event.speed = to_float(speed);
    return event;
}

void emit_hit(const Tables& tables, const Contact& contact, float hit_speed) {
    const bool struck = std::ranges::any_of(
        std::span(contact.points).first(contact.count()),
        [&](const Contact::Point& point) { return point.impulse > 0 && point.speed > hit_speed; });
    if (struck && contact.b->body->moves()) {
        tables.events.emit(describe(ContactKind::hit, contact));
    }
}

} // namespace

void emit_events(const Tables& tables, const Contacts& contacts) {
    std::vector<TouchRow> before;
    tables.touches.each([&](std::uint32_t /*row*/, const TouchRow& row) { before.push_back(row); });
    auto old = before.begin();
    const auto end_below = [&](std::uint64_t key) {
        for (; old != before.end() && pair_key(old->a, old->b) < key; ++old) {
            tables.events.emit(event_of(ContactKind::end, *old));
        }
    };

    const float hit_speed = tables.settings.get().hit_speed;
    std::vector<TouchRow> now;
    for (const auto& [key, contact] : contacts.all()) {
        if (contact.nearness == Nearness::apart) {
            continue;
        }
        end_below(key);
        const TouchRow touch = touch_of(contact);
        const bool touched = old != before.end() && same_row(*old, touch);
        if (contact.nearness == (touched ? Nearness::crossed : Nearness::near)) {
            continue;
        }
        if (touched) {
            ++old;
        } else {
            end_below(key + 1);
            tables.events.emit(describe(ContactKind::begin, contact));
        }
        emit_hit(tables, contact, hit_speed);
        now.push_back(touch);
    }
    end_below(UINT64_MAX);

    if (!std::ranges::equal(now, before, same_row<TouchRow>)) {
        tables.touches.erase(0, ORR_MAX_ROWS);
        tables.touches.put(0, now);
    }
}

} // namespace orrery::bullet
