#include "contacts.hpp"

#include "crowding.hpp"

#include <BulletCollision/CollisionDispatch/btCollisionObjectWrapper.h>
#include <BulletCollision/CollisionDispatch/btManifoldResult.h>

namespace orrery::bullet {
namespace {

constexpr double begin_gap = 0.001;
constexpr double end_gap = 0.005;

/// Shapes this near get a manifold even at rest.
constexpr double manifold_gap = 0.006;

/// How far shapes are pressed together to find the manifold that they are about to have.
constexpr double trial_depth = 0.002;

constexpr double most_friction = 1000;

Contact pair_up(Part& one, Part& other) {
    const auto rank = [](const Part& part) {
        return std::tuple(!part.collider.sensor, part.body->is_dynamic(), part.entity.slot);
    };
    return rank(one) < rank(other) ? Contact{&one, &other} : Contact{&other, &one};
}

/// The shift of `b` that would press it on `a`, if it is near or will arrive in this tick.
std::optional<btVector3> shift_to_meet(const Contact& contact) {
    const btConvexShape& shape = contact.b->geometry->convex();
    const btTransform& pose = contact.b->object.getWorldTransform();
    const btVector3 travel = contact.b->body->travel - contact.a->body->travel;
    if (travel.length() > manifold_gap / 2) {
        const Way way{travel.normalized(), travel.length() + manifold_gap};
        if (const std::optional hit = cast_shape(contact.a->posed(), shape, pose, way)) {
            return way.direction * hit->distance - hit->normal * trial_depth;
        }
    }
    if (const std::optional gap = find_gap(contact.a->posed(), shape, pose, manifold_gap)) {
        return gap->normal * -(std::max(gap->distance, 0.0) + trial_depth);
    }
    return std::nullopt;
}

Nearness judge_sensor(const Contact& contact) {
    const bool b_is_convex = contact.b->geometry->is_convex();
    const Part& target = *(b_is_convex ? contact.a : contact.b);
    const Part& probe = *(b_is_convex ? contact.b : contact.a);
    const btConvexShape& shape = probe.geometry->convex();
    const btTransform& pose = probe.object.getWorldTransform();
    if (const std::optional gap = find_gap(target.posed(), shape, pose, end_gap)) {
        return gap->distance <= 0 ? Nearness::touching : Nearness::near;
    }
    const btVector3 back = target.body->shift() - probe.body->shift();
    const bool crossed =
        back.length() > end_gap &&
        cast_shape(target.posed(), shape, pose, {back.normalized(), back.length()}).has_value();
    return crossed ? Nearness::crossed : Nearness::apart;
}

Nearness judge_solid(const Contact& contact) {
    Nearness nearness = Nearness::apart;
    for (std::size_t i = 0; contact.enabled && i < contact.count(); ++i) {
        const Contact::Point& point = contact.points.at(i);
        if (point.gap <= begin_gap || point.impulse > 0) {
            return Nearness::touching;
        }
        nearness = point.gap < end_gap ? Nearness::near : nearness;
    }
    return nearness;
}

void measure(Contact& contact) {
    for (std::size_t i = 0; i < contact.count(); ++i) {
        const btVector3 on_a = contact.a->object.getWorldTransform() * contact.at(i).m_localPointB;
        const btVector3 on_b = contact.b->object.getWorldTransform() * contact.at(i).m_localPointA;
        contact.points.at(i) = {on_a - contact.a->body->centre(), on_b - contact.b->body->centre(),
                                (on_b - on_a).dot(contact.normal(i))};
    }
}

void mix_materials(Contact& contact) {
    const Collider& a = contact.a->collider;
    const Collider& b = contact.b->collider;
    contact.friction = std::sqrt(std::clamp<double>(a.friction, 0, most_friction) *
                                 std::clamp<double>(b.friction, 0, most_friction));
    contact.restitution = std::clamp(std::max(a.restitution, b.restitution), 0.0F, 1.0F);
    contact.slide.setZero();
}

} // namespace

// The arms keep their directions, so a ball that rolls keeps its gap.
double Contact::gap_now(std::size_t index) const {
    const Point& point = points.at(index);
    const btVector3 moved = b->body->shift() + b->body->turn.cross(point.arm_b) - a->body->shift() -
                            a->body->turn.cross(point.arm_a);
    return point.gap + moved.dot(normal(index));
}

std::size_t Contact::deepest() const {
    const std::span used = std::span(points).first(count());
    return static_cast<std::size_t>(std::ranges::min_element(used, {}, &Point::gap) - used.begin());
}

bool can_meet(const Part& one, const Part& other) {
    const BodyPlan& first = one.body->plan;
    const BodyPlan& second = other.body->plan;
    if (first.root == second.entity || second.root == first.entity || one.body == other.body ||
        (one.collider.layer & other.collider.mask) == 0 ||
        (other.collider.layer & one.collider.mask) == 0 ||
        (one.collider.sensor && other.collider.sensor) ||
        (!one.geometry->is_convex() && !other.geometry->is_convex())) {
        return false;
    }
    const Mobility most = std::max(first.mobility, second.mobility);
    return one.collider.sensor || other.collider.sensor ? most != Mobility::fixed
                                                        : most == Mobility::dynamic;
}

btDefaultCollisionConstructionInfo Contacts::small_pools() {
    btDefaultCollisionConstructionInfo info;
    info.m_defaultMaxPersistentManifoldPoolSize = 256;
    info.m_defaultMaxCollisionAlgorithmPoolSize = 256;
    return info;
}

void Contacts::forget_gone() {
    std::erase_if(pairs_, [](const auto& entry) {
        const Contact& contact = entry.second;
        const bool gone = contact.a->body->gone || contact.b->body->gone;
        if (gone && contact.count() > 0) {
            contact.a->body->wake();
            contact.b->body->wake();
        }
        return gone;
    });
}

void Contacts::find_pairs(const Bodies& bodies) {
    const std::size_t most_pairs = spare_pairs + pairs_per_collider * tables_->colliders.size();
    std::size_t overlaps = 0;
    for (const RigidBody* body : bodies.all()) {
        for (const auto& part : body->parts) {
            if (part->leaf == nullptr || !std::exchange(part->seeks_pairs, false)) {
                continue;
            }
            bodies.each_near(part->leaf->volume, [&](Part& other) {
                ++overlaps;
                const std::uint64_t key = pair_key(part->entity, other.entity);
                if (can_meet(*part, other) && !pairs_.contains(key)) {
                    pairs_.emplace(key, pair_up(*part, other));
                }
            });
            if (overlaps > most_overlaps || pairs_.size() > most_pairs) {
                throw crowding_error(*tables_, *part);
            }
        }
    }
}

void Contacts::collide(const Bodies& bodies, const Exemptions& exemptions) {
    find_pairs(bodies);
    for (auto& [key, contact] : pairs_) {
        if (contact.is_sensor() || !contact.is_live()) {
            continue;
        }
        RigidBody& a = *contact.a->body;
        RigidBody& b = *contact.b->body;
        const bool had_points = contact.count() > 0;
        const bool collides = Intersect(contact.a->swept, contact.b->swept) &&
                              !exemptions.contains(pair_key(a.plan.entity, b.plan.entity));

        // The points of a body that was put elsewhere say nothing of where it is now.
        const bool jumped = b.edited || (a.edited && (a.is_dynamic() || !a.moves()));
        if (had_points && (jumped || !collides)) {
            contact.manifold->clearManifold();
        }
        if (collides) {
            renew_manifold(contact);
        }
        if ((had_points || contact.count() > 0) && (a.disturbs() || b.disturbs())) {
            a.wake();
            b.wake();
        }
    }
    std::erase_if(pairs_, [](const auto& entry) {
        return !Intersect(entry.second.a->leaf->volume, entry.second.b->leaf->volume);
    });
}

// Bullet finds points only where shapes all but touch. For those that are about to, it is shown
// the meeting itself. It keeps the points in each shape's own frame, so they have their true gaps
// once the shape is back, and its solver lets those close and no more.
void Contacts::renew_manifold(Contact& contact) {
    // A ball meets a convex shape at one point, which moves over both as it rolls.
    const bool has_ball =
        contact.a->collider.shape == Shape::sphere || contact.b->collider.shape == Shape::sphere;
    std::optional<btManifoldPoint> last;
    if (has_ball && contact.a->geometry->is_convex() && contact.count() > 0) {
        last = contact.at(0);
        contact.manifold->clearManifold();
    }

    run_algorithm(contact, {0, 0, 0});
    if (contact.count() == 0) {
        if (const std::optional shift = shift_to_meet(contact)) {
            run_algorithm(contact, *shift);
        }
    }

    if (last && contact.count() > 0) {
        contact.at(0).m_appliedImpulse = last->m_appliedImpulse;
        contact.at(0).m_appliedImpulseLateral1 = last->m_appliedImpulseLateral1;
        contact.at(0).m_appliedImpulseLateral2 = last->m_appliedImpulseLateral2;
    }
}

void Contacts::run_algorithm(Contact& contact, const btVector3& shift) {
    const btCollisionObject& a = contact.a->object;
    btCollisionObject& b = contact.b->object;
    const btTransform pose = b.getWorldTransform();
    b.setWorldTransform(shifted(pose, shift));

    const btCollisionObjectWrapper first(nullptr, b.getCollisionShape(), &b, b.getWorldTransform(),
                                         -1, -1);
    const btCollisionObjectWrapper second(nullptr, a.getCollisionShape(), &a, a.getWorldTransform(),
                                          -1, -1);
    if (contact.algorithm == nullptr) {
        contact.algorithm = {
            dispatcher_.findAlgorithm(&first, &second, nullptr, BT_CONTACT_POINT_ALGORITHMS),
            Contact::Free{&dispatcher_}};
    }
    btManifoldResult result(&first, &second);
    contact.algorithm->processCollision(&first, &second, btDispatcherInfo(), &result);
    contact.manifold = result.getPersistentManifold();
    b.setWorldTransform(pose);
}

std::vector<Contact*> Contacts::prepare() {
    std::vector<Contact*> solid;
    for (auto& [key, contact] : pairs_) {
        if (contact.is_sensor() || !contact.b->body->moves()) {
            continue;
        }
        contact.was_disabled = !std::exchange(contact.enabled, true);
        if (contact.count() > 0) {
            measure(contact);
            mix_materials(contact);
            solid.push_back(&contact);
        }
    }
    return solid;
}

void Contacts::judge() {
    for (auto& [key, contact] : pairs_) {
        if (contact.is_sensor() && (contact.is_live() || contact.nearness == Nearness::crossed)) {
            contact.nearness = judge_sensor(contact);
        } else if (!contact.is_sensor() && contact.is_live()) {
            contact.nearness = judge_solid(contact);
        }
    }
}

} // namespace orrery::bullet
