// Holds the state subsystem against plain maps through seeded random operations.
#include "tables.hpp"

#include "support/files.hpp"

#include <gtest/gtest.h>
#include <xxhash.h>

#include <map>
#include <set>

namespace orrery::test {
namespace {

/// What the interface promises, with no pages, sharing or caches.
struct Model {
    std::map<std::uint32_t, std::uint32_t> generations; ///< Of the slots in use.
    std::map<std::uint32_t, std::uint32_t> despawns;
    std::map<std::uint32_t, std::uint32_t> scores;
    std::map<std::uint32_t, std::uint64_t> wides;
    std::set<std::uint32_t> marked;
    std::map<std::uint32_t, std::uint32_t> parents;
    std::map<std::uint32_t, std::vector<std::uint32_t>> necklaces;
    std::map<std::uint32_t, std::uint32_t> tiles;

    std::vector<Entity> spawn(std::uint32_t count) {
        std::uint32_t first = 0;
        for (const auto& [slot, generation] : generations) {
            if (slot >= first + count) {
                break;
            }
            first = slot + 1;
        }
        std::vector<Entity> entities;
        for (std::uint32_t slot = first; slot < first + count; ++slot) {
            entities.push_back({slot, generations[slot] = despawns[slot] + 1});
        }
        return entities;
    }

    void despawn(std::uint32_t slot) {
        ++despawns[slot];
        generations.erase(slot);
        scores.erase(slot);
        wides.erase(slot);
        marked.erase(slot);
        necklaces.erase(slot);
        parents.erase(slot);
        for (const auto& [child, parent] : std::map(parents)) {
            if (parent == slot) {
                despawn(child);
            }
        }
    }

    [[nodiscard]] bool descends_from(std::uint32_t slot, std::uint32_t ancestor) const {
        return slot == ancestor ||
               (parents.contains(slot) && descends_from(parents.at(slot), ancestor));
    }
};

/// The hash as <orrery/abi/state_control.h> words it, from rows read one at a time.
std::uint64_t full_rehash(const WorldReader& reader) {
    std::uint64_t sum = 0;
    for (const TableInfo& table : reader.tables()) {
        if ((table.schema->flags & ORR_TABLE_LOCAL) != 0) {
            continue;
        }
        const std::size_t size = table.schema->layout->size;
        std::map<std::uint32_t, std::pair<std::uint64_t, std::string>> blocks;
        reader.each_row({table}, 0, [&](std::uint32_t row) {
            auto& [mask, bytes] = blocks[row / 64];
            mask |= std::uint64_t{1} << (row % 64);
            bytes.resize(64 * size);
            std::memcpy(&bytes[row % 64 * size], reader.row(table, row), size);
            return true;
        });
        for (const auto& [number, block] : blocks) {
            const std::array words{block.first,
                                   XXH3_64bits(block.second.data(), block.second.size())};
            sum += XXH3_64bits_withSeed(words.data(), sizeof words,
                                        XXH3_64bits(table.name().data(), table.name().size()) +
                                            number);
        }
    }
    return sum;
}

template <class T, class Project> auto contents(const Read<T>& table, Project project) {
    std::map<std::uint32_t, std::invoke_result_t<Project, const T&>> rows;
    table.each([&](std::uint32_t number, const T& row) { rows[number] = project(row); });
    EXPECT_EQ(table.size(), rows.size());
    return rows;
}

class StateModel : public testing::TestWithParam<std::uint64_t> {
protected:
    struct Saved {
        Engine::Snapshot snapshot;
        Model model;
        std::uint64_t hash;
    };

    Entity any_entity() {
        const auto found =
            std::next(model.generations.begin(),
                      random.below(static_cast<std::uint32_t>(model.generations.size())));
        return {found->first, found->second};
    }

    void spawn() {
        const std::uint32_t count =
            1 + random.below(random.below(20) == 0 && model.generations.size() < 2500 ? 1500 : 6);
        const std::vector<Entity> spawned = Entities(world).spawn(count);
        ASSERT_EQ(spawned, model.spawn(count));
        scores.attach(spawned, {count});
        for (const Entity entity : spawned) {
            model.scores[entity.slot] = count;
        }
    }

    void despawn() {
        for (std::uint32_t left = 1 + random.below(random.below(10) == 0 ? 300 : 4);
             left > 0 && !model.generations.empty(); --left) {
            const Entity entity = any_entity();
            Entities(world).despawn(entity);
            model.despawn(entity.slot);
        }
    }

    void attach_or_detach() {
        const Entity entity = any_entity();
        if (random.below(3) == 0) {
            scores.detach(entity);
            necklaces.detach(entity);
            model.scores.erase(entity.slot);
            model.necklaces.erase(entity.slot);
            return;
        }
        Wide wide;
        wide.words.back() = model.wides[entity.slot] = random.bits();
        wides.attach(entity, wide);
        marks.attach(entity);
        necklaces.attach(entity);
        model.marked.insert(entity.slot);
        model.necklaces.try_emplace(entity.slot);
    }

    void write_through_query() {
        const orr_run slots{random.below(3000), random.below(700)};
        unmarked_scores.within(slots).each([](Entity entity, Score& score, Without<Marked>) {
            score.points += entity.generation;
        });
        for (auto& [slot, points] : model.scores) {
            points += slot - slots.first < slots.count && !model.marked.contains(slot)
                          ? model.generations[slot]
                          : 0;
        }
    }

    void gather_and_scatter() {
        const std::array slots{any_entity().slot, 100000U};
        std::array<Score, 2> values{{{1}, {1}}};
        scores.gather(slots, values);
        ASSERT_EQ(values[0].points, model.scores.contains(slots[0]) ? model.scores[slots[0]] : 0);
        values[0].points = random.below(3);
        scores.scatter(slots, values);
        if (model.scores.contains(slots[0])) {
            model.scores[slots[0]] = values[0].points;
        }
    }

    void reparent() {
        const Entity child = any_entity();
        const Entity parent = any_entity();
        if (!model.descends_from(parent.slot, child.slot)) {
            parents.attach(child, {parent});
            model.parents[child.slot] = parent.slot;
        }
    }

    void resize_necklace() {
        if (model.necklaces.empty()) {
            return;
        }
        auto& [slot, sizes] =
            *std::next(model.necklaces.begin(),
                       random.below(static_cast<std::uint32_t>(model.necklaces.size())));
        sizes.resize(random.below(40), Bead{}.size);
        necklaces.resize(slot, &Necklace::beads, static_cast<std::uint32_t>(sizes.size()));
        if (!sizes.empty()) {
            const Owned<Bead> run = necklaces.at(slot)->beads;
            necklaces.owned(&Necklace::beads).edit_at(run.first + run.count - 1)->size =
                sizes.back() = random.below(1000);
        }
    }

    void change_tiles() {
        // Rows from 65,536 on lie under a second chunk of the directory.
        const std::uint32_t first = random.below(3) * 64000 + random.below(2000);
        const std::uint32_t count = random.below(300);
        if (random.below(2) == 0) {
            tiles.put(first, std::vector(count, Tile{count}));
            for (std::uint32_t row = first; row < first + count; ++row) {
                model.tiles[row] = count;
            }
        } else {
            tiles.erase(first, 4 * count);
            model.tiles.erase(model.tiles.lower_bound(first),
                              model.tiles.lower_bound(first + 4 * count));
        }
        std::uint32_t lowest_absent = 0;
        while (model.tiles.contains(lowest_absent)) {
            ++lowest_absent;
        }
        ASSERT_EQ(tiles.insert({5}), lowest_absent);
        model.tiles[lowest_absent] = 5;
    }

    void travel() {
        const std::size_t index = random.below(6);
        if (index >= saved.size()) {
            saved.push_back({engine.snapshot(), model, full_rehash(engine.reader())});
        } else if (random.below(2) == 0) {
            saved.erase(saved.begin() + static_cast<std::ptrdiff_t>(index));
        } else {
            engine.restore(saved[index].snapshot);
            model = saved[index].model;
            ASSERT_EQ(engine.hash(), saved[index].hash);
        }
    }

    void operate() {
        constexpr std::array operations{&StateModel::spawn,
                                        &StateModel::despawn,
                                        &StateModel::attach_or_detach,
                                        &StateModel::write_through_query,
                                        &StateModel::gather_and_scatter,
                                        &StateModel::reparent,
                                        &StateModel::resize_necklace,
                                        &StateModel::change_tiles};
        const std::size_t choice =
            model.generations.empty() ? 0 : random.below(operations.size() + 1);
        if (choice == operations.size()) {
            travel();
        } else {
            edit(engine, [&] { (this->*operations.at(choice))(); });
        }
    }

    /// Keeps a copy of one table up to date from nothing but `changed_since`.
    void refresh_mirror() {
        scores.changed_since(cursor, [&](orr_run run) {
            mirror.erase(mirror.lower_bound(run.first), mirror.lower_bound(run.first + run.count));
            scores.each(
                [&](std::uint32_t slot, const Score& score) { mirror[slot] = score.points; }, run);
        });
        cursor = world.change_cursor();
    }

    void compare() {
        ASSERT_EQ(
            contents(Read<Occupant>(world), [](const Occupant& row) { return row.generation; }),
            model.generations);
        ASSERT_EQ(contents(scores, [](const Score& row) { return row.points; }), model.scores);
        ASSERT_EQ(contents(wides, [](const Wide& row) { return row.words.back(); }), model.wides);
        ASSERT_EQ(contents(parents, [](const Parent& row) { return row.entity.slot; }),
                  model.parents);
        ASSERT_EQ(contents(tiles, [](const Tile& row) { return row.kind; }), model.tiles);
        ASSERT_EQ(marks.size(), model.marked.size());
        ASSERT_EQ(contents(necklaces,
                           [&](const Necklace& row) {
                               std::vector<std::uint32_t> sizes;
                               necklaces.owned(&Necklace::beads)
                                   .each([&](std::uint32_t,
                                             const Bead& bead) { sizes.push_back(bead.size); },
                                         {row.beads.first, row.beads.count});
                               return sizes;
                           }),
                  model.necklaces);
        refresh_mirror();
        ASSERT_EQ(mirror, model.scores);
        ASSERT_EQ(engine.hash(), full_rehash(engine.reader()));
        engine.control().validate();
    }

    Engine engine{state_only()};
    World world = engine.world();
    Write<Score> scores{world};
    Write<Wide> wides{world};
    Write<Marked> marks{world};
    Write<Parent> parents{world};
    Write<Necklace> necklaces{world};
    Write<Tile> tiles{world};
    Query<Entity, Score, Without<Marked>> unmarked_scores{world, Jobs(engine.kernel().jobs.abi())};

    Random random{GetParam(), "state", 0, 0};
    Model model;
    std::vector<Saved> saved;
    std::map<std::uint32_t, std::uint32_t> mirror;
    std::uint64_t cursor = 0;
};

TEST_P(StateModel, AgreesWithPlainMapsAndAFullRehash) {
    for (std::size_t done = 0; done < fuzz_operations(1500) && !HasFailure(); ++done) {
        SCOPED_TRACE("operation " + std::to_string(done));
        operate();
        // Long gaps let stale hashes be shared, restored and written over before anyone renews
        // them.
        if (random.below(12) == 0) {
            compare();
        }
    }
    compare();

    saved.clear();
    edit(engine, [&] {
        tiles.erase(0, ORR_MAX_ROWS);
        Read<Occupant>(world).each([&](std::uint32_t slot, const Occupant&) {
            Entities(world).despawn(world.entity_at(slot));
        });
    });
    const std::uint64_t free_slot_pages = (Read<FreeSlot>(world).size() + 1023) / 1024;
    const auto singletons =
        std::ranges::count_if(engine.reader().tables(), [](const TableInfo& table) {
            return table.schema->kind == ORR_TABLE_SINGLETON;
        });
    EXPECT_EQ(engine.control().statistics().pages, free_slot_pages + singletons);
}

INSTANTIATE_TEST_SUITE_P(Seeds, StateModel, testing::Values(1, 2, 3, 4));

} // namespace
} // namespace orrery::test
