#include "lines.hpp"

#include "contacts/manifold_numbers.hpp"

#include <algorithm>
#include <array>

namespace orrery::physics {
namespace {

constexpr Color static_color{0.25F, 0.9F, 0.3F};
constexpr Color kinematic_color{0.2F, 0.55F, 1};
constexpr Color awake_color{1, 0.65F, 0.1F};
constexpr Color asleep_color{0.45F, 0.45F, 0.55F};
constexpr Color sensor_color{0.9F, 0.25F, 1};
constexpr Color contact_color{1, 0.05F, 0.05F};

constexpr float cross_size = 0.03F;
constexpr float normal_length = 0.2F;

Color color_of(const Object& object) {
    if (object.sensor) {
        return sensor_color;
    }
    if (object.is_dynamic()) {
        return object.asleep ? asleep_color : awake_color;
    }
    return object.mobility == Mobility::kinematic ? kinematic_color : static_color;
}

void draw_manifold(const Manifold& manifold, DVec3 origin, std::vector<Line>& lines) {
    for (const ManifoldPoint& point : manifold.points()) {
        const DVec3 place = origin + widen(point.anchor);
        lines.push_back({place, place + widen(manifold.normal * normal_length), contact_color});
        for (const Vec3 axis : {right, up, forward}) {
            const DVec3 arm = widen(axis * cross_size);
            lines.push_back({place - arm, place + arm, contact_color});
        }
    }
}

} // namespace

bool draw_colliders(const Objects& objects, std::vector<Line>& lines) {
    bool whole = true;
    objects.each([&](const Object& object) {
        if (!object.has_collider || object.disabled) {
            return;
        }
        // A surface has about three edges for two triangles.
        const bool fits =
            lines.size() + surface_size(object.geometry) * 3 / 2 < most_collider_lines;
        whole = whole && fits;
        if (fits) {
            each_line(object.geometry, [&, color = color_of(object)](Vec3 from, Vec3 to) {
                lines.push_back({object.position + widen(object.rotation * from),
                                 object.position + widen(object.rotation * to), color});
            });
        }
    });
    return whole;
}

// A record holds no points, so they are found again.
void draw_contacts(const Tables& tables, const Objects& objects, std::vector<Line>& lines) {
    std::array<Manifold, max_manifolds> manifolds;
    tables.contacts.each([&](std::uint32_t /*row*/, const ContactRecord& record) {
        const Object* a = objects.find(record.a);
        const Object* b = objects.find(record.b);
        if (!record.touching || a == nullptr || b == nullptr || !a->is_solid() || !b->is_solid() ||
            !b->geometry.is_convex()) {
            return;
        }
        const std::uint32_t count =
            collide({a->geometry, a->rotation}, {b->geometry, b->rotation},
                    {narrow(b->position - a->position), {}, contact_margin}, manifolds);
        const auto fit = [&](const Manifold& manifold) {
            return agreement(record.heading, manifold.normal);
        };
        if (count > 0) {
            draw_manifold(*std::ranges::max_element(std::span(manifolds).first(count), {}, fit),
                          a->position, lines);
        }
    });
}

} // namespace orrery::physics
