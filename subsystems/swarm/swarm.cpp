// The module: its systems and commands, and the choice between its two back ends.
#include "cpu_backend.hpp"
#include "gpu_backend.hpp"
#include "population.hpp"
#include "rule_reader.hpp"
#include "view.hpp"

#include <orrery/device_tables.hpp>
#include <orrery/gl.hpp>
#include <orrery/options.hpp>
#include <orrery/plugin.hpp>

namespace orrery::swarm {

ORRERY_DECLARE(Swarm);
ORRERY_DECLARE(SwarmFlock);
ORRERY_DECLARE(SwarmLeader);
ORRERY_DECLARE(SwarmPlane);
ORRERY_DECLARE(SwarmAttack);
ORRERY_DECLARE(SwarmHazard);
ORRERY_DECLARE(SwarmDeath);
ORRERY_DECLARE(Boid);

struct AttackArguments : SwarmAttack {};
ORRERY_STRUCT(AttackArguments, center, (half_extents, .min = 0), (radius, .min = 0),
              (damage, .min = 0), flocks);

struct BoidArguments {
    std::uint32_t id = 0;
};
ORRERY_STRUCT(BoidArguments, id);

struct BoidFacts {
    DVec3 position;
    Vec3 velocity;
    std::uint32_t flock = 0;
    std::int32_t health = 0;
    std::uint32_t user_data = 0;
    std::uint32_t neighbours = 0;
    bool crowded = false;
    bool alive = false;
    Padding<2> padding;
};
ORRERY_STRUCT(BoidFacts, position, velocity, flock, health, user_data, neighbours, crowded, alive,
              padding);

namespace {

/// It slows over the last second's flight, and so comes to rest at a waypoint that stays.
void lead(const Tick& tick, SwarmLeader& leader, Transform& transform) {
    const DVec3 way = leader.waypoint - transform.position;
    const Vec3 wanted = narrow(normalize(way) * std::min<double>(length(way), leader.speed));
    leader.velocity += (wanted - leader.velocity) * std::min(leader.agility * tick.dt, 1.0F);
    transform.position += widen(leader.velocity * tick.dt);
}

BoidFacts facts_of(std::uint32_t id, const Swarm& swarm, const Read<Boid>& boids, float dt) {
    const Boid* boid = id < boids.size() ? boids.at(id) : nullptr;
    if (boid == nullptr) {
        throw Error("there is no boid " + std::to_string(id) + "; the swarm has " +
                    std::to_string(boids.size()) + ", numbered from 0");
    }
    const bool crowded = boid->neighbours == Boid::in_a_crowd;
    return {.position = to_world(swarm, boid->position),
            .velocity = narrow(velocity_of(swarm, *boid, dt)),
            .flock = boid->flock,
            .health = boid->health,
            .user_data = boid->user_data,
            .neighbours = crowded ? 0U : boid->neighbours,
            .crowded = crowded,
            .alive = boid->dead_for == 0};
}

class SwarmModule {
public:
    using Needs = Interfaces<orr_options, orr_device_tables>;
    using CanUse = Interfaces<orr_gl, orr_geometry, orr_gl_instances>;

    explicit SwarmModule(Setup& setup)
        : host_(setup.abi()), swarm_(setup.world()), boids_(setup.world()), flocks_(setup.world()),
          deaths_(setup.world()), reader_(setup.world()), cpu_(setup.jobs()),
          view_(setup, setup.world(), gpu_),
          held_(setup, "swarm", boids_.table(),
                {[this] { gpu_->write_back(boids_); }, [this] { gpu_->discard(); }}),
          backend_(setup, "swarm.backend", "cpu, gpu",
                   [this](std::uint32_t choice) { choose_backend(choice == 1); }) {
        const Access access = Access::of(swarm_, boids_, deaths_, reader_);
        setup.system("hatch", Phase::startup, [this](const Tick& tick) { start(tick); },
                     {.access = access});
        setup.system("lead", Phase::physics,
                     [](const Tick& tick, SwarmLeader& leader, Transform& transform) {
                         lead(tick, leader, transform);
                     });
        setup.system("step", Phase::physics, [this](const Tick& tick) { step(tick); },
                     {.after = "lead", .access = access});

        setup.command("attack", "Harms the boids in a volume, on the next tick.",
                      [](const AttackArguments& attack, Write<SwarmAttack> attacks) {
                          attacks.emit(attack);
                      });
        setup.command("boid", "Describes one boid, in metres and seconds.",
                      [](const BoidArguments& which, const Tick& tick, const Swarm& swarm,
                         Read<Boid> boids) { return facts_of(which.id, swarm, boids, tick.dt); });
    }

    void drop_derived() {
        if (gpu_) {
            gpu_->discard();
        }
    }

private:
    /// No table can be written here, so a device that is ahead is kept until the next step.
    void choose_backend(bool gpu) {
        if (gpu && !gpu_) {
            gpu_ = make_gpu_backend(host_);
        }
        wants_gpu_ = gpu;
    }

    /// The rule is read so that a mistake in the scene is found before the first tick.
    void start(const Tick& tick) {
        static_cast<void>(reader_.read(swarm_.get(), tick.dt));
        fill(boids_, swarm_.get(), flocks_by_number(flocks_), tick);
        swarm_.edit().alive = boids_.size();
    }

    void step(const Tick& tick) {
        const Swarm swarm = swarm_.get();
        const Rule rule = reader_.read(swarm, tick.dt);
        if (!is_filled(boids_, swarm)) {
            catch_up_with_device();
            fill(boids_, swarm, flocks_by_number(flocks_), tick);
        }

        Report report;
        if (wants_gpu_) {
            held_.set_ahead(true);
            report = gpu_->step(boids_, rule);
        } else {
            catch_up_with_device();
            gpu_.reset();
            report = cpu_.step(boids_, rule);
        }

        for (const Death& death : report.deaths) {
            deaths_.emit(
                {to_world(swarm, death.position), death.boid, death.flock, death.user_data});
        }
        if (report.alive != swarm.alive) {
            swarm_.edit().alive = report.alive;
        }
    }

    void catch_up_with_device() {
        if (gpu_) {
            gpu_->write_back(boids_);
            held_.set_ahead(false);
        }
    }

    Host host_;
    Write<Swarm> swarm_;
    Write<Boid> boids_;
    Read<SwarmFlock> flocks_;
    Write<SwarmDeath> deaths_;
    RuleReader reader_;
    CpuBackend cpu_;
    std::unique_ptr<GpuBackend> gpu_;
    bool wants_gpu_ = false;
    View view_;
    DeviceTable held_;

    // It is last, because it may choose at once.
    Option backend_; ///< Where the boids are steered. `gpu` needs OpenGL 4.5.
};

} // namespace
} // namespace orrery::swarm

ORRERY_PLUGIN(orrery::swarm::SwarmModule, "swarm", "1.0.0");
