// All that Bullet holds for one engine. It can be made anew from the tables at any time.
#pragma once

#include "joints.hpp"
#include "solver.hpp"

#include <orrery/host.hpp>

#include <BulletCollision/CollisionDispatch/btUnionFind.h>

namespace orrery::bullet {

class Simulation {
public:
    Simulation(Host host, const Tables& tables, Shapes& shapes)
        : host_(host), tables_(&tables), bodies_(tables, shapes), contacts_(tables),
          joints_(tables, bodies_) {}

    /// Takes over whatever has changed in the tables.
    void refresh();

    /// Whether it was refreshed in the running system or, between systems, since the last one.
    [[nodiscard]] bool is_fresh() const { return cursor_ == tables_->world.change_cursor(); }

    void step(const Hooks& hooks);

    [[nodiscard]] const Bodies& bodies() const { return bodies_; }
    [[nodiscard]] const Contacts& contacts() const { return contacts_; }
    [[nodiscard]] Joints& joints() { return joints_; }

private:
    void take_settings(Problem& problem);
    void take_pushes();
    void take_joints(const Constraints& joints);
    void predict(const Problem& problem);
    void wake_islands(const Constraints& joints);
    void gather(Problem& problem, const Constraints& joints, const Hooks& hooks);
    void arrive(const Problem& problem);
    void stop_at_walls(RigidBody& body);
    void put_to_sleep(const Problem& problem);
    void store(const Problem& problem);

    Host host_;
    const Tables* tables_;
    Bodies bodies_;
    Contacts contacts_;
    Joints joints_;
    Solver solver_;
    Exemptions exemptions_;
    btUnionFind islands_;
    PhysicsSettings settings_; ///< Of the last step.
    std::optional<std::uint64_t> cursor_;
};

} // namespace orrery::bullet
