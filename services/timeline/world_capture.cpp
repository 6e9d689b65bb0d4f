#include "world_capture.hpp"

#include "stored_schema.hpp"

#include <algorithm>
#include <set>

namespace orrery {
namespace {

/// The fields of a row that may name a blob, however deep in structs and fixed arrays.
void find_blob_fields(const Place& place, std::vector<orr_field>& found) {
    const orr_field& field = place.field;
    if (field.storage == ORR_STORAGE_FIXED) {
        for (std::uint32_t i = 0; i < field.count; ++i) {
            find_blob_fields(element(place, i), found);
        }
    } else if (field.storage == ORR_STORAGE_SINGLE && field.type == ORR_TYPE_STRUCT) {
        for (const Place& member : members(place)) {
            find_blob_fields(member, found);
        }
    } else if (field.storage == ORR_STORAGE_BLOB || field.type == ORR_TYPE_TEXT ||
               field.type == ORR_TYPE_RESOURCE || field.type == ORR_TYPE_TAGGED) {
        found.push_back(field);
    }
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
        blobs_.erase(0);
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

        std::vector<orr_field> blob_fields;
        find_blob_fields(whole_row(*table.schema), blob_fields);
        const std::size_t size = table.schema->layout->size;
        copy.mutable_rows()->reserve(size * world_.abi().row_count(&world_.abi(), table.id));

        orr_query query{.terms = {{table.id, ORR_TERM_READ}}, .term_count = 1, .end = ORR_MAX_ROWS};
        orr_view view;
        while (world_.abi().next_view(&world_.abi(), &query, &view)) {
            each_match(view, [&](std::size_t index) {
                const std::byte* row = static_cast<const std::byte*>(view.rows[0]) + index * size;
                add_row_number(view.first + static_cast<std::uint32_t>(index),
                               *copy.mutable_runs());
                copy.mutable_rows()->append(reinterpret_cast<const char*>(row), size);
                note_blobs(blob_fields, row);
            });
        }
    }

    static void add_row_number(std::uint32_t row,
                               google::protobuf::RepeatedField<std::uint32_t>& runs) {
        const int last = runs.size() - 1;
        if (last > 0 && runs[last - 1] + runs[last] == row) {
            ++runs[last];
        } else {
            runs.Add(row);
            runs.Add(1);
        }
    }

    void note_blobs(const std::vector<orr_field>& fields, const std::byte* row) {
        for (const orr_field& field : fields) {
            const orr_blob blob = blob_in(field, row);
            blobs_.insert(blob);
        }
    }

    const Engine* engine_;
    World world_;
    std::set<orr_blob> blobs_;
};

} // namespace

stored::World capture_world(const Engine& engine) {
    engine.check_between_ticks("save");
    return Capture(engine).run();
}

} // namespace orrery
