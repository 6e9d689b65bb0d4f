#pragma once

#include "field_writer.hpp"
#include "path.hpp"
#include "value.hpp"
#include "world_reader.hpp"

#include <cstdint>
#include <string_view>
#include <vector>

namespace orrery {

/// Throws a `ValueError` unless the value is a string that an entity can be named.
const std::string& check_entity_name(const Value& name);

/// Throws a `ValueError` if only the engine may write the table.
void check_editable(const TableInfo& table, const Value& value);

/// Changes the world by name, inside an edit scope. It is how a scene, `--set` and a remote client
/// all write. After a throw the world may be half changed, and the caller restores or drops it.
class Editor {
public:
    Editor(World world, ResourceNamer name_resource, NameScope* scope = nullptr)
        : reader_(world), name_resource_(std::move(name_resource)), scope_(scope) {}

    /// A component that the entity lacks is attached, with its defaults, when the scope ends.
    void set(const Path& path, const Value& value);
    void set(const RowAddress& address, const Value& value);

    /// Writes to owned rows wait for the barrier. While there are any, open another scope and
    /// finish.
    [[nodiscard]] bool unfinished() const { return !waiting_.empty(); }
    void finish();

private:
    struct Waiting {
        TableInfo table;
        std::uint32_t row;
        OwnedWrite write;
    };

    void write_row(const RowAddress& address, const Place& place, const Value& value);
    void write_owned(const Waiting& waiting);
    void check_name_is_free(Entity entity, const std::byte* row, const Value& value) const;

    WorldReader reader_;
    ResourceNamer name_resource_;
    NameScope* scope_;
    std::vector<Waiting> waiting_;
};

} // namespace orrery
