// A character first makes its own move among colliders that stand still. Then the tick passes for
// them: the ground carries it, and what is driven pushes it.
#include "stride.hpp"

#include "ground.hpp"
#include "slide.hpp"

#include <algorithm>
#include <utility>

namespace orrery::character {
namespace {

/// A character that leaves the ground faster than this is in the air.
constexpr float lift_off_speed = 0.1F;

constexpr float most_speed = 1e4F;
constexpr float longest_reach = 1e4F;

/// However slowly it walks, it tries a step from this far over the edge.
constexpr float least_foothold = 6 * leeway;

/// The solver cannot hold up a body under a load of many times its own weight.
constexpr float most_load_ratio = 10;

Vec3 at_most(Vec3 v, float most) {
    const double size = length(widen(v));
    return size > most ? narrow(widen(v) * (most / size)) : v;
}

std::vector<Obstacle> walls_of(Slide slide) {
    std::erase_if(slide.obstacles, [](const Obstacle& obstacle) { return !obstacle.is_wall; });
    return std::move(slide.obstacles);
}

class Walker {
public:
    Walker(const Surroundings& around, Vec3 gravity)
        : around_(around), gravity_(gravity), up_(around.up()), dt_(around.seconds()),
          state_(around.character()),
          own_(at_most(state_.velocity, most_speed) - at_most(state_.ground_velocity, most_speed)) {
    }

    Stride stride() {
        if (state_.on_ground && state_.jump) {
            own_ +=
                up_ * (std::min(state_.jump_speed, most_speed) - std::min(dot(own_, up_), 0.0F));
            state_.on_ground = false;
        }
        const bool walks = state_.on_ground && dot(own_, state_.ground_normal) < lift_off_speed &&
                           dot(gravity_, up_) <= 0;
        const std::optional<Ground> ground = walks ? walk() : fly();

        state_.jump = false;
        state_.on_ground = ground && ground->holds();
        state_.ground = {};
        state_.ground_normal = ground ? ground->normal : Vec3{};
        if (ground && ground->holds()) {
            stand_on(*ground, walks);
        } else {
            place_ = ride(around_, place_, {}, {}, Gait::glide);
        }

        state_.velocity = state_.ground_velocity + own_;
        result_.character = state_;
        result_.velocity.linear = place_ / dt_;
        return std::move(result_);
    }

private:
    /// The change in its level velocity that its legs make in this tick.
    [[nodiscard]] Vec3 steering(float share) const {
        const Vec3 wanted = around_.level(at_most(state_.walk, most_speed));
        return at_most(wanted - around_.level(own_), state_.acceleration * share * dt_);
    }

    std::optional<Ground> walk() {
        own_ = around_.level(own_) + steering(1);
        const Vec3 motion = own_ * dt_;
        const Slide moved = slide(around_, {}, motion, Gait::walk);
        const std::vector walls = walls_of(moved);
        if (!walls.empty()) {
            if (const std::optional<Ground> step = step_up(motion, moved.end)) {
                return step;
            }
            meet(walls);
        }

        place_ = moved.end;
        const float slope = std::min(state_.steepest_slope, 1.4F);
        const float reach =
            std::min(state_.snap_distance, longest_reach) + length(motion) * tan(slope) + skin;
        const std::optional<Ground> ground = find_ground(around_, place_, std::max(reach, skin));
        return ground && ground->holds() ? ground : std::nullopt;
    }

    /// Goes up, forward and down. It counts if that gets farther than `blocked` did.
    std::optional<Ground> step_up(Vec3 motion, Vec3 blocked) {
        if (motion == Vec3{} || state_.step_height <= 0) {
            return std::nullopt;
        }
        const float highest = std::min(state_.step_height, longest_reach);
        const std::optional<Touch> ceiling = around_.sweep({}, up_, highest);
        const float rise = ceiling ? ceiling->distance : highest;
        const Vec3 heading = normalize(motion);
        const Vec3 stretch = heading * std::max(length(motion), least_foothold);
        const Slide over = slide(around_, up_ * rise, stretch, Gait::walk);
        if (dot(over.end - blocked, heading) <= length(stretch) - 0.99F * length(motion)) {
            return std::nullopt;
        }

        const std::optional<Ground> foot = find_ground(around_, {}, skin);
        const std::optional<Ground> tread = find_ground(around_, over.end, rise + skin);
        if (!foot || !tread || tread->footing != Footing::firm ||
            tread->height - foot->height > state_.step_height + leeway) {
            return std::nullopt;
        }

        // Coming down beside a leaning wall can use up the sweep's clearance, which is no gain.
        if (length(slide(around_, tread->place, {}, Gait::walk).end - tread->place) > leeway / 10) {
            return std::nullopt;
        }
        meet(walls_of(over));
        return tread;
    }

    std::optional<Ground> fly() {
        // On a steep slope it can neither climb nor brake.
        const Vec3 downhill = normalize(around_.level(state_.ground_normal));
        const Vec3 change = steering(state_.air_control);
        own_ += change - downhill * std::min(dot(change, downhill), 0.0F);

        const Vec3 frame = state_.ground_velocity;
        const Vec3 motion = (frame + own_ + gravity_ * (dt_ / 2)) * dt_;
        own_ += gravity_ * dt_;
        const Slide across = slide(around_, {}, around_.level(motion), Gait::walk);
        push_bodies(walls_of(across));
        const Vec3 velocity = deflect(around_, frame + own_, {}, walls_of(across));

        const Slide along = slide(around_, across.end, up_ * dot(motion, up_), Gait::glide);
        place_ = along.end;
        std::optional<Ground> ground = find_ground(around_, place_, skin);
        if (ground && ground->holds() &&
            dot(velocity - around_.velocity_at(ground->touch), ground->normal) > lift_off_speed) {
            ground.reset();
        }

        const bool lands = ground && ground->holds();
        own_ = (lands ? velocity : deflect(around_, velocity, {}, along.obstacles)) - frame;
        return ground;
    }

    void meet(const std::vector<Obstacle>& walls) {
        push_bodies(walls);
        own_ = deflect(around_, own_, state_.ground_velocity, walls);
    }

    /// A character never moves into a dynamic body, so it cannot crush one. It gives the body its
    /// own speed, as far as its strength goes, and follows into the room that this makes.
    void push_bodies(const std::vector<Obstacle>& walls) {
        for (const Obstacle& wall : walls) {
            const Entity body = wall.touch.body;
            const Vec3 heading = -wall.normal;
            if (around_.mobility(body) != Mobility::dynamic || body == state_.ground ||
                std::ranges::count(result_.forces, body, &BodyPush::body) > 0) {
                continue;
            }

            // Level with the centre of mass, a push slides a crate and does not topple it.
            const Mass mass = around_.scenery().physics.mass(body);
            const Vec3 arm =
                around_.level(narrow(around_.in_world(wall.touch.point) - mass.centre));
            const DVec3 point = mass.centre + widen(arm);
            const Vec3 turn = cross(arm, heading);
            const auto& [x, y, z] = mass.inverse_inertia;
            const float ease = 1 / mass.mass + dot(turn, x * turn.x + y * turn.y + z * turn.z);
            const Vec3 lead = state_.ground_velocity + own_ -
                              around_.scenery().physics.point_velocity(body, point);
            const float force = std::min(dot(lead, heading) / (ease * dt_), state_.strength);
            if (force > 0) {
                result_.forces.push_back({body, {point, heading * force}});
            }
        }
    }

    void stand_on(const Ground& ground, bool walked) {
        const Entity body = ground.touch.body;
        const Velocity carriage = motion_of(around_, ground);
        own_ = around_.level(walked ? own_ : own_ + state_.ground_velocity - carriage.linear);
        own_ -= up_ * (dot(own_, ground.normal) / dot(up_, ground.normal));
        state_.ground = body;
        state_.ground_velocity = carriage.linear;

        // In the tick of a landing, the flight has already taken it as far along as it goes.
        const Vec3 carried =
            walked ? carriage.linear : carriage.linear - around_.level(carriage.linear);
        place_ = ride(around_, ground.place, body, carried * dt_, Gait::walk);
        result_.velocity.angular = carriage.angular;

        if (around_.mobility(body) == Mobility::dynamic) {
            const float most = most_load_ratio * around_.scenery().physics.mass(body).mass;
            result_.weight = {
                body,
                {around_.in_world(ground.touch.point), gravity_ * std::min(state_.mass, most)}};
        }
    }

    const Surroundings& around_;
    Vec3 gravity_;
    Vec3 up_;
    float dt_;
    Character state_;
    Vec3 own_; ///< Its velocity, less the ground's.
    Vec3 place_;
    Stride result_;
};

} // namespace

Stride plan_stride(const Surroundings& around, Vec3 gravity) {
    return Walker(around, gravity).stride();
}

} // namespace orrery::character
