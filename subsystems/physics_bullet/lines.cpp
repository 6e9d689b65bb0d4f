#include "lines.hpp"

#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <LinearMath/btIDebugDraw.h>

namespace orrery::bullet {
namespace {

constexpr double mark_length = 0.2;
constexpr std::size_t most_lines = 2'000'000;

/// Bullet draws its shapes through this.
class Pen : public btIDebugDraw {
public:
    std::vector<Line> lines;

    using btIDebugDraw::drawLine;
    void drawLine(const btVector3& from, const btVector3& to, const btVector3& color) override {
        const Vec3 rgb = to_vec3(color);
        if (lines.size() < most_lines) {
            lines.push_back({to_dvec3(from), to_dvec3(to), {rgb.x, rgb.y, rgb.z}});
        }
    }
    void drawContactPoint(const btVector3& point, const btVector3& normal, btScalar /*distance*/,
                          int /*age*/, const btVector3& color) override {
        drawLine(point, point + normal * mark_length, color);
    }
    void reportErrorWarning(const char* /*text*/) override {}
    void draw3dText(const btVector3& /*place*/, const char* /*text*/) override {}
    void setDebugMode(int /*mode*/) override {}
    [[nodiscard]] int getDebugMode() const override { return DBG_DrawWireframe; }
};

btVector3 color_of(const Part& part) {
    if (part.collider.sensor) {
        return {1, 0.8, 0};
    }
    if (!part.body->is_dynamic()) {
        return {0.6, 0.6, 0.6};
    }
    return part.body->asleep ? btVector3(0.1, 0.3, 1) : btVector3(0.1, 1, 0.2);
}

void draw_part(Pen& pen, const Part& part) {
    const btTransform& pose = part.object.getWorldTransform();
    const btVector3 color = color_of(part);
    const btCollisionShape& shape = *part.geometry->shape;
    if (part.collider.shape == Shape::sphere) {
        pen.drawSphere(part.geometry->inner_radius, pose, color);
    } else if (part.collider.shape == Shape::box) {
        const btVector3 half = static_cast<const btBoxShape&>(shape).getHalfExtentsWithMargin();
        pen.drawBox(-half, half, pose, color);
    } else if (part.collider.shape == Shape::capsule) {
        const auto& capsule = static_cast<const btCapsuleShape&>(shape);
        pen.drawCapsule(capsule.getRadius(), capsule.getHalfHeight(), 1, pose, color);
    }
    for (const Triangle& triangle : part.geometry->triangles()) {
        pen.drawTriangle(pose * to_bullet(triangle[0]), pose * to_bullet(triangle[1]),
                         pose * to_bullet(triangle[2]), color, 1);
    }
}

void draw_contact(Pen& pen, const Contact& contact) {
    for (std::size_t i = 0; contact.nearness == Nearness::touching && i < contact.count(); ++i) {
        pen.drawContactPoint(contact.a->object.getWorldTransform() * contact.at(i).m_localPointB,
                             contact.normal(i), 0, 0, {1, 0.1, 0.1});
    }
}

void draw_joint(Pen& pen, const JointConstraint& joint) {
    const auto [on_body, on_base] = joint.frames();
    pen.drawTransform(on_body, mark_length);
    pen.drawTransform(on_base, mark_length);
    pen.drawLine(on_body.getOrigin(), on_base.getOrigin(), {1, 1, 1});
}

} // namespace

std::vector<Line> lines_of(Simulation& simulation, std::uint32_t kinds) {
    Pen pen;
    if ((kinds & ORR_LINES_COLLIDERS) != 0) {
        for (const RigidBody* body : simulation.bodies().all()) {
            for (const auto& part : body->parts) {
                draw_part(pen, *part);
            }
        }
    }
    if ((kinds & ORR_LINES_CONTACTS) != 0) {
        for (const auto& [key, contact] : simulation.contacts().all()) {
            draw_contact(pen, contact);
        }
    }
    if ((kinds & ORR_LINES_JOINTS) != 0) {
        for (const auto& joint : simulation.joints().constraints()) {
            draw_joint(pen, *joint);
        }
    }
    return std::move(pen.lines);
}

} // namespace orrery::bullet
