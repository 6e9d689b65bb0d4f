#include "probe.hpp"

namespace orrery {

std::map<std::string, std::uint64_t> EngineProbe::table_hashes() {
    std::map<std::string, std::uint64_t> hashes;
    for (const TableInfo& table : engine_->reader().tables()) {
        if (const std::uint64_t hash = engine_->control().hash_blocks(table.id); hash != 0) {
            hashes.emplace(table.name(), hash);
        }
    }
    return hashes;
}

std::vector<std::uint64_t> EngineProbe::block_hashes(const std::string& table, std::uint32_t first,
                                                     std::uint32_t width, std::uint32_t count) {
    const orr_table id = engine_->reader().find_table(table).id;
    std::vector<std::uint64_t> hashes(count);
    for (std::uint32_t i = 0; i < count; ++i) {
        hashes[i] = engine_->control().hash_blocks(id, {first + i * width, width});
    }
    return hashes;
}

std::map<std::uint32_t, ProbedRow> EngineProbe::rows(const std::string& table,
                                                     std::uint32_t block) {
    const WorldReader reader = engine_->reader();
    const World world = reader.world();
    const TableInfo info = reader.find_table(table);
    std::map<std::uint32_t, ProbedRow> rows;
    for (std::uint32_t i = 0; info.schema != nullptr && i < ORR_BLOCK_ROWS; ++i) {
        const std::uint32_t row = block * ORR_BLOCK_ROWS + i;
        if (const std::byte* bytes = reader.row(info, row)) {
            const bool of_entity = info.schema->kind == ORR_TABLE_COMPONENT;
            rows[row] = {of_entity ? world.label(world.entity_at(row)) : "",
                         read_place(world, whole_row(*info.schema), bytes)};
        }
    }
    return rows;
}

} // namespace orrery
