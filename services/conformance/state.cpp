// The suite of orrery.state/1.
#include "state_world.hpp"
#include "suites.hpp"

#include <orrery/tagged_table.hpp>

#include <xxhash.h>

namespace orrery::conformance::state {
namespace {

void adds_tables(const OptionsFor& options_for) {
    const Bench bench(options_for);
    expect_equal(bench.world.table<Score>(), bench.scores.table(), "a table that is added again");
    expect_equal(Read<Total>(bench.world).get().points, 5, "a new singleton");
    expect_equal(bench.abi.find_table(&bench.abi, to_abi("check_nothing")), 0U, "an unknown table");
    const orr_schema* knots = bench.abi.schema(&bench.abi, bench.knots.table());
    expect(knots != nullptr && knots->kind == ORR_TABLE_OWNED &&
               view(knots->name) == "check_rope.knots",
           "an owned field has the table TABLE.FIELD");

    orr_schema other = schema_of<Velocity>;
    other.name = schema_of<Score>.name;
    orr_table table = 0;
    expect_refusal([&] { call(bench.abi, &orr_state::add_table, &other, &table); },
                   "add a table again with another layout");
}

void allocates_slots(const OptionsFor& options_for) {
    const Bench bench(options_for);
    const std::vector<Entity> first = bench.spawn(6);
    expect_entities(first, "0v1 1v1 2v1 3v1 4v1 5v1", "the first entities");
    bench.edit([&] {
        for (const std::size_t slot : {1, 3, 4}) {
            bench.world.despawn(first[slot]);
        }
        expect(bench.world.alive(first[1]), "an entity lives until the barrier");
    });
    expect_list(rows_of(Read<FreeSlot>(bench.world)), {1, 3, 4}, "the free slots");
    expect_list(rows_of(bench.scores), {0, 2, 5}, "the rows that are left");

    expect_entities(bench.spawn(3), "6v1 7v1 8v1", "three that fit no gap");
    expect_entities(bench.spawn(2), "3v2 4v2", "two that fit the second gap");
    expect_entities(bench.spawn(1), "1v2", "one that fits the first gap");
    expect_list(rows_of(Read<FreeSlot>(bench.world)), {}, "the free slots at the end");
}

void passes_over_the_dead(const OptionsFor& options_for) {
    const Bench bench(options_for);
    const Entity old = bench.spawn(1)[0];
    bench.edit([&] { bench.world.despawn(old); });
    const Entity heir = bench.spawn(1)[0];
    bench.edit([&] {
        bench.marks.attach(old);
        bench.scores.detach(old);
        bench.world.despawn(old);
    });
    expect(!bench.world.alive(old) && bench.world.entity_at(0) == heir, "the slot's heir lives");
    expect(bench.marks.size() == 0 && bench.scores.size() == 1, "its rows are as they were");
}

void applies_changes_in_order(const OptionsFor& options_for) {
    const Bench bench(options_for);
    const std::vector<Entity> all = bench.spawn(4);
    bench.edit([&] {
        bench.scores.attach(all[0], {10});
        bench.scores.attach(all[0], {11});
        bench.scores.attach(all[1], {12});
        bench.scores.detach(all[1]);
        bench.scores.detach(all[2]);
        bench.abi.attach(&bench.abi, bench.scores.table(), std::array{to_abi(all[2])}.data(), 1,
                         nullptr, 0);
        bench.world.despawn(all[3]);
        bench.scores.attach(all[3], {13});
        expect_list(points_of(bench.scores), {0, 1, 2, 3}, "the scores before the barrier");
    });
    expect_list(rows_of(bench.scores), {0, 2}, "the rows after the barrier");
    expect_list(points_of(bench.scores), {11, 7}, "the scores after the barrier");
}

void orders_parallel_changes(const OptionsFor& options_for) {
    Bench bench([&](std::string_view scene) {
        EngineOptions options = options_for(scene);
        options.threads = 4;
        options.scrambles_jobs = true;
        return options;
    });
    Numbers expected{-1};
    bench.edit([&] {
        bench.pings.emit({-1});
        Jobs(bench.engine.kernel().jobs.abi())
            .parallel_for(200, 1, [&](std::uint32_t item, std::uint32_t /*end*/) {
                bench.pings.emit({static_cast<std::int32_t>(2 * item)});
                bench.pings.emit({static_cast<std::int32_t>(2 * item + 1)});
            });
        bench.pings.emit({400});
    });
    while (expected.back() < 400) {
        expected.push_back(expected.back() + 1);
    }
    expect_list(points_of(bench.pings), expected, "the events of a parallel loop");
}

void joins_tables(const OptionsFor& options_for) {
    Bench bench(options_for);
    const std::vector<Entity> all = bench.spawn(3000);
    bench.edit([&] {
        for (std::size_t slot = 0; slot < all.size(); slot += 3) {
            bench.marks.attach(all[slot]);
        }
    });
    const Jobs jobs(bench.engine.kernel().jobs.abi());
    Numbers found;
    Numbers expected;
    bench.edit([&] {
        Query<Score, Without<Marked>>(bench.world, jobs)
            .within({70, 2000})
            .each([&](Score& score, auto /*without*/) {
                found.push_back(std::exchange(score.points, -1));
            });
    });
    for (std::int32_t slot = 0; slot < 3000; ++slot) {
        const bool matches = slot >= 70 && slot < 2070 && slot % 3 != 0;
        expect_equal(bench.scores.at(slot)->points, matches ? -1 : slot, "a score after the loop");
        if (matches) {
            expected.push_back(slot);
        }
    }
    expect(found == expected, "a loop meets its rows in ascending order");
}

void keeps_pointers_current(const OptionsFor& options_for) {
    const Bench bench(options_for);
    (void)bench.spawn(2);
    const StateControl::Snapshot held = bench.control.snapshot();
    bench.edit([&] {
        const Score* read = bench.scores.at(1);
        bench.scores.edit_at(1)->points = 50;
        expect_equal(read->points, 50, "a row through a pointer from before it was opened");
    });
    bench.control.restore(held);
    expect_list(points_of(bench.scores), {0, 1}, "the scores of the snapshot");
}

void numbers_rows(const OptionsFor& options_for) {
    const Bench bench(options_for);
    const auto gap = [&](std::uint32_t count) {
        return bench.abi.find_gap(&bench.abi, bench.cells.table(), count);
    };
    bench.edit([&] {
        call(bench.abi, &orr_state::put_rows, bench.cells.table(), orr_run{2, 128}, nullptr);
        bench.cells.erase(60, 10);
        expect_list({gap(2), gap(3), gap(11), bench.cells.size()}, {0, 60, 130, 118},
                    "the gaps of 2, 3 and 11 rows, and the count");

        const std::array<std::uint32_t, 3> rows{129, 65, 2};
        std::array<Cell, 3> values{{{1}, {2}, {4}}};
        bench.cells.scatter(rows, values);
        values = {};
        bench.cells.gather(rows, values);
        expect_list({values[0].points, values[1].points, values[2].points}, {1, 0, 4},
                    "rows that were scattered, of which the second is absent");
        expect_equal(bench.cells.at(3)->points, 3, "a row that was put with the defaults");
        expect_refusal([&] { bench.cells.put(ORR_MAX_ROWS, Cell{}); }, "put a row out of range");
        expect_refusal([&] { bench.scores.put(0, Score{}); }, "put a component by number");
    });
}

void moves_owned_runs(const OptionsFor& options_for) {
    const Bench bench(options_for);
    const std::vector<Entity> all = bench.spawn(2);
    const auto resize = [&](std::uint32_t row, std::uint32_t count, std::uint32_t first) {
        bench.edit([&] { bench.ropes.resize(row, &Rope::knots, count); });
        const Owned<Knot> run = bench.ropes.at(row)->knots;
        expect_list({run.first, run.count}, {first, count}, "a run's first row and count");
    };
    bench.edit([&] { bench.ropes.attach(all, {{5, 5}}); });
    expect_equal(bench.ropes.at(0)->knots.count, 0U, "the run of a row that was just attached");

    resize(0, 2, 0);
    resize(1, 2, 2);
    bench.edit([&] { bench.knots.edit_at(1)->points = 1; });
    resize(0, 3, 4);
    resize(1, 1, 2);
    resize(1, 2, 2);
    expect_list(points_of(bench.knots), {9, 9, 9, 1, 9}, "the knots after a run has moved");
    resize(1, 4, 0);

    bench.edit([&] { bench.ropes.attach(all[0]); });
    expect_equal(bench.ropes.at(0)->knots.count, 3U, "the run of a row that was replaced");
    resize(0, 0, 0);
    bench.edit([&] { bench.world.despawn(all[1]); });
    expect_list(rows_of(bench.knots), {}, "the knots once their owners are gone");
}

void despawns_descendants(const OptionsFor& options_for) {
    const Bench bench(options_for);
    const Changes<Score> changes(bench.world);
    const std::vector<Entity> all = bench.spawn(5);
    bench.edit([&] {
        bench.parents.attach(all[3], {all[1]});
        bench.parents.attach(all[4], {all[0]});
        bench.parents.attach(all[0], {all[1]});
        bench.scores.attach(all[2], {1});
    });
    expect_entities(bench.world.children(all[1]), "0v1 3v1", "the children");
    bench.edit([&] { bench.world.despawn(all[1]); });

    std::array<std::vector<Entity>, 2> told;
    changes.each([&](std::uint32_t, const Change& change) {
        told[change.attached ? 0 : 1].push_back(change.entity);
    });
    expect_entities(told[0], "0v1 1v1 2v1 3v1 4v1", "those that a watch saw gain the component");
    expect_entities(told[1], "1v1 0v1 4v1 3v1", "those that it saw lose it, depth first");
    expect_list(rows_of(bench.scores), {2}, "the survivors");
}

void keeps_parents_sound(const OptionsFor& options_for) {
    const Bench bench(options_for);
    const std::vector<Entity> all = bench.spawn(4);
    bench.edit([&] {
        bench.parents.attach(all[1], {all[0]});
        bench.parents.attach(all[2], {all[0]});
        bench.parents.attach(all[2], {});
        bench.parents.attach(all[3], {{0, 9}});
    });
    expect_list(rows_of(bench.parents), {1}, "the rows of parent");
    expect(!bench.world.alive(all[3]), "the child of a dead parent is despawned");
    const orr_violation cycle = bench.violation(ORR_SCOPE_EDIT, everything(),
                                                [&] { bench.parents.attach(all[0], {all[1]}); });
    expect(cycle.kind == ORR_VIOLATION_STRUCTURE, "a cycle of parents fails the scope");
}

/// Enough blobs that a subsystem which collects them will.
void litter(const Bench& bench) {
    for (int tick = 0; tick < 2000; ++tick) {
        bench.control.begin_tick();
        (void)bench.world.store(fmt::format("{:4000}", tick));
        bench.control.end_tick();
    }
}

void settles_components(const OptionsFor& options_for) {
    const Bench bench(options_for);
    const Changes<Score> changes(bench.world);
    const std::vector<Entity> all = bench.spawn(4);
    bench.system(1, [&] {
        const Entity late = bench.world.spawn();
        bench.world.despawn(all[0]);
        bench.pings.emit({1});
        bench.scores.attach(late, {8});
        bench.scores.attach(late, {9});
        bench.scores.detach(all[1]);
        bench.parents.attach(late, {all[0]});
        bench.parents.attach(all[2], {{0, 9}});
        bench.world.settle();
        expect_list(points_of(bench.scores), {0, 2, 3, 9}, "the scores once they have settled");
        expect_entities(bench.world.children(all[0]), "4v1", "the children once they have settled");
        expect(bench.world.alive(all[0]) && bench.world.alive(all[2]), "nothing is despawned yet");
        expect_list({bench.pings.size(), changes.size()}, {0, 4}, "the numbers of events");

        bench.scores.edit_at(3)->points = 5;
        bench.pings.emit({2});
        bench.scores.attach(all[1], {6});
        bench.world.settle();
        bench.scores.edit_at(1)->points = 7;
        bench.marks.attach(all[3]);
    });
    expect_list(points_of(bench.scores), {7, 5}, "the scores after the barrier");
    expect_list(points_of(bench.pings), {1, 2}, "the events after the barrier");
    expect_equal(bench.marks.size(), 1U, "what was attached after the last settling");
    std::vector<Entity> told;
    changes.each([&](std::uint32_t, const Change& change) { told.push_back(change.entity); });
    expect_equal(told.size(), 10U, "the number of changes that a watch saw");
    expect_entities({told.begin() + 4, told.end()}, "4v1 1v1 1v1 0v1 4v1 2v1", "what a watch saw");

    const auto broken_by = [&](std::uint32_t kind, const std::function<void()>& change) {
        return bench.violation(kind, everything(), [&] { change(), bench.world.settle(); }).kind;
    };
    expect(broken_by(ORR_SCOPE_TICK, [&] { bench.parents.attach(all[1], {all[1]}); }) ==
               ORR_VIOLATION_STRUCTURE,
           "a cycle of parents that settles fails the scope");
    expect(broken_by(ORR_SCOPE_TICK, [&] { bench.transforms.attach(all[1], {{NAN, 0, 0}}); }) ==
               ORR_VIOLATION_NOT_FINITE,
           "a NaN that settles fails the scope");
    bench.control.in_scope(ORR_SCOPE_PRESENTATION, [&] {
        bench.glows.attach(all[3], {4});
        bench.world.settle();
        expect_list(points_of(bench.glows), {4}, "a local component once it has settled");
    });
}

void checks_tagged_tables(const OptionsFor& options_for) {
    const Bench bench(options_for);
    const Write<Note> notes(bench.world);
    const auto table = [](const TableItem& key, const TableItem& value, std::string entries = "") {
        append_item(entries, key);
        append_item(entries, value);
        return entries;
    };
    const auto broken_by = [&](Tagged value) {
        return bench.violation(ORR_SCOPE_EDIT, everything(), [&] { notes.put(0, {value}); }).kind;
    };
    const auto stored = [&](const std::string& entries) {
        return Tagged::table(bench.world.store(entries));
    };
    const TableItem a{ORR_TAG_TEXT, "a"};
    const std::string sound =
        table(a, {ORR_TAG_TABLE, table(a, TableItem::of(ORR_TAG_NUMBER, 1.0))});
    const std::string endless =
        table(a, {ORR_TAG_TABLE, table(a, TableItem::of(ORR_TAG_NUMBER, HUGE_VAL))});
    std::string deep;
    for (int depth = 0; depth < ORR_MAX_TABLE_DEPTH; ++depth) {
        deep = table(a, {ORR_TAG_TABLE, deep});
    }

    expect(broken_by(Tagged(Quat{0, NAN, 0, 1})) == ORR_VIOLATION_NOT_FINITE,
           "a NaN in a rotation");
    expect(broken_by(stored(endless)) == ORR_VIOLATION_NOT_FINITE, "an infinity in a table");
    expect_refusal([&] { bench.control.validate(); }, "validate an infinity in a table");
    for (const std::string& broken :
         {sound.substr(0, sound.size() - 1), table(a, a, sound), deep,
          table(a, {ORR_TAG_BOOL, "7"}), table({ORR_TAG_TABLE, ""}, a)}) {
        expect(broken_by(stored(broken)) == ORR_VIOLATION_STRUCTURE, "a table out of the format");
        expect_refusal([&] { bench.control.validate(); }, "validate a table out of the format");
    }
    expect(broken_by(stored(sound)) == ORR_VIOLATION_NONE, "a sound table is accepted");
    litter(bench);
    expect(bench.world.text(notes.at(0)->value.entries()) == sound, "a table's blob lives on");
    bench.control.validate();
}

void composes_transforms(const OptionsFor& options_for) {
    const Bench bench(options_for);
    const std::vector<Entity> all = bench.spawn(3);
    bench.edit([&] {
        // Half a turn around Y, whose arithmetic is exact.
        bench.transforms.attach(all[0], {{10, 0, 0}, {0, 1, 0, 0}, {2, 3, 2}});
        bench.transforms.attach(all[2], {.position = {1, 1, 0}, .scale = {2, 2, 2}});
        bench.parents.attach(all[1], {all[0]});
        bench.parents.attach(all[2], {all[1]});
    });
    const Transform world = bench.world.world_transform(all[2]);
    expect(world.position == DVec3{8, 3, 0} && world.rotation == Quat{0, 1, 0, 0} &&
               world.scale == Vec3{4, 6, 4},
           "a grandchild is at (8, 3, 0), turned half round, with the scale (4, 6, 4)");
}

void names_blobs(const OptionsFor& options_for) {
    const Bench bench(options_for);
    const std::vector<Entity> all = bench.spawn(3);
    expect_equal(bench.world.store("").blob, 0U, "the name of the empty blob");
    expect_equal(bench.world.store("twin").blob, XXH3_64bits("twin", 4), "the name of a blob");
    expect_equal(bench.world.text({12345}), "", "an unknown blob");
    bench.edit([&] { bench.names.attach(std::span(all).last(2), {bench.world.store("twin")}); });
    expect_entities({bench.world.find("twin"), bench.world.find("triplet")}, "1v1 0v0",
                    "the entities of a shared name and of an unknown one");

    const StateControl::Snapshot held = bench.control.snapshot();
    bench.edit([&] {
        bench.world.despawn(all[1]);
        bench.world.despawn(all[2]);
    });
    litter(bench);
    bench.control.restore(held);
    expect_equal(bench.world.label(all[2]), "twin", "a blob that only a snapshot named");
}

void enforces_declarations(const OptionsFor& options_for) {
    const Bench bench(options_for);
    const Entity entity = bench.spawn(1)[0];
    const auto breaks = [&](std::uint32_t kind, const Access& access, auto body) {
        return bench.violation(kind, access, body).kind == ORR_VIOLATION_ACCESS;
    };
    const auto read = [&] { (void)bench.scores.at(0); };
    const auto write = [&] { (void)bench.scores.edit_at(0); };
    const Access reader{.reads = {bench.scores.table()}};

    expect(breaks(ORR_SCOPE_TICK, {}, read), "an undeclared read fails");
    expect(!breaks(ORR_SCOPE_TICK, reader, read), "a declared read passes");
    expect(breaks(ORR_SCOPE_TICK, reader, write), "a reader cannot write");
    expect(!breaks(ORR_SCOPE_TICK, Access::of(bench.scores), read), "a writer can read");
    expect(!breaks(ORR_SCOPE_TICK, {}, [&] { (void)bench.parents.size(); }), "parent is readable");
    expect(!breaks(ORR_SCOPE_TICK, Access::of(bench.ropes), [&] { (void)bench.knots.edit_at(0); }),
           "declaring a table declares its owned rows");
    expect(breaks(ORR_SCOPE_TICK, {}, [&] { bench.world.despawn(entity); }), "despawn is a write");
    expect(breaks(ORR_SCOPE_TICK, everything(), [&] { (void)bench.parents.edit_at(0); }),
           "a guarded table cannot be opened");
    expect(breaks(ORR_SCOPE_TICK, everything(), [&] { (void)bench.glows.size(); }),
           "a local table is closed during a tick");
    expect(breaks(ORR_SCOPE_PRESENTATION, everything(), write),
           "presentation cannot write the world");
    expect(!breaks(ORR_SCOPE_PRESENTATION, everything(), [&] { bench.glows.attach(entity); }),
           "presentation can write a local table");
    expect(bench.scores.edit_at(0) == nullptr, "nothing is opened outside a scope");

    const auto borrow = [&] {
        const AccessScope provider(bench.world, reader);
        read();
    };
    expect(!breaks(ORR_SCOPE_TICK, {}, borrow), "pushed declarations hold");
    expect(breaks(ORR_SCOPE_TICK, {}, [&] { borrow(), read(); }), "they end when they are popped");
}

void lists_changes(const OptionsFor& options_for) {
    const Bench bench(options_for);
    const std::vector<Entity> all = bench.spawn(9000);
    const StateControl::Snapshot start = bench.control.snapshot();
    const auto expect_listed = [&](std::uint32_t row, const char* deed, auto change) {
        const std::uint64_t cursor = bench.world.change_cursor();
        change();
        bool listed = false;
        bench.scores.changed_since(cursor, [&](orr_run run) {
            listed = listed || (row >= run.first && row - run.first < run.count);
        });
        expect(listed, fmt::format("a row that was {} is listed", deed));
        expect(bench.world.change_cursor() != cursor, "the cursor moves on");
    };
    expect_listed(4000, "written",
                  [&] { bench.edit([&] { ++bench.scores.edit_at(4000)->points; }); });
    expect_listed(8999, "removed", [&] { bench.edit([&] { bench.world.despawn(all[8999]); }); });
    expect_listed(17000, "added", [&] { (void)bench.spawn(9000); });
    expect_listed(17000, "removed by a restore", [&] { bench.control.restore(start); });
    bench.edit([&] { ++bench.scores.edit_at(100)->points; });
    expect_listed(100, "put back by a restore", [&] { bench.control.restore(start); });
}

constexpr std::array state_checks{
    Case{"a table is added once, with one layout", adds_tables},
    Case{"entities take the lowest gap of slots, and the next generation", allocates_slots},
    Case{"a dead entity is passed over", passes_over_the_dead},
    Case{"changes wait for the barrier, and come in order", applies_changes_in_order},
    Case{"changes from a parallel loop come in the order of one thread", orders_parallel_changes},
    Case{"a query joins tables in ascending order", joins_tables},
    Case{"a pointer shows later writes, and a snapshot does not", keeps_pointers_current},
    Case{"numbered rows are put, erased, gathered and scattered", numbers_rows},
    Case{"an owned run grows in place or moves to the lowest gap", moves_owned_runs},
    Case{"descendants are despawned depth first, and a watch sees it", despawns_descendants},
    Case{"a parent is alive, and never its own ancestor", keeps_parents_sound},
    Case{"settle attaches and detaches at once, and the rest waits", settles_components},
    Case{"a tagged table is finite and in the format, and keeps its blob", checks_tagged_tables},
    Case{"a world transform composes those of the ancestors", composes_transforms},
    Case{"a blob is named by its hash, and lives while a snapshot names it", names_blobs},
    Case{"a scope touches only what it declared and its kind allows", enforces_declarations},
    Case{"changed_since lists every row that changed", lists_changes},
};

} // namespace
} // namespace orrery::conformance::state

orrery::conformance::Suite orrery::conformance::state_suite() {
    return {ORR_STATE_ID, state::state_checks};
}
