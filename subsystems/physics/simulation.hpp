#pragma once

#include "broadphase/broadphase.hpp"
#include "contacts/contacts.hpp"
#include "hooks.hpp"
#include "joints/joint_solver.hpp"
#include "solver/solver.hpp"
#include "world/activity.hpp"
#include "world/objects.hpp"

#include <orrery/plugin.hpp>

#include <cstdint>
#include <string_view>

namespace orrery::physics {

/// All that physics derives from the tables. A new one gives the same results as an old one, and
/// after a failure only a new one may be used.
class Simulation {
public:
    Simulation(const Setup& setup, const Tables& tables, ShapeLibrary& shapes);
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;
    ~Simulation() = default;

    /// Brings the objects and the broadphase up to date with the tables, and writes none.
    void refresh();

    /// Whether it was refreshed in the running system or, between systems, since the last one.
    [[nodiscard]] bool is_fresh() const { return cursor_ == tables_->world.change_cursor(); }

    void step(const Hooks& hooks);

    /// The sum of the normal forces on a collider, as the tables have them.
    float contact_force(Entity collider);

    [[nodiscard]] const Objects& objects() const { return objects_; }
    [[nodiscard]] const Broadphase& broadphase() const { return broadphase_; }

private:
    template <class Work> void stage(std::string_view name, const Work& work) const {
        const Zone zone(host_, name);
        work();
    }

    void read_objects();
    void load();
    void solve(const Hooks& hooks);
    void store();

    Objects objects_; ///< It is first because it is aligned to a cache line.
    Host host_;
    Jobs jobs_;
    const Tables* tables_;
    Step step_;
    std::uint64_t cursor_ = 0;
    std::uint64_t graph_cursor_ = 0;
    std::uint64_t force_cursor_ = 0;

    Broadphase broadphase_;
    ContactGraph graph_;
    JointGraph joint_graph_;
    Activity activity_;
    Joints joints_;
    Contacts contacts_;
    Solver solver_;
    JointSolver joint_solver_;
    std::vector<BodyLoad> loads_;
    std::vector<std::vector<Touch>> touches_;
};

} // namespace orrery::physics
