#include "table_filler.hpp"

#include "row_migration.hpp"

#include <algorithm>
#include <vector>

namespace orrery {
namespace {

constexpr std::uint32_t rows_per_batch = 256;

void put_rows(const orr_state& state, const TableFiller::Rows& rows, const TableInfo& today,
              RowMigration& migration) {
    const std::size_t size = rows.schema->layout->size;
    const std::size_t new_size = today.schema != nullptr ? today.schema->layout->size : 0;
    std::vector<std::byte> batch(rows_per_batch * new_size + 1);
    const std::byte* bytes = rows.bytes;
    for (const orr_run run : rows.runs) {
        if (migration.changes_nothing()) {
            call(state, &orr_state::put_rows, today.id, run, bytes);
        }
        for (std::uint32_t done = 0; !migration.changes_nothing() && done < run.count;
             done += rows_per_batch) {
            const orr_run part{run.first + done, std::min(run.count - done, rows_per_batch)};
            for (std::uint32_t i = 0; i < part.count; ++i) {
                migration.migrate(part.first + i, bytes + (done + i) * size, &batch[i * new_size]);
            }
            if (today.schema != nullptr) {
                call(state, &orr_state::put_rows, today.id, part, batch.data());
            }
        }
        bytes += run.count * size;
    }
}

} // namespace

orr_table TableFiller::fill(const Rows& rows) {
    const orr_schema& earlier = *rows.schema;
    const std::string earlier_name(view(earlier.name));

    // The rows of an owned field that was dropped go with it, as do events that nobody watches for.
    const std::string name =
        earlier.kind == ORR_TABLE_OWNED ? owned_names_[earlier_name] : earlier_name;
    const TableInfo today = reader_.find_table(name);
    if (today.schema == nullptr &&
        (earlier.kind == ORR_TABLE_OWNED || name.ends_with(".changes"))) {
        return 0;
    }
    if (today.schema != nullptr && (today.schema->kind != earlier.kind ||
                                    today.is_local() != ((earlier.flags & ORR_TABLE_LOCAL) != 0))) {
        throw Error("it is another kind of table now");
    }

    RowMigration migration(name, *earlier.layout,
                           today.schema != nullptr ? today.schema->layout : nullptr,
                           modules_->find(rows.module));
    for (const auto& [was, is] : migration.owned_fields()) {
        owned_names_[earlier_name + '.' + was] = name + '.' + is;
    }
    put_rows(reader_.world().abi(), rows, today, migration);
    return migration.changes_nothing() && name == earlier_name ? today.id : 0;
}

} // namespace orrery
