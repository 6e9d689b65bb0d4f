#include "simulator.hpp"

// Jolt's other headers need this one first.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <map>
#include <optional>
#include <stdexcept>
#include <tuple>

namespace orrery::bench {
namespace {

constexpr JPH::ObjectLayer still = 0;
constexpr JPH::ObjectLayer moving = 1;
constexpr JPH::uint layer_count = 2;

constexpr JPH::uint most_pairs = 1U << 17U;
constexpr JPH::uint most_contacts = 1U << 16U;
constexpr JPH::uint scratch_bytes = 1U << 27U;

JPH::Vec3 to_jolt(Vec3 vector) {
    return {vector.x, vector.y, vector.z};
}

/// Jolt's global state. It must outlive all else of Jolt's.
class Runtime {
public:
    Runtime() {
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = &factory_.emplace();
        JPH::RegisterTypes();
    }
    Runtime(const Runtime&) = delete;
    Runtime& operator=(const Runtime&) = delete;
    ~Runtime() {
        JPH::UnregisterTypes();
        JPH::Factory::sInstance = nullptr;
    }

private:
    std::optional<JPH::Factory> factory_;
};

class Jolt final : public Simulator {
public:
    explicit Jolt(const layouts::Layout& layout) {
        // Static and moving bodies get a tree each, as Jolt's manual advises.
        trees_.MapObjectToBroadPhaseLayer(still, JPH::BroadPhaseLayer(0));
        trees_.MapObjectToBroadPhaseLayer(moving, JPH::BroadPhaseLayer(1));
        pairs_.EnableCollision(moving, still);
        pairs_.EnableCollision(moving, moving);
        system_.Init(static_cast<JPH::uint>(layout.statics.size() + layout.bodies.size()), 0,
                     most_pairs, most_contacts, trees_,
                     tree_filter_.emplace(trees_, layer_count, pairs_, layer_count), pairs_);
        system_.SetGravity(to_jolt(layouts::gravity));

        for (const layouts::Solid& solid : layout.statics) {
            add(solid, still, layout.restitution);
        }
        for (const layouts::Solid& solid : layout.bodies) {
            bodies_.push_back(add(solid, moving, layout.restitution));
        }
        system_.OptimizeBroadPhase();
    }

    void step() override {
        if (system_.Update(layouts::step_seconds, 1, &scratch_, &jobs_) !=
            JPH::EPhysicsUpdateError::None) {
            throw std::runtime_error("Jolt dropped contacts, as one of its buffers is too small");
        }
    }

    [[nodiscard]] std::vector<Pose> poses() const override {
        std::vector<Pose> poses;
        for (const JPH::BodyID body : bodies_) {
            const JPH::RVec3 place = system_.GetBodyInterfaceNoLock().GetPosition(body);
            const JPH::Quat turn = system_.GetBodyInterfaceNoLock().GetRotation(body);
            poses.push_back({{place.GetX(), place.GetY(), place.GetZ()},
                             {turn.GetX(), turn.GetY(), turn.GetZ(), turn.GetW()}});
        }
        return poses;
    }

private:
    const JPH::Shape* shape_of(const layouts::Solid& solid) {
        const Vec3 half = solid.half_extents;
        JPH::Ref<JPH::ConvexShape>& shape = shapes_[{solid.radius, half.x, half.y, half.z}];
        if (shape == nullptr) {
            if (solid.is_sphere()) {
                shape = new JPH::SphereShape(solid.radius);
            } else {
                shape = new JPH::BoxShape(to_jolt(half));
            }
            shape->SetDensity(layouts::density);
        }
        return shape;
    }

    JPH::BodyID add(const layouts::Solid& solid, JPH::ObjectLayer layer, float restitution) {
        JPH::BodyCreationSettings body(
            shape_of(solid), to_jolt(solid.position), JPH::Quat::sIdentity(),
            layer == moving ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static, layer);
        body.mLinearVelocity = to_jolt(solid.velocity);
        body.mFriction = layouts::friction;
        body.mRestitution = restitution;
        body.mLinearDamping = 0;
        body.mAngularDamping = 0;
        body.mAllowSleeping = false;
        return system_.GetBodyInterface().CreateAndAddBody(body, JPH::EActivation::Activate);
    }

    JPH::TempAllocatorImpl scratch_{scratch_bytes};
    JPH::JobSystemSingleThreaded jobs_{JPH::cMaxPhysicsJobs};
    JPH::BroadPhaseLayerInterfaceTable trees_{layer_count, layer_count};
    JPH::ObjectLayerPairFilterTable pairs_{layer_count};
    std::optional<JPH::ObjectVsBroadPhaseLayerFilterTable> tree_filter_;
    JPH::PhysicsSystem system_;
    std::map<std::tuple<float, float, float, float>, JPH::Ref<JPH::ConvexShape>> shapes_;
    std::vector<JPH::BodyID> bodies_;
};

} // namespace

std::unique_ptr<Simulator> make_jolt(const layouts::Layout& layout) {
    static const Runtime runtime;
    return std::make_unique<Jolt>(layout);
}

} // namespace orrery::bench
