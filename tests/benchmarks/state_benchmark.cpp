// The state subsystem, through the real engine, beside two flat arrays and EnTT.
#include "comparison.hpp"

#include "engine/engine.hpp"

#include <orrery/plugin.hpp>

#ifdef __x86_64__
#include <xxh_x86dispatch.h>
#else
#include <xxhash.h>
#endif

#ifdef ORRERY_HAS_ENTT
#include <entt/entity/registry.hpp>
#endif

#include <cstring>
#include <memory>

namespace orrery::bench {
namespace {

constexpr std::uint32_t million = 1'000'000;
constexpr std::uint32_t thousand = 1'000;
constexpr float dt = 1.0F / 120;

struct Position {
    Vec3 value{1, 2, 3};
};
ORRERY_COMPONENT(Position, "bench_position", value);

struct Speed {
    Vec3 value{0.5F, -0.25F, 1};
};
ORRERY_COMPONENT(Speed, "bench_speed", value);

struct Awake {};
ORRERY_COMPONENT(Awake, "bench_awake");

struct MoveAll {
    explicit MoveAll(Setup& setup) {
        setup.system("move", Phase::logic,
                     [](const Tick& tick, Position& position, const Speed& speed) {
                         position.value += speed.value * tick.dt;
                     });
    }
};

struct MoveAwake {
    explicit MoveAwake(Setup& setup) {
        setup.system("move", Phase::logic,
                     [](const Tick& tick, const Awake&, Position& position, const Speed& speed) {
                         position.value += speed.value * tick.dt;
                     });
    }
};

/// An engine with one of those two plugins, and no physics.
template <class Plugin> class Ours {
public:
    explicit Ours(std::uint32_t count = 0, std::uint32_t checks = 0)
        : engine_({.scene = parse_scene("use.physics = 'none'", "benchmark", "."),
                   .modules = {descriptor_.abi()},
                   .threads = 1,
                   .checks = checks}) {
        create(count);
    }

    Engine& engine() { return engine_; }

    void create(std::uint32_t count) {
        engine_.control().in_scope(ORR_SCOPE_EDIT, [&] {
            const std::vector<Entity> entities = Entities(engine_.world()).spawn(count);
            Write<Position>(engine_.world()).attach(entities);
            Write<Speed>(engine_.world()).attach(entities);
        });
    }

    void wake(orr_run slots) {
        engine_.control().in_scope(ORR_SCOPE_EDIT, [&] {
            for (std::uint32_t i = 0; i < slots.count; ++i) {
                Write<Awake>(engine_.world()).attach(engine_.world().entity_at(slots.first + i));
            }
        });
    }

    /// Keeps the newest snapshot, so that the next move has to copy.
    void snapshot_and_hash() {
        held_ = engine_.snapshot();
        keep(engine_.hash());
    }

    void move_snapshot_and_hash() {
        engine_.step();
        snapshot_and_hash();
    }

    void drop_snapshot() { held_ = {}; }

private:
    ModuleDescriptor<Plugin> descriptor_{"benchmark", "1.0.0"};
    Engine engine_;
    Engine::Snapshot held_;
};

/// The best that plain arrays can do: it copies and hashes only the array that changes.
class Flat {
public:
    void move() {
        for (std::size_t i = 0; i < positions_.size(); ++i) {
            positions_[i].value += speeds_[i].value * dt;
        }
        keep(positions_[0]);
    }

    void copy() {
        std::memcpy(copy_.data(), positions_.data(), bytes);
        keep(copy_[0]);
    }

    void move_copy_and_hash() {
        move();
        copy();
        keep(XXH3_64bits(positions_.data(), bytes));
#ifdef __x86_64__
        // Without this, xxHash 0.8.1 would slow the peer's next loop.
        if (__builtin_cpu_supports("avx")) {
            asm volatile("vzeroupper");
        }
#endif
    }

private:
    static constexpr std::size_t bytes = million * sizeof(Position);

    std::vector<Position> positions_{million};
    std::vector<Speed> speeds_{million};
    std::vector<Position> copy_{million};
};

Contender repeated(std::size_t repeats, const std::function<void()>& body) {
    return [=] {
        body(); // The other side has just had the caches.
        return cpu_seconds(body, repeats);
    };
}

Row memory() {
    Ours<MoveAll> ours;
    const std::size_t before = resident_bytes();
    ours.create(million);
    ours.move_snapshot_and_hash();
    const double each = static_cast<double>(resident_bytes() - before) / million;
    constexpr double payload = sizeof(Position) + sizeof(Speed);
    return {
        "memory an entity, 1M (resident)", "payload", "bytes", each, payload, each / payload, 2};
}

void add_moving_rows(std::vector<Row>& rows) {
    Ours<MoveAll> ours(million);
    Flat flat;
    const Contender move = repeated(10, [&] { ours.engine().step(); });
    const Contender flat_move = repeated(10, [&] { flat.move(); });
    const Contender everything = repeated(5, [&] { ours.move_snapshot_and_hash(); });

    rows.push_back(
        compare({.measure = "move 1M", .peer = "flat arrays", .target = 1.15}, move, flat_move));
    for (std::uint32_t i = 0; i < thousand; ++i) {
        ours.move_snapshot_and_hash();
    }
    ours.drop_snapshot();
    rows.push_back(
        compare({.measure = "move 1M after 1,000 snapshots", .peer = "flat arrays", .target = 1.4},
                move, flat_move));

    ours.engine().control().set_checks(ORR_CHECK_FINITE);
    rows.push_back(
        compare({.measure = "move 1M, and look for NaN", .peer = "flat arrays, not looking"}, move,
                flat_move));
    ours.engine().control().set_checks(0);

    rows.push_back(compare(
        {.measure = "move, snapshot and hash 1M", .peer = "move, memcpy, XXH3", .target = 1.3},
        everything, repeated(5, [&] { flat.move_copy_and_hash(); })));

    Ours<MoveAwake> few(million);
    few.wake({million / 2, thousand});
    rows.push_back(compare(
        {.measure = "the same, 1,000 of 1M moving", .peer = "all moving", .target = 1.0 / 200},
        repeated(200, [&] { few.move_snapshot_and_hash(); }), everything));

    ours.drop_snapshot();
    const Contender restore = [&] {
        const Engine::Snapshot before = ours.engine().snapshot();
        ours.engine().step();
        return cpu_seconds([&] { ours.engine().restore(before); });
    };
    rows.push_back(compare({.measure = "restore after 1M moved", .peer = "memcpy", .target = 0.5},
                           restore, repeated(5, [&] { flat.copy(); })));
}

void add_idle_rows(std::vector<Row>& rows) {
    Ours<MoveAll> large(million);
    Ours<MoveAll> small(thousand);
    large.snapshot_and_hash();
    const orr_state_statistics before = large.engine().control().statistics();
    const Row idle = compare({.measure = "snapshot and hash an idle 1M", .peer = "an idle 1,000"},
                             repeated(1000, [&] { large.snapshot_and_hash(); }),
                             repeated(1000, [&] { small.snapshot_and_hash(); }));
    const orr_state_statistics after = large.engine().control().statistics();
    const auto touched = static_cast<double>(after.pages_copied - before.pages_copied +
                                             after.blocks_hashed - before.blocks_hashed);

    constexpr double limit = 10e-6;
    rows.push_back(idle);
    rows.push_back({"the same", "the limit", "s", idle.ours, limit, idle.ours / limit, 1});
    rows.push_back(
        {"pages that it copied or hashed", "the limit", "pages", touched, 0, touched, 0});
}

Row creation() {
    const Row row{.measure = "create 1M in bulk", .peer = "EnTT", .target = 0.5};
#ifdef ORRERY_HAS_ENTT
    const Contender ours = [] {
        Ours<MoveAll> empty;
        return cpu_seconds([&] { empty.create(million); });
    };
    const Contender entt = [] {
        entt::registry registry;
        return cpu_seconds([&] {
            std::vector<entt::entity> entities(million);
            registry.create(entities.begin(), entities.end());
            registry.insert<Position>(entities.begin(), entities.end());
            registry.insert<Speed>(entities.begin(), entities.end());
        });
    };
    return compare(row, ours, entt, 11);
#else
    return {.measure = row.measure,
            .skipped = "install micromamba, and ./dev bench gets EnTT from conda-forge"};
#endif
}

} // namespace

std::vector<Row> state_benchmark(const Choice& /*choice*/) {
    // Memory comes first, while the process has no freed pages to reuse.
    std::vector<Row> rows{memory()};
    add_moving_rows(rows);
    add_idle_rows(rows);
    rows.push_back(creation());
    return rows;
}

} // namespace orrery::bench
