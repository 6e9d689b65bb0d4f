#include "events.hpp"

#include <algorithm>
#include <tuple>

namespace orrery::physics {
namespace {

/// Colliders that bear no load touch within the first of these gaps, and go on within the second.
constexpr float touching_gap = 0.001F;
constexpr float parting_gap = 0.005F;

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
    const ContactEvent* strongest = nullptr;
    for (const Listed& listed : touches) {
        const Touch& touch = *listed.touch;
        change += touch.change;
        hit = hit || touch.hit;
        impulse += touch.event.impulse;
        if (touch.change >= 0 &&
            (strongest == nullptr || touch.event.impulse > strongest->impulse)) {
            strongest = &touch.event;
        }
    }

    const auto tell = [&](ContactEvent event, ContactKind kind) {
        event.kind = kind;
        event.impulse = kind == ContactKind::end ? 0 : impulse;
        events.push_back(event);
    };
    if (strongest != nullptr && change > 0 && manifolds_touching(graph, *strongest) == change) {
        tell(*strongest, ContactKind::begin);
    }
    if (strongest != nullptr && hit) {
        tell(*strongest, ContactKind::hit);
    }
    if (change < 0 && manifolds_touching(graph, touches[0].touch->event) == 0) {
        tell(touches[0].touch->event, ContactKind::end);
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

void note_outcome(const Contact& contact, Outcome outcome, const Step& step,
                  std::vector<Touch>& touches) {
    ContactRecord& record = *contact.record;
    const bool pressed = outcome.impulse > 0;
    const bool touching =
        pressed || (contact.point_count > 0 &&
                    contact.deepest().separation < (record.touching ? parting_gap : touching_gap));
    const bool hit = pressed && outcome.closing_speed > step.hit_speed;
    if (touching == record.touching && !hit) {
        return;
    }

    Touch touch{between(*contact.a, *contact.b), contact.manifold,
                static_cast<std::int8_t>((touching ? 1 : 0) - (record.touching ? 1 : 0)), hit};
    record.touching = touching;
    if (touching) {
        // The points of a face that lands flat are equally deep, and it strikes at their middle.
        const float reach = contact.deepest().separation + parting_gap;
        Vec3 sum;
        float count = 0;
        for (const ManifoldPoint& point : std::span(contact.points).first(contact.count)) {
            if (point.separation <= reach) {
                sum += point.anchor;
                ++count;
            }
        }
        touch.event.point = contact.a->centre() + widen(sum / count);
        touch.event.normal = contact.normal;
        touch.event.impulse = outcome.impulse;
        touch.event.speed = std::max(outcome.closing_speed, 0.0F);
    }
    touches.push_back(touch);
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
    Touch touch{between(a, b), 0, 1};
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
