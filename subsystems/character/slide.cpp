// The capsule goes in hops so short that its axis never enters a collider. Where a hop would end
// too near one, that surface becomes a plane, and the hop ends at the nearest point that all its
// planes allow. Only the deepest surface is taken each time, so the seams of a floor make none.
#include "slide.hpp"

#include "half_spaces.hpp"

#include <algorithm>

namespace orrery::character {
namespace {

constexpr float hops_per_radius = 3;
constexpr float most_hops = 512;
constexpr std::size_t most_limits = 8;
constexpr float negligible = 1e-5F;
constexpr float same_direction = 0.99999F;

struct Limit {
    Obstacle obstacle;
    Mobility mobility = Mobility::fixed;
    float least = 0; ///< How far along the obstacle's normal the hop must go.
};

/// What a squeezed capsule gives up, in order.
enum class Concession { none, dynamic_bodies, all_that_moves, all };

/// How far the colliders have moved at the end of a hop.
struct Passage {
    float seconds = 0;
    Entity carrier;
    Vec3 carried;
};

class Hop {
public:
    Hop(const Surroundings& around, Gait gait, const Passage& passage, Vec3 from)
        : around_(&around), gait_(gait), passage_(passage), from_(from) {}

    /// Returns how much of `motion` it can make.
    Vec3 make(Vec3 motion) {
        Vec3 made = motion;
        while (const std::optional<Limit> limit = worst_breach(made)) {
            if (limits_.size() == most_limits) {
                return {};
            }
            limits_.push_back(*limit);
            made = settle(motion);
        }
        return made;
    }

    [[nodiscard]] const std::vector<Limit>& limits() const { return limits_; }

private:
    /// How far a collider has come toward the capsule. One that may be stopped in this tick is
    /// trusted only to keep up with the carrier.
    [[nodiscard]] float approach(const Touch& touch, Mobility mobility) const {
        if (passage_.seconds == 0 || touch.body == passage_.carrier) {
            return 0;
        }
        const float way = dot(around_->velocity_at(touch), touch.normal) * passage_.seconds;
        const float with_carrier = std::min(dot(passage_.carried, touch.normal), 0.0F);
        return mobility == Mobility::driven ? way : std::clamp(way, with_carrier, 0.0F);
    }

    [[nodiscard]] std::vector<Touch> touches_at(Vec3 place) const {
        std::vector<Touch> touches = around_->near(place);
        if (passage_.carried != Vec3{}) {
            const auto carries = [&](const Touch& touch) { return touch.body == passage_.carrier; };
            std::erase_if(touches, carries);
            std::ranges::copy_if(around_->near(place - passage_.carried),
                                 std::back_inserter(touches), carries);
        }
        return touches;
    }

    [[nodiscard]] bool is_known(const Touch& touch) const {
        return std::ranges::any_of(limits_, [&](const Limit& limit) {
            return limit.obstacle.touch.collider == touch.collider &&
                   dot(limit.obstacle.touch.normal, touch.normal) > same_direction;
        });
    }

    [[nodiscard]] std::optional<Limit> worst_breach(Vec3 made) const {
        std::optional<Limit> worst;
        float most = negligible;
        for (const Touch& touch : touches_at(from_ + made)) {
            const Mobility mobility = around_->mobility(touch.body);
            const float lack =
                around_->gap_to_keep(touch) + approach(touch, mobility) - touch.distance;
            if (lack <= most || is_known(touch)) {
                continue;
            }
            most = lack;
            const bool is_wall = gait_ == Gait::walk && !around_->is_walkable(touch.normal) &&
                                 !around_->is_walkable(-touch.normal);
            const Vec3 normal = is_wall ? normalize(around_->level(touch.normal)) : touch.normal;
            worst = {{touch, normal, is_wall},
                     mobility,
                     dot(normal, made) + lack / dot(normal, touch.normal)};
        }
        return worst;
    }

    /// A limit that is given up only keeps the capsule from going deeper. A dynamic body is left to
    /// the solver if something driven presses the capsule against it.
    [[nodiscard]] std::vector<HalfSpace> spaces(Concession concession) const {
        std::vector<HalfSpace> spaces;
        for (const Limit& limit : limits_) {
            if (concession == Concession::dynamic_bodies && passage_.seconds > 0 &&
                limit.mobility == Mobility::dynamic &&
                limit.obstacle.touch.body != passage_.carrier) {
                continue;
            }
            const bool yields =
                concession == Concession::all ||
                (concession == Concession::all_that_moves && limit.mobility != Mobility::fixed);
            spaces.push_back(
                {limit.obstacle.normal, yields ? std::min(limit.least, 0.0F) : limit.least});
        }
        return spaces;
    }

    [[nodiscard]] Vec3 settle(Vec3 motion) const {
        const Vec3 easy = gait_ == Gait::walk ? around_->up() : Vec3{};
        for (const Concession concession : {Concession::none, Concession::dynamic_bodies,
                                            Concession::all_that_moves, Concession::all}) {
            // Planes that are nearly opposite leave room only far away, which is a squeeze too.
            const std::optional<Vec3> made = nearest_within(spaces(concession), motion, easy);
            if (made && length(*made) < around_->radius()) {
                return length(*made) > negligible ? *made : Vec3{};
            }
        }
        return {};
    }

    const Surroundings* around_;
    Gait gait_;
    Passage passage_;
    Vec3 from_;
    std::vector<Limit> limits_;
};

Slide travel(const Surroundings& around, Vec3 from, Vec3 motion, Gait gait, const Passage& whole) {
    const float needed = std::floor(length(motion) * hops_per_radius / around.radius()) + 1;
    const auto hops = static_cast<int>(needed < most_hops ? needed : most_hops);

    Slide result{from};
    for (int i = 1; i <= hops; ++i) {
        const float share = static_cast<float>(i) / needed;
        Hop hop(around, gait, {whole.seconds * share, whole.carrier, whole.carried * share},
                result.end);
        const Vec3 made = hop.make(motion / needed);
        result.end += made;
        if (!hop.limits().empty()) {
            result.obstacles.clear();
            for (const Limit& limit : hop.limits()) {
                result.obstacles.push_back(limit.obstacle);
            }
        }
        if (made == Vec3{} && whole.seconds == 0) {
            break;
        }
    }
    return result;
}

} // namespace

Slide slide(const Surroundings& around, Vec3 from, Vec3 motion, Gait gait) {
    return travel(around, from, motion, gait, {});
}

Vec3 ride(const Surroundings& around, Vec3 from, Entity carrier, Vec3 motion, Gait gait) {
    return travel(around, from, motion, gait, {around.seconds(), carrier, motion}).end;
}

Vec3 deflect(const Surroundings& around, Vec3 velocity, Vec3 frame,
             const std::vector<Obstacle>& obstacles) {
    std::vector<HalfSpace> spaces;
    for (const Obstacle& obstacle : obstacles) {
        const float approach = dot(around.velocity_at(obstacle.touch) - frame, obstacle.normal);
        spaces.push_back({obstacle.normal, std::min(approach, 0.0F)});
    }
    const Vec3 left = nearest_within(spaces, velocity).value_or(Vec3{});
    return length(left) > negligible ? left : Vec3{};
}

} // namespace orrery::character
