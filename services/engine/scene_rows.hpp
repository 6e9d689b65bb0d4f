// Turns a scene's entities into rows once, and gives those to new entities as often as it is asked.
// The scene that is opened and those that are made inside a tick both go this way.
#pragma once

#include "scene_names.hpp"
#include "scene_placement.hpp"

#include "reflection/world_reader.hpp"
#include "scene/scene.hpp"

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace orrery {

/// It holds nothing of the world but its tables' numbers and layouts, so a result never depends on
/// when it was made. An error gives the file, the line and the entity.
class SceneRows {
public:
    /// The scene must outlive it. `is_placed` tells whether `attach` is given a placement.
    SceneRows(const Scene& scene, World world, FileNamer name_file, bool is_placed);

    /// Each is given as many new entities as the scene has. The rows arrive at the barrier.
    void attach_names(std::span<const Entity> entities) const;
    void attach(std::span<const Entity> entities, const Transform& placement = {});

    /// After that barrier.
    void give_owned_rows(std::span<const Entity> entities);
    void give_settings(std::span<const Entity> entities);

    [[nodiscard]] bool has_owned_rows() const { return !owners_.empty(); }

private:
    struct Row {
        TableInfo table;
        std::uint32_t entity = 0;
        std::size_t offset = 0; ///< Into the bytes.
        const Value* value = nullptr;
    };

    /// An entity field that names one of the scene's own.
    struct Link {
        std::size_t offset = 0;
        std::uint32_t entity = 0;
    };

    ScenePlacement::Node add_entity(std::uint32_t entity);
    Row add_row(std::uint32_t entity, const TableInfo& table, const Value* value);
    void fill(const Row& row);
    void scan(const orr_layout& layout, std::size_t offset);
    void scan_element(const orr_field& field, std::size_t offset);
    void keep_blob(std::size_t offset);

    /// Returns whether the value gives owned rows.
    bool write(const Row& row, std::byte* bytes, NameScope& scope) const;
    [[nodiscard]] std::uint32_t use_of(const Row& row) const;

    const Scene* scene_;
    WorldReader reader_;
    SceneFileNames files_;
    ScenePlacement placement_;

    std::vector<Row> rows_;
    std::vector<std::byte> bytes_;
    std::vector<Link> links_;
    std::vector<std::pair<std::uint32_t, std::string_view>> names_;

    /// What the rows name. A blob dies with its last row, so each instance stores them again.
    std::map<std::uint64_t, std::string> blobs_;

    /// The rows that are written anew for each instance, as they name an entity of the world or
    /// hold one inside a blob; and those that own rows.
    std::vector<Row> rewritten_;
    std::vector<Row> owners_;
};

} // namespace orrery
