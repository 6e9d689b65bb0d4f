// The suite of orrery.state_control/1.
#include "state_world.hpp"
#include "suites.hpp"

#include <orrery/standard_tables.hpp>

#include <xxhash.h>

#include <cstring>
#include <limits>

namespace orrery::conformance::state {
namespace {

std::uint64_t hash_of_name(const orr_schema& schema) {
    return XXH3_64bits(schema.name.data, schema.name.size);
}

/// The formula of the interface, from single rows.
std::uint64_t hash_by_formula(const orr_state& state, orr_table table, std::uint32_t block) {
    const orr_schema& schema = *state.schema(&state, table);
    const std::size_t size = schema.layout->size;
    std::vector<std::byte> rows(size * ORR_BLOCK_ROWS + 1);
    std::uint64_t mask = 0;
    for (std::uint32_t i = 0; i < ORR_BLOCK_ROWS; ++i) {
        if (const void* row = state.read_row(&state, table, block * ORR_BLOCK_ROWS + i)) {
            mask |= std::uint64_t{1} << i;
            std::memcpy(&rows[i * size], row, size);
        }
    }
    if (mask == 0 || (schema.flags & ORR_TABLE_LOCAL) != 0) {
        return 0;
    }
    const std::array<std::uint64_t, 2> words{mask, XXH3_64bits(rows.data(), size * ORR_BLOCK_ROWS)};
    return XXH3_64bits_withSeed(words.data(), sizeof words, hash_of_name(schema) + block);
}

/// For a world whose rows are numbered below 8,192.
void expect_formula(const Bench& bench, std::string_view when) {
    std::uint64_t sum = 0;
    for (orr_table table = 1; table <= bench.abi.table_count(&bench.abi); ++table) {
        for (std::uint32_t block = 0; block < 128; ++block) {
            sum += hash_by_formula(bench.abi, table, block);
        }
    }
    expect_equal(bench.control.hash(), sum, fmt::format("the hash {}", when));
}

/// Changes a table of each kind.
void stir(const Bench& bench) {
    const std::vector<Entity> all = bench.spawn(200);
    bench.edit([&] {
        bench.marks.attach(all[70]);
        bench.glows.attach(all[71], {4});
        bench.ropes.attach(all[72]);
        bench.names.attach(all[73], {bench.world.store("stirred")});
        bench.parents.attach(all[74], {all[75]});
        bench.world.despawn(all[76]);
        bench.cells.put(5000 + all[0].slot, Cell{1});
        bench.pings.emit({2});
    });
    bench.edit([&] {
        bench.ropes.resize(all[72].slot, &Rope::knots, 70);
        ++bench.scores.edit_at(3)->points;
    });
}

void starts_with_standard_tables(const OptionsFor& options_for) {
    const Bench bench(options_for);
    for (const orr_schema* schema : standard_tables) {
        expect(bench.abi.find_table(&bench.abi, schema->name) != 0,
               fmt::format("the standard table {} is there", view(schema->name)));
    }
    bench.control.begin_tick();
    bench.control.end_tick();
    expect_equal(bench.engine.tick(), 1U, "the clock after a tick");
}

void follows_the_formula(const OptionsFor& options_for) {
    const Bench bench(options_for);
    expect_formula(bench, "of an empty world");
    stir(bench);
    expect_formula(bench, "with rows of every kind");
    bench.edit([&] {
        bench.cells.erase(5000);
        bench.scores.edit_at(130)->points = -1;
        bench.scores.detach(bench.world.entity_at(131));
    });
    expect_formula(bench, "after a write, a detach, and a block that has emptied");

    const orr_table scores = bench.scores.table();
    expect_equal(bench.control.hash_blocks(scores, {1, 2}),
                 hash_by_formula(bench.abi, scores, 1) + hash_by_formula(bench.abi, scores, 2),
                 "the hash of two blocks");
    expect_equal(bench.control.hash_blocks(bench.glows.table()), 0U, "the hash of a local table");
}

void ends_events(const OptionsFor& options_for) {
    const Bench bench(options_for);
    const auto emit = [&](std::uint64_t author, std::int32_t points, const Numbers& after) {
        bench.system(author, [&] { bench.pings.emit({points}); });
        expect_list(points_of(bench.pings), after, "the events after a system");
    };
    bench.control.begin_tick();
    emit(11, 1, {1});
    emit(22, 2, {1, 2});
    emit(33, 3, {1, 2, 3});
    bench.control.end_tick();
    bench.edit([&] { bench.pings.emit({4}); });

    bench.control.begin_tick();
    bench.system(11,
                 [&] { expect_list(points_of(bench.pings), {1, 2, 3, 4}, "what a system sees"); });
    emit(22, 5, {3, 4, 5});
    expect_list(rows_of(bench.pings), {0, 1, 2}, "the rows of the events");
    bench.control.end_tick();
    expect_list(points_of(bench.pings), {5}, "the events once those of earlier ticks have ended");
}

void records_batches(const OptionsFor& options_for) {
    const Bench bench(options_for);
    const Changes<Score> changes(bench.world);
    bench.control.begin_tick();
    bench.system(11, [&] {
        bench.pings.emit({1});
        bench.scores.attach(bench.world.spawn(3));
        bench.pings.emit({2});
    });

    using Batch = std::array<std::uint64_t, 4>;
    std::vector<Batch> expected{
        {hash_of_name(schema_of<Ping>), 11, 1, 2},
        {hash_of_name(*bench.abi.schema(&bench.abi, changes.table())), 11, 1, 3}};
    std::ranges::sort(expected);
    std::vector<Batch> found;
    Read<EventBatch>(bench.world).each([&](std::uint32_t, const EventBatch& batch) {
        found.push_back({batch.table, batch.author, batch.tick, batch.count});
    });
    expect_equal(found, expected, "the rows of event_batch");
}

void abandons_a_scope(const OptionsFor& options_for) {
    const Bench bench(options_for);
    const Entity entity = bench.spawn(1)[0];
    const std::uint64_t before = bench.control.hash();
    expect_refusal(
        [&] {
            bench.edit([&] {
                bench.pings.emit({1});
                bench.world.despawn(entity);
                throw Error("it gives up");
            });
        },
        "give up in a scope");
    bench.edit([] {});
    expect_equal(bench.control.hash(), before, "the hash after an abandoned scope");
}

void restores_snapshots(const OptionsFor& options_for) {
    const Bench bench(options_for);
    const Bench unwatched(options_for);
    std::vector<std::pair<StateControl::Snapshot, std::uint64_t>> moments;
    for (int i = 0; i < 3; ++i) {
        moments.emplace_back(bench.control.snapshot(), bench.control.hash());
        stir(bench);
        stir(unwatched);
    }
    expect_equal(bench.control.hash(), unwatched.control.hash(), "the hash with snapshots taken");

    for (const std::size_t index : {1, 0, 2, 1}) {
        bench.control.restore(moments[index].first);
        expect_equal(bench.control.hash(), moments[index].second, "the hash after a restore");
        expect_formula(bench, "of the restored rows");
        stir(bench);
    }
    expect_equal(bench.control.hash(), moments[2].second, "the hash of the same changes again");

    const orr_snapshot released = *moments[0].first;
    moments.erase(moments.begin());
    expect_equal(bench.control.statistics().snapshots, 2U, "the number of snapshots");
    expect_refusal(
        [&] {
            call(*bench.engine.find<orr_state_control>(), &orr_state_control::restore, released);
        },
        "restore a snapshot that was released");
}

void restores_around_new_and_local_tables(const OptionsFor& options_for) {
    const Bench bench(options_for);
    const std::vector<Entity> all = bench.spawn(2);
    const StateControl::Snapshot held = bench.control.snapshot();
    const Write<Total> total(bench.world);
    bench.edit([&] { bench.world.despawn(all[1]); });
    bench.edit([&] {
        total.edit().points = 6;
        bench.glows.attach(all[0], {1});
        bench.glows.attach(bench.world.spawn(2), {2});
    });
    bench.control.restore(held);
    expect_equal(total.get().points, 5, "a singleton that was added after the snapshot");
    expect_list(points_of(bench.glows), {1}, "the local rows, of which one kept its entity");
}

void finds_numbers_that_are_not_finite(const OptionsFor& options_for) {
    const Bench bench(options_for);
    const std::vector<Entity> all = bench.spawn(100);
    bench.edit([&] { bench.transforms.attach(all); });
    const auto spoil = [&] {
        bench.transforms.edit_at(80)->scale.x = std::numeric_limits<float>::infinity();
    };
    bench.control.set_checks(ORR_CHECK_FINITE);
    const orr_violation found = bench.violation(ORR_SCOPE_TICK, everything(), spoil);
    expect_list(
        {found.kind, found.table, found.row, found.offset},
        {ORR_VIOLATION_NOT_FINITE, bench.transforms.table(), 80, offsetof(Transform, scale)},
        "the violation's kind, table, row and offset");
    bench.control.set_checks(0);
    expect_equal(bench.violation(ORR_SCOPE_TICK, everything(), spoil).kind, 0U,
                 "the violation with the check off");
}

void validates_loaded_rows(const OptionsFor& options_for) {
    const Bench bench(options_for);
    stir(bench);
    bench.control.validate();
    const StateControl::Snapshot sound = bench.control.snapshot();
    const auto refuses = [&](const char* damage, auto load) {
        bench.control.in_scope(ORR_SCOPE_LOAD, load);
        expect_refusal([&] { bench.control.validate(); }, fmt::format("validate {}", damage));
        bench.control.restore(sound);
    };
    refuses("a component with no entity", [&] { bench.scores.put(76, Score{}); });
    refuses("a dead parent", [&] { bench.parents.put(0, Parent{{76, 1}}); });
    refuses("a cycle of parents", [&] { bench.parents.put(75, Parent{{74, 1}}); });
    refuses("runs that overlap", [&] { bench.ropes.put(0, Rope{{1, 2}}); });
    refuses("owned rows with no owner", [&] { bench.ropes.erase(72); });
    refuses("an event with no batch", [&] { bench.pings.put(1, Ping{}); });
    refuses("a blob that is missing", [&] { bench.names.put(0, Name{{12345}}); });
    refuses("a slot that is in use and free",
            [&] { Write<FreeSlot>(bench.world).put(0, FreeSlot{2}); });
    refuses("a world with no clock", [&] { Write<WorldClock>(bench.world).erase(0); });
}

void retires_tables(const OptionsFor& options_for) {
    const Bench bench(options_for);
    const auto retire = [&](orr_table table, bool retired) {
        call(*bench.engine.find<orr_state_control>(), &orr_state_control::retire, table, retired);
    };
    (void)bench.spawn(2);
    const StateControl::Snapshot before = bench.control.snapshot();
    const Read<Total> total(bench.world);
    const orr_table old = bench.scores.table();
    const std::uint64_t whole = bench.control.hash();
    const std::uint64_t part = bench.control.hash_blocks(old);

    retire(old, true);
    expect((bench.abi.schema(&bench.abi, old)->flags & ORR_TABLE_RETIRED) != 0, "it has the flag");
    expect_equal(bench.abi.find_table(&bench.abi, schema_of<Score>.name), 0U,
                 "the table of its name");
    expect_equal(bench.control.hash(), whole - part, "the hash without it");

    orr_schema other = schema_of<Velocity>;
    other.name = schema_of<Score>.name;
    orr_table heir = 0;
    call(bench.abi, &orr_state::add_table, &other, &heir);
    expect_refusal([&] { retire(old, false); }, "put back a table whose name is taken");
    retire(heir, true);
    retire(old, false);
    expect_equal(bench.control.hash(), whole, "the hash once it is back");

    retire(old, true);
    retire(total.table(), true);
    bench.control.in_scope(ORR_SCOPE_LOAD, [&] { bench.scores.erase(0, 2); });
    bench.control.restore(before);
    bench.control.validate();
    expect_list(points_of(bench.scores), {0, 1}, "a retired table's rows after a restore");
    expect_equal(total.size(), 0U,
                 "the rows of a retired singleton that is newer than the snapshot");
    expect_refusal([&] { retire(bench.parents.table(), true); }, "retire a standard table");
}

constexpr std::array control_checks{
    Case{"a world starts with the standard tables", starts_with_standard_tables},
    Case{"the hash follows the formula", follows_the_formula},
    Case{"events end when their system has run again, or with the next tick", ends_events},
    Case{"a barrier records a batch for each table that got events", records_batches},
    Case{"an abandoned scope drops what waited", abandons_a_scope},
    Case{"snapshots restore in any order, and change no hash", restores_snapshots},
    Case{"a restore resets newer tables and keeps local rows",
         restores_around_new_and_local_tables},
    Case{"a barrier finds a number that is not finite", finds_numbers_that_are_not_finite},
    Case{"validate refuses rows that make no world", validates_loaded_rows},
    Case{"a retired table gives up its name and its hash, and keeps its rows", retires_tables},
};

} // namespace
} // namespace orrery::conformance::state

orrery::conformance::Suite orrery::conformance::state_control_suite() {
    return {ORR_STATE_CONTROL_ID, state::control_checks};
}
