#include "world_capture.hpp"

#include "stored_schema.hpp"
#include "world_limits.hpp"

#include <algorithm>
#include <span>
#include <vector>

namespace orrery {
namespace {

bool names_no_blob(const Place& leaf) {
    const orr_field& field = leaf.field;
    return field.storage != ORR_STORAGE_BLOB && field.type != ORR_TYPE_TEXT &&
           field.type != ORR_TYPE_RESOURCE && field.type != ORR_TYPE_TAGGED;
}

orr_blob blob_in(const orr_field& field, const std::byte* row) {
    if (field.type != ORR_TYPE_TAGGED) {
        return load<orr_blob>(row + field.offset);
    }
    const auto tagged = load<Tagged>(row + field.offset);
    return tagged.names_blob() ? tagged.text().blob : 0;
}

std::string module_declaring(const Engine& engine, std::string_view table) {
    const std::string_view outermost = table.substr(0, table.find('.'));
    for (const auto& module : engine.modules().all()) {
        if (declaration_of(outermost, module->descriptor()) != nullptr) {
            return std::string(module->name());
        }
    }
    return "";
}

class Capture {
public:
    explicit Capture(const Engine& engine) : engine_(&engine), world_(engine.world()) {}

    stored::World run() {
        stored::World world;
        world.set_tick(engine_->tick());
        world.set_hash(engine_->hash());
        for (const TableInfo& table : engine_->reader().tables()) {
            if (!table.is_local() && world_.abi().row_count(&world_.abi(), table.id) != 0) {
                copy_table(table, *world.add_tables());
            }
        }
        std::ranges::sort(blobs_);
        blobs_.erase(std::ranges::unique(blobs_).begin(), blobs_.end());
        for (const orr_blob blob : blobs_) {
            world.add_blobs(std::string(world_.text({blob})));
        }
        return world;
    }

private:
    void copy_table(const TableInfo& table, stored::World::Table& copy) {
        to_stored(*table.schema, *copy.mutable_schema());
        copy.set_module(module_declaring(*engine_, table.name()));
        copy.set_hash(engine_->control().hash_blocks(table.id));

        CopiedRows rows = engine_->reader().copy_rows(table);
        for (const orr_run run : rows.runs) {
            copy.add_runs(run.first);
            copy.add_runs(run.count);
        }
        note_blobs(*table.schema, std::as_bytes(std::span(rows.bytes)));
        copy.set_rows(std::move(rows.bytes));
    }

    void note_blobs(const orr_schema& schema, std::span<const std::byte> rows) {
        std::vector<Place> places = leaves(whole_row(schema));
        std::erase_if(places, names_no_blob);
        for (std::size_t at = 0; at < rows.size(); at += schema.layout->size) {
            for (const Place& place : places) {
                const orr_blob blob = blob_in(place.field, &rows[at]);
                if (blob != 0 && (blobs_.empty() || blobs_.back() != blob)) {
                    blobs_.push_back(blob);
                }
            }
        }
    }

    const Engine* engine_;
    World world_;
    std::vector<orr_blob> blobs_;
};

} // namespace

stored::World capture_world(const Engine& engine) {
    engine.check_between_ticks("save");
    stored::World world = Capture(engine).run();
    about("the world", [&] { check_limits(world); });
    return world;
}

} // namespace orrery
