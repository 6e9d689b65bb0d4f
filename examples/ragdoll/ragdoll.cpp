// Puts a ragdoll at each entity that has a `ragdoll`. The action "throw" adds one more that is
// thrown, and removes the oldest once there are too many.
#include <orrery/components/joint.hpp>
#include <orrery/components/physics.hpp>
#include <orrery/components/rendering.hpp>
#include <orrery/plugin.hpp>

#include <array>
#include <cstdint>
#include <vector>

namespace {

using namespace orrery;

struct Ragdoll {
    Vec3 throw_from{0, 1, 0}; ///< From where the first one is put.
    Vec3 throw_velocity;
    std::uint32_t most = 3;
    std::uint32_t made = 0;
};
ORRERY_COMPONENT(Ragdoll, "ragdoll", throw_from, throw_velocity, (most, .min = 1), made);

struct Limb {
    Entity source;
    std::uint32_t doll = 0; ///< How many its source made before.
};
ORRERY_COMPONENT(Limb, "ragdoll_limb", source, doll);

/// An upright capsule of a doll that stands at the origin and faces +Z, or else a ball.
struct Bone {
    DVec3 centre;
    float radius = 0;
    float half_height = 0;
    std::size_t parent = 0;
    double pivot = 0; ///< The height of its joint to the parent.
    JointKind kind = JointKind::ball;
    JointLimits limits;
};

constexpr JointLimits spine{-0.4F, 0.4F, 0.5F};
constexpr JointLimits neck{-0.8F, 0.8F, 0.6F};
constexpr JointLimits shoulder{-0.8F, 0.8F, 2};
constexpr JointLimits elbow{-2.4F, 0};
constexpr JointLimits hip{-0.4F, 0.4F, 1.2F};
constexpr JointLimits knee{0, 2.3F};

constexpr std::size_t head = 2;
constexpr std::array<Bone, 11> bones{{
    {{0, 1.02, 0}, 0.14F, 0.03F, 0, 0, JointKind::fixed, {}},
    {{0, 1.32, 0}, 0.16F, 0.07F, 0, 1.15, JointKind::ball, spine},
    {{0, 1.67, 0}, 0.115F, 0, 1, 1.55, JointKind::ball, neck},
    {{0.22, 1.31, 0}, 0.052F, 0.12F, 1, 1.45, JointKind::ball, shoulder},
    {{0.22, 1.01, 0}, 0.047F, 0.13F, 3, 1.16, JointKind::hinge, elbow},
    {{-0.22, 1.31, 0}, 0.052F, 0.12F, 1, 1.45, JointKind::ball, shoulder},
    {{-0.22, 1.01, 0}, 0.047F, 0.13F, 5, 1.16, JointKind::hinge, elbow},
    {{0.09, 0.72, 0}, 0.075F, 0.17F, 0, 0.92, JointKind::ball, hip},
    {{0.09, 0.27, 0}, 0.06F, 0.2F, 7, 0.5, JointKind::hinge, knee},
    {{-0.09, 0.72, 0}, 0.075F, 0.17F, 0, 0.92, JointKind::ball, hip},
    {{-0.09, 0.27, 0}, 0.06F, 0.2F, 9, 0.5, JointKind::hinge, knee},
}};

constexpr float joint_friction = 1.5F;
constexpr Color skin{0.9F, 0.7F, 0.5F};
constexpr std::array<Color, 3> suits{
    {{0.85F, 0.10F, 0.08F}, {0.06F, 0.33F, 0.85F}, {0.10F, 0.58F, 0.20F}}};

class Ragdolls {
public:
    using Needs = Interfaces<orr_input>;

    explicit Ragdolls(Setup& setup)
        : entities_(setup.world()), limbs_(entities_), transforms_(entities_),
          velocities_(entities_), bodies_(entities_), colliders_(entities_), joints_(entities_),
          models_(entities_) {
        const SystemOptions options{.access =
                                        Access::of(entities_, limbs_, transforms_, velocities_,
                                                   bodies_, colliders_, joints_, models_)};
        setup.system(
            "place", Phase::startup,
            [this](Query<Ragdoll, Entity> sources) {
                sources.each(
                    [&](Ragdoll& ragdoll, Entity source) { make(source, ragdoll.made++, {}, {}); });
            },
            options);
        setup.system(
            "throw", Phase::logic,
            [this, input = setup.input()](Query<Ragdoll, Entity> sources) {
                if (input.action("throw").pressed()) {
                    sources.each([&](Ragdoll& ragdoll, Entity source) { hurl(source, ragdoll); });
                }
            },
            options);
    }

private:
    void hurl(Entity source, Ragdoll& ragdoll) const {
        limbs_.each([&](std::uint32_t slot, const Limb& limb) {
            if (limb.source == source && ragdoll.made - limb.doll >= ragdoll.most) {
                entities_.despawn(entities_.entity_at(slot));
            }
        });
        make(source, ragdoll.made++, ragdoll.throw_from, ragdoll.throw_velocity);
    }

    void make(Entity source, std::uint32_t doll, Vec3 offset, Vec3 velocity) const {
        const Transform pose = entities_.world_transform(source);
        const std::vector limbs = entities_.spawn(bones.size());
        for (std::size_t i = 0; i < bones.size(); ++i) {
            const Bone& bone = bones[i];
            const Entity limb = limbs[i];
            transforms_.attach(
                limb, {pose.position + widen(offset) + pose.rotation * bone.centre, pose.rotation});
            velocities_.attach(limb, {.linear = velocity});
            bodies_.attach(limb);
            colliders_.attach(limb, collider_of(bone));
            models_.attach(limb, {.color = i == head ? skin : suits[doll % suits.size()]});
            limbs_.attach(limb, {source, doll});
            if (i > 0) {
                joints_.attach(limb, {.kind = bone.kind,
                                      .body = limb,
                                      .base = limbs[bone.parent],
                                      .anchor = {0, bone.pivot - bone.centre.y, 0},
                                      .axis = bone.kind == JointKind::hinge ? right : up,
                                      .limits = bone.limits,
                                      .motor = {.max_force = joint_friction}});
            }
        }
    }

    static Collider collider_of(const Bone& bone) {
        Collider collider{.radius = bone.radius, .friction = 0.4F};
        if (bone.half_height > 0) {
            collider.shape = Shape::capsule;
            collider.half_height = bone.half_height;
        }
        return collider;
    }

    Entities entities_;
    Write<Limb> limbs_;
    Write<Transform> transforms_;
    Write<Velocity> velocities_;
    Write<Body> bodies_;
    Write<Collider> colliders_;
    Write<Joint> joints_;
    Write<Model> models_;
};

} // namespace

ORRERY_PLUGIN(Ragdolls, "ragdoll", "1.0.0");
