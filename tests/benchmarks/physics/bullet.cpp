#include "simulator.hpp"

#include <btBulletDynamicsCommon.h>

#include <cmath>
#include <map>
#include <tuple>

namespace orrery::bench {
namespace {

btVector3 to_bullet(Vec3 vector) {
    return {vector.x, vector.y, vector.z};
}

float mass_of(const layouts::Solid& solid) {
    const Vec3 half = solid.half_extents;
    const float radius = solid.radius;
    return layouts::density * (solid.is_sphere() ? 4 * pi / 3 * radius * radius * radius
                                                 : 8 * half.x * half.y * half.z);
}

/// Past its pools, Bullet would go to the heap for each pair.
btDefaultCollisionConstructionInfo large_pools() {
    btDefaultCollisionConstructionInfo pools;
    pools.m_defaultMaxPersistentManifoldPoolSize = 1 << 16;
    pools.m_defaultMaxCollisionAlgorithmPoolSize = 1 << 16;
    return pools;
}

class Bullet final : public Simulator {
public:
    explicit Bullet(const layouts::Layout& layout) {
        world_.setGravity(to_bullet(layouts::gravity));
        for (const layouts::Solid& solid : layout.statics) {
            statics_.push_back(add(solid, 0, layout.restitution));
        }
        for (const layouts::Solid& solid : layout.bodies) {
            bodies_.push_back(add(solid, mass_of(solid), layout.restitution));
        }
    }

    void step() override { world_.stepSimulation(layouts::step_seconds, 0); }

    [[nodiscard]] std::vector<Pose> poses() const override {
        std::vector<Pose> poses;
        for (const auto& body : bodies_) {
            const btVector3& place = body->getCenterOfMassPosition();
            const btQuaternion turn = body->getOrientation();
            poses.push_back(
                {{place.x(), place.y(), place.z()}, {turn.x(), turn.y(), turn.z(), turn.w()}});
        }
        return poses;
    }

private:
    btCollisionShape& shape_of(const layouts::Solid& solid) {
        const Vec3 half = solid.half_extents;
        std::unique_ptr<btCollisionShape>& shape = shapes_[{solid.radius, half.x, half.y, half.z}];
        if (shape == nullptr && solid.is_sphere()) {
            shape = std::make_unique<btSphereShape>(solid.radius);
        } else if (shape == nullptr) {
            shape = std::make_unique<btBoxShape>(to_bullet(half));
        }
        return *shape;
    }

    std::unique_ptr<btRigidBody> add(const layouts::Solid& solid, float mass, float restitution) {
        btRigidBody::btRigidBodyConstructionInfo settings(mass, nullptr, &shape_of(solid));
        settings.m_collisionShape->calculateLocalInertia(mass, settings.m_localInertia);
        settings.m_startWorldTransform.setOrigin(to_bullet(solid.position));

        // A pair gets the product of its two bodies' values.
        settings.m_friction = std::sqrt(layouts::friction);
        settings.m_restitution = std::sqrt(restitution);

        auto body = std::make_unique<btRigidBody>(settings);
        if (mass > 0) {
            body->setLinearVelocity(to_bullet(solid.velocity));
            body->setActivationState(DISABLE_DEACTIVATION);
        }
        world_.addRigidBody(body.get());
        return body;
    }

    std::map<std::tuple<float, float, float, float>, std::unique_ptr<btCollisionShape>> shapes_;
    std::vector<std::unique_ptr<btRigidBody>> statics_;
    std::vector<std::unique_ptr<btRigidBody>> bodies_;
    btDefaultCollisionConfiguration configuration_{large_pools()};
    btCollisionDispatcher dispatcher_{&configuration_};
    btDbvtBroadphase broadphase_;
    btSequentialImpulseConstraintSolver solver_;
    btDiscreteDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
};

} // namespace

std::unique_ptr<Simulator> make_bullet(const layouts::Layout& layout) {
    return std::make_unique<Bullet>(layout);
}

} // namespace orrery::bench
