// The pairs of colliders that are near each other, and their manifolds.
#pragma once

#include "bodies.hpp"

#include <BulletCollision/BroadphaseCollision/btCollisionAlgorithm.h>
#include <BulletCollision/CollisionDispatch/btCollisionDispatcher.h>
#include <BulletCollision/CollisionDispatch/btDefaultCollisionConfiguration.h>

#include <set>

namespace orrery::bullet {

/// Pairs of bodies, by `pair_key`, that a joint keeps from colliding.
using Exemptions = std::set<std::uint64_t>;

enum class Nearness : std::uint8_t {
    apart,
    near,    ///< Enough to go on touching, but not to begin.
    crossed, ///< A sensor was entered and left within the tick.
    touching
};

struct Contact {
    /// One point of the manifold, as the tick began.
    struct Point {
        btVector3 arm_a{0, 0, 0};
        btVector3 arm_b{0, 0, 0};
        double gap = 0;
        double speed = 0;    ///< At which it closed, before its first impulse.
        double impulse = 0;  ///< Over the tick so far.
        bool sudden = false; ///< Its impulse in this substep is no guide to the next.
    };

    struct Free {
        btDispatcher* dispatcher;

        void operator()(btCollisionAlgorithm* freed) const {
            freed->~btCollisionAlgorithm();
            dispatcher->freeCollisionAlgorithm(freed);
        }
    };

    /// The sensor; else the one that is not dynamic; else the one in the lower slot. In the
    /// manifold it is the second body, so that normals lead from `a` to `b`.
    Part* a = nullptr;
    Part* b = nullptr;
    std::unique_ptr<btCollisionAlgorithm, Free> algorithm{nullptr, Free{nullptr}};
    btPersistentManifold* manifold = nullptr; ///< The algorithm's, once it has one.
    std::array<Point, MANIFOLD_CACHE_SIZE> points;
    Nearness nearness = Nearness::apart;

    /// What hooks may change.
    double friction = 0;
    double restitution = 0;
    btVector3 slide{0, 0, 0}; ///< Of the surface of `a`, against that of `b`.
    bool enabled = true;
    bool was_disabled = false;

    [[nodiscard]] bool is_sensor() const { return a->collider.sensor; }
    [[nodiscard]] bool is_live() const {
        return a->body->moves() || b->body->moves() || a->body->edited || b->body->edited;
    }
    [[nodiscard]] std::size_t count() const {
        return manifold != nullptr ? static_cast<std::size_t>(manifold->getNumContacts()) : 0;
    }
    [[nodiscard]] btManifoldPoint& at(std::size_t index) const {
        return manifold->getContactPoint(static_cast<int>(index));
    }
    [[nodiscard]] const btVector3& normal(std::size_t index) const {
        return at(index).m_normalWorldOnB;
    }

    /// Of `b` against `a`.
    [[nodiscard]] btVector3 velocity(const Point& point) const {
        return b->body->rigid.getVelocityInLocalPoint(point.arm_b) -
               a->body->rigid.getVelocityInLocalPoint(point.arm_a);
    }

    /// A point's gap, after what the bodies have moved in this tick.
    [[nodiscard]] double gap_now(std::size_t index) const;

    [[nodiscard]] std::size_t deepest() const;
};

/// Whether their layers, bodies and ancestors let two colliders meet.
bool can_meet(const Part& one, const Part& other);

class Contacts {
public:
    explicit Contacts(const Tables& tables)
        : tables_(&tables), configuration_(small_pools()), dispatcher_(&configuration_) {}

    /// Drops the pairs of bodies that are gone, and wakes what lay on those.
    void forget_gone();

    /// Renews the pairs and their manifolds, and wakes what an edit or a mover disturbs.
    void collide(const Bodies& bodies, const Exemptions& exemptions);

    /// The solid contacts of awake bodies, ready for the hooks and the solver.
    [[nodiscard]] std::vector<Contact*> prepare();

    /// After the bodies have moved: finds how near each pair has come.
    void judge();

    /// In order of `pair_key`.
    [[nodiscard]] const std::map<std::uint64_t, Contact>& all() const { return pairs_; }

private:
    static btDefaultCollisionConstructionInfo small_pools();
    void find_pairs(const Bodies& bodies);
    void renew_manifold(Contact& contact);
    void run_algorithm(Contact& contact, const btVector3& shift);

    const Tables* tables_;
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_;
    std::map<std::uint64_t, Contact> pairs_;
};

} // namespace orrery::bullet
