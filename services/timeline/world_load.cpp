#include "world_load.hpp"

#include "stored_schema.hpp"
#include "world_limits.hpp"

#include "engine/table_filler.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery {
namespace {

/// A migrated row may grow, so a small file could ask for any amount of memory, but for this. It
/// leaves room for all that `check_limits` lets a stored world have.
constexpr std::uint64_t most_added_bytes = std::uint64_t{640} << 20U;

/// The memory is looked at after each slice of a table, which so has few enough pages.
constexpr std::size_t runs_a_slice = 256;
constexpr std::uint32_t rows_a_slice = 16384;

/// About what a table's directory takes for rows that are absent, which statistics leave out.
constexpr std::uint32_t absent_rows_a_byte = 256;

/// Takes a slice off the front of `runs`, of which the first may be left in part.
std::vector<orr_run> take_slice(std::span<orr_run>& runs) {
    std::vector<orr_run> slice;
    for (std::uint32_t rows = 0;
         !runs.empty() && slice.size() < runs_a_slice && rows < rows_a_slice;) {
        orr_run& rest = runs.front();
        const std::uint32_t count = std::min(rest.count, rows_a_slice - rows);
        slice.push_back({rest.first, count});
        rows += count;
        rest = {rest.first + count, rest.count - count};
        runs = runs.subspan(rest.count == 0 ? 1 : 0);
    }
    return slice;
}

/// Throws unless the runs ascend, stay below `limit` and account for the table's bytes.
std::vector<orr_run> runs_of(const stored::World::Table& table, std::uint64_t limit) {
    std::vector<orr_run> runs;
    std::uint64_t end = 0;
    std::uint64_t count = 0;
    for (int i = 0; i + 1 < table.runs_size(); i += 2) {
        const orr_run run{table.runs(i), table.runs(i + 1)};
        if (run.first < end || run.count == 0 || std::uint64_t{run.first} + run.count > limit) {
            throw Error(fmt::format("row {} is out of range or out of order", run.first));
        }
        end = std::uint64_t{run.first} + run.count;
        count += run.count;
        runs.push_back(run);
    }
    if (count * table.schema().layout().size() != table.rows().size()) {
        throw Error("its rows do not fill its bytes");
    }
    return runs;
}

class Loader {
public:
    Loader(Engine& engine, const stored::World& world)
        : engine_(&engine), state_(&engine.world().abi()), world_(&world),
          filler_(engine.world(), engine.modules()) {
        for (const stored::World::Table& table : world.tables()) {
            if (table.schema().name() == "entity" || table.schema().name() == "free_slot") {
                slots_ += table.rows().size() / sizeof(Occupant);
            }
        }
    }

    void fill() {
        clear();
        for (const std::string& blob : world_->blobs()) {
            (void)engine_->world().store(blob);
        }
        memory_limit_ = engine_->control().statistics().bytes + most_added_bytes;
        for (const stored::World::Table& table : world_->tables()) {
            about("table " + table.schema().name(), [&] { fill_table(table); });
        }
    }

    /// What was not migrated must hash as it did when it was stored.
    void check_hashes() const {
        for (const auto& [id, table] : unchanged_) {
            if (engine_->control().hash_blocks(id) != table->hash()) {
                throw Error(
                    fmt::format("table {}: its rows do not have the hash that was stored with them",
                                table->schema().name()));
            }
        }
        if (engine_->tick() != world_->tick()) {
            throw Error("its clock is not at the tick that was stored with it");
        }
    }

private:
    void clear() const {
        for (const TableInfo& table : engine_->reader().tables()) {
            if (table.schema->kind != ORR_TABLE_SINGLETON) {
                erase(table);
            } else if (!table.is_local()) {
                call(*state_, &orr_state::put_rows, table.id, orr_run{0, 1}, nullptr);
            }
        }
    }

    /// Local tables stay, except that components go with their entities. A failed load leaves those
    /// empty.
    void erase(const TableInfo& table) const {
        const TableInfo outermost =
            engine_->reader().find_table(table.name().substr(0, table.name().find('.')));
        if (!table.is_local() || outermost.schema->kind == ORR_TABLE_COMPONENT) {
            call(*state_, &orr_state::erase_rows, table.id, orr_run{0, ORR_MAX_ROWS});
        }
    }

    void fill_table(const stored::World::Table& table) {
        const StoredSchema stored(table.schema());
        std::vector<orr_run> all_runs = runs_of(table, row_limit(table));
        memory_limit_ += table.rows().size();
        directories_ += all_runs.empty() ? 0 : all_runs.back().first / absent_rows_a_byte;

        const auto* bytes = reinterpret_cast<const std::byte*>(table.rows().data());
        std::span<orr_run> runs = all_runs;
        orr_table id = 0;
        do {
            const std::vector<orr_run> slice = take_slice(runs);
            id = filler_.fill({&stored.abi(), table.module(), slice, bytes});
            for (const orr_run run : slice) {
                bytes += std::size_t{run.count} * stored.abi().layout->size;
            }
            check_memory();
        } while (!runs.empty());
        if (id != 0) {
            unchanged_.emplace_back(id, &table);
        }
    }

    void check_memory() const {
        if (engine_->control().statistics().bytes + directories_ > memory_limit_) {
            throw Error(fmt::format(
                "in memory, the rows would take more than the limit of {} MiB beyond their bytes",
                most_added_bytes >> 20U));
        }
    }

    [[nodiscard]] std::uint64_t row_limit(const stored::World::Table& table) const {
        if (table.schema().kind() == ORR_TABLE_COMPONENT || table.schema().name() == "free_slot") {
            return slots_;
        }
        return table.schema().kind() == ORR_TABLE_SINGLETON ? 1 : ORR_MAX_ROWS;
    }

    Engine* engine_;
    const orr_state* state_;
    const stored::World* world_;
    TableFiller filler_;
    std::uint64_t slots_ = 0;
    std::uint64_t memory_limit_ = 0;
    std::uint64_t directories_ = 0;
    std::vector<std::pair<orr_table, const stored::World::Table*>> unchanged_;
};

void add_stored_tables(const orr_state& state, const stored::World& world) {
    for (const stored::World::Table& table : world.tables()) {
        const std::string& name = table.schema().name();
        orr_table id = state.find_table(&state, to_abi(name));
        if (id == 0 && name.find('.') == std::string::npos) {
            about("table " + table.schema().name(), [&] {
                call(state, &orr_state::add_table, &StoredSchema(table.schema()).abi(), &id);
            });
        }
    }
    for (const stored::World::Table& table : world.tables()) {
        const std::string_view name = table.schema().name();
        orr_table id = state.find_table(&state, to_abi(name.substr(0, name.find('.'))));
        if (table.schema().kind() == ORR_TABLE_EVENT && name.ends_with(".changes") && id != 0) {
            call(state, &orr_state::watch, id, &id);
        }
    }
}

} // namespace

void load_world(Engine& engine, const stored::World& world) {
    check_limits(world);
    Loader loader(engine, world);
    try {
        engine.control().in_scope(ORR_SCOPE_LOAD, [&] { loader.fill(); });
    } catch (const BrokenRule& broken) {
        throw Error(fmt::format("loading it {}", broken.what()));
    }
    engine.control().validate();
    loader.check_hashes();
}

std::unique_ptr<Engine> open_as_data(const stored::World& world) {
    check_limits(world);
    return std::make_unique<Engine>(
        EngineOptions{.scene = {.folder = module_folder()},
                      .saved_modules = std::vector<ModuleRole>{{"state", "state"}},
                      .load =
                          [&](Engine& engine) {
                              add_stored_tables(engine.world().abi(), world);
                              load_world(engine, world);
                          },
                      .threads = 1,
                      .checks = 0});
}

} // namespace orrery
