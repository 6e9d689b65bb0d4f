#include "events.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace orrery::physics {
namespace {

struct Listed {
    std::uint64_t slots = 0;
    const Touch* touch = nullptr;
};

/// The sort is total: a row has at most one touch, and a pair's rows have different manifolds
/// unless one was removed and another made.
bool comes_before(const Listed& first, const Listed& second) {
    if (first.slots != second.slots) {
        return first.slots < second.slots;
    }
    const auto rest = [](const Touch& touch) {
        return std::tuple(touch.event.a, touch.event.b, touch.manifold, touch.change);
    };
    return rest(*first.touch) < rest(*second.touch);
}

int manifolds_touching(const ContactGraph& graph, const ContactEvent& pair) {
    int count = 0;
    for (const ContactGraph::Link& link : graph.as_b(pair.b.slot)) {
        if (link.other == pair.a.slot) {
            const ContactRecord& record = graph.record(link.row);
            count += record.touching && record.a == pair.a && record.b == pair.b ? 1 : 0;
        }
    }
    return count;
}

void tell_of_pair(std::span<const Listed> touches, const ContactGraph& graph,
                  std::vector<ContactEvent>& events) {
    int change = 0;
    bool hit = false;
    float impulse = 0;
    float impulse_to_come = 0;
    const ContactEvent* strongest = nullptr;
    for (const Listed& listed : touches) {
        const Touch& touch = *listed.touch;
        change += touch.change;
        hit = hit || touch.hit;
        impulse += touch.event.impulse;
        impulse_to_come = std::max(impulse_to_come, touch.impulse_to_come);
        if (touch.change >= 0 &&
            (strongest == nullptr || touch.event.impulse > strongest->impulse)) {
            strongest = &touch.event;
        }
    }

    const auto tell = [&](ContactEvent event, ContactKind kind) {
        event.kind = kind;
        event.impulse = kind == ContactKind::end ? 0 : impulse;
        event.impulse += kind == ContactKind::hit ? impulse_to_come : 0;
        events.push_back(event);
    };
    const Touch& first = *touches[0].touch;
    const auto were_all = [&](int count) {
        return first.alone || manifolds_touching(graph, first.event) == count;
    };
    if (strongest != nullptr && change > 0 && were_all(change)) {
        tell(*strongest, ContactKind::begin);
    }
    if (strongest != nullptr && hit) {
        tell(*strongest, ContactKind::hit);
    }
    if (change < 0 && were_all(0)) {
        tell(first.event, ContactKind::end);
    }
}

ContactEvent between(const Object& a, const Object& b) {
    return {.sensor = a.sensor,
            .a = a.entity,
            .b = b.entity,
            .body_a = a.record.body,
            .body_b = b.record.body};
}

} // namespace

Vec3 middle_of_deepest(const Contact& contact) {
    const float reach = contact.deepest().separation + parting_gap;
    Vec3 sum;
    float count = 0;
    for (const ManifoldPoint& point : std::span(contact.points).first(contact.count)) {
        if (point.separation <= reach) {
            sum += point.anchor;
            ++count;
        }
    }
    return sum / count;
}

std::vector<Touch> take_outcomes(std::span<const Outcome> outcomes) {
    for (const Outcome& outcome : outcomes) {
        for (const Object* object : {outcome.contact->a, outcome.contact->b}) {
            prefetch(object, &object->pose_digest);
        }
    }

    std::vector<Touch> touches;
    touches.reserve(outcomes.size());
    for (const Outcome& outcome : outcomes) {
        const Contact& contact = *outcome.contact;
        const bool touched = std::exchange(contact.record->touching, outcome.touching);
        Touch touch{between(*contact.a, *contact.b),
                    contact.manifold,
                    static_cast<std::int8_t>((outcome.touching ? 1 : 0) - (touched ? 1 : 0)),
                    outcome.hit,
                    contact.alone,
                    outcome.impulse_to_come};
        if (outcome.touching) {
            touch.event.point = contact.a->centre() + widen(middle_of_deepest(contact));
            touch.event.normal = contact.normal;
            touch.event.impulse = outcome.impulse;
            touch.event.speed = outcome.closing_speed;
        }
        touches.push_back(touch);
    }
    return touches;
}

Touch parting(const ContactRecord& record, const Objects& objects) {
    const ObjectRecord& a = objects.at(record.a.slot).record;
    return {{.sensor = a.sensor,
             .a = record.a,
             .b = record.b,
             .body_a = a.body,
             .body_b = objects.at(record.b.slot).record.body},
            record.manifold,
            -1};
}

Touch entry(const Object& a, const Object& b, DVec3 point, Vec3 normal) {
    Touch touch{.event = between(a, b), .change = 1, .alone = true};
    touch.event.point = point;
    touch.event.normal = normal;
    touch.event.speed = std::max(dot(a.drift - b.drift, normal), 0.0F);
    return touch;
}

void emit_events(std::span<const std::vector<Touch>> lists, const ContactGraph& graph,
                 const Write<ContactEvent>& events) {
    std::vector<Listed> touches;
    for (const std::vector<Touch>& list : lists) {
        for (const Touch& touch : list) {
            touches.push_back(
                {std::uint64_t{touch.event.a.slot} << 32U | touch.event.b.slot, &touch});
        }
    }
    std::ranges::sort(touches, comes_before);

    std::vector<ContactEvent> told;
    told.reserve(2 * touches.size());
    for (auto first = touches.begin(); first != touches.end();) {
        const auto end = std::find_if(first + 1, touches.end(), [&](const Listed& next) {
            return next.slots != first->slots || next.touch->event.a != first->touch->event.a ||
                   next.touch->event.b != first->touch->event.b;
        });
        tell_of_pair({first, end}, graph, told);
        first = end;
    }
    if (!told.empty()) {
        const orr_state& state = events.world().abi();
        state.emit(&state, events.table(), told.data(), static_cast<std::uint32_t>(told.size()));
    }
}

} // namespace orrery::physics
