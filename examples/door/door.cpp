// Steers a character by the player's actions, lets it toss balls, and works a door's motor.
#include <orrery/components/character.hpp>
#include <orrery/components/joint.hpp>
#include <orrery/components/physics.hpp>
#include <orrery/components/rendering.hpp>
#include <orrery/plugin.hpp>

#include <algorithm>

namespace {

using namespace orrery;

/// On a character.
struct Steered {
    float speed = 3;
};
ORRERY_COMPONENT(Steered, "steered", (speed, .min = 0));

/// On a hinge, which opens while the action "open" is down and closes otherwise.
struct DoorMotor {
    float radians_per_second = 1.5F;
};
ORRERY_COMPONENT(DoorMotor, "door_motor", radians_per_second);

struct Tossed {
    float seconds_left = 1.5F;
};
ORRERY_COMPONENT(Tossed, "tossed", seconds_left);

class Door {
public:
    using Needs = Interfaces<orr_input>;

    explicit Door(Setup& setup)
        : entities_(setup.world()), transforms_(entities_), velocities_(entities_),
          bodies_(entities_), colliders_(entities_), models_(entities_), tossed_(entities_) {
        const Input input = setup.input();
        setup.system("steer", Phase::logic, [input](const Steered& steered, Character& character) {
            const Vec3 stick{input.action("move_x").value, 0, input.action("move_z").value};
            character.walk = stick * (steered.speed / std::max(length(stick), 1.0F));
            character.jump = input.action("jump").pressed();
        });
        setup.system("swing", Phase::logic, [input](const DoorMotor& door, Joint& hinge) {
            const float sign = input.action("open").down() ? 1 : -1;
            hinge.motor.speed = sign * door.radians_per_second;
        });
        setup.system("toss", Phase::logic,
                     [this, input](const Steered& /*steered*/, const Transform& transform) {
                         if (input.action("toss").pressed()) {
                             toss(transform.position);
                         }
                     },
                     {.access = Access::of(entities_, transforms_, velocities_, bodies_, colliders_,
                                           models_, tossed_)});
        setup.system("expire", Phase::logic,
                     [](const Tick& tick, Tossed& ball, Entity entity, Entities entities) {
                         ball.seconds_left -= tick.dt;
                         if (ball.seconds_left <= 0) {
                             entities.despawn(entity);
                         }
                     });
    }

private:
    void toss(DVec3 from) const {
        const Entity ball = entities_.spawn();
        transforms_.attach(ball, {.position = from + DVec3{0.5, 0.4, 0}});
        velocities_.attach(ball, {.linear = {7, 2, 0}});
        bodies_.attach(ball, {.mass = 0.4F});
        colliders_.attach(ball, {.radius = 0.12F, .restitution = 0.6F});
        models_.attach(ball, {.color = {0.92F, 0.75F, 0.08F}});
        tossed_.attach(ball);
    }

    Entities entities_;
    Write<Transform> transforms_;
    Write<Velocity> velocities_;
    Write<Body> bodies_;
    Write<Collider> colliders_;
    Write<Model> models_;
    Write<Tossed> tossed_;
};

} // namespace

ORRERY_PLUGIN(Door, "door", "1.0.0");
