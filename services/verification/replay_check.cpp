#include "replay_check.hpp"

#include "protocol/wire_value.hpp"
#include "timeline/world_load.hpp"

#include <algorithm>

namespace orrery {
namespace {

constexpr std::uint64_t snapshot_interval = 100;

/// Notes, for each table, the systems and commands that change it.
class Writers final : public EngineListener {
public:
    struct Writer {
        std::size_t order;
        std::string module;
        std::string system;
        std::string source;
    };

    explicit Writers(const Engine& engine) : hashes_(table_hashes_of(engine)) {}

    void after_command(Engine& engine, const Command& command) override {
        note(engine, journal_module, name_of(command), "");
    }
    void after_system(Engine& engine, const System& system) override {
        note(engine, system.module, system.name, system.source);
    }

    std::map<std::string, std::vector<Writer>> by_table;

private:
    void note(const Engine& engine, std::string_view module, std::string_view system,
              const std::string& source) {
        const TableHashes now = table_hashes_of(engine);
        for (const std::string& table : differing_tables(std::exchange(hashes_, now), now)) {
            by_table[table].push_back({count_, std::string(module), std::string(system), source});
        }
        ++count_;
    }

    TableHashes hashes_;
    std::size_t count_ = 0;
};

} // namespace

std::vector<std::string> differing_tables(const TableHashes& a, const TableHashes& b,
                                          const Filter& filter) {
    std::map<std::string, std::uint64_t> differences(a.begin(), a.end());
    for (const auto& [table, hash] : b) {
        differences[table] ^= hash;
    }
    return tables_to_blame(differences, filter);
}

stored::End ending_of(const Checks& checks) {
    stored::End end;
    end.set_broken_assert(as_utf8(checks.broken_assert()));
    if (end.broken_assert().empty()) {
        end.set_broken_expect(as_utf8(checks.broken_expect()));
    }
    return end;
}

void add_broken_check(const stored::End& end, Conditions& conditions) {
    const auto add = [](const std::string& broken, std::vector<std::string>& list) {
        if (!broken.empty() && std::ranges::count(list, broken) == 0) {
            list.push_back(broken);
        }
    };
    add(end.broken_assert(), conditions.asserts);
    add(end.broken_expect(), conditions.expects);
}

ReplayCheck::ReplayCheck(const Recording& recording, Engine& engine)
    : recording_(&recording), engine_(&engine), recent_(engine.snapshot()) {}

std::optional<Divergence> ReplayCheck::check() {
    const std::uint64_t tick = engine_->tick();
    if (tick > recording_->last_tick() || engine_->hash() == recording_->hash_at(tick)) {
        if (tick % snapshot_interval == 0) {
            recent_ = engine_->snapshot();
        }
        return std::nullopt;
    }

    std::vector<std::string> tables =
        differing_tables(recording_->table_hashes_at(tick), table_hashes_of(*engine_));
    Divergence divergence{
        .blame = {.tick = tick},
        .note =
            "the recording holds only hashes of tables at this tick, so the field is not known"};
    if (tick != recording_->first_tick() && !tables.empty()) {
        find_writer(divergence, tables);
    }
    std::erase(tables, divergence.blame.table);
    divergence.others = tables;

    if (const auto keyframe = recording_->keyframe_at(tick)) {
        const Filter one_table{.only = {divergence.blame.table}};
        if (std::optional<Divergence> exact = narrow_down(probe_of(*open_as_data(*keyframe)),
                                                          probe_of(*engine_), tick, one_table)) {
            exact->blame.module = divergence.blame.module;
            exact->blame.system = divergence.blame.system;
            name_source(exact->blame, divergence.blame.source, probe_of(*engine_));
            std::erase(tables, exact->blame.table);
            exact->others.insert(exact->others.end(), tables.begin(), tables.end());
            return exact;
        }
        divergence.note = "a table's layout has changed since the recording was made";
    }
    return divergence;
}

void ReplayCheck::find_writer(Divergence& divergence, const std::vector<std::string>& tables) {
    const Engine::Snapshot present = engine_->snapshot();
    engine_->restore(recent_);
    while (engine_->tick() + 1 < divergence.blame.tick) {
        engine_->resimulate();
    }
    Writers writers(*engine_);
    {
        const Listening listening(*engine_, writers);
        engine_->resimulate();
    }
    engine_->restore(present);

    // A table is wrong once its last writer has run, so the one that is finished first is nearest
    // the cause.
    divergence.blame.table = *std::ranges::min_element(tables, {}, [&](const std::string& table) {
        return writers.by_table[table].empty() ? SIZE_MAX : writers.by_table[table].back().order;
    });
    if (const std::vector<Writers::Writer>& candidates = writers.by_table[divergence.blame.table];
        candidates.size() == 1) {
        divergence.blame.module = candidates.front().module;
        divergence.blame.system = candidates.front().system;
        divergence.blame.source = candidates.front().source;
    }
}

} // namespace orrery
