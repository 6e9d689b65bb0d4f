// What the editor calls an entity, and which icon it gives it.
#pragma once

#include "editor_widgets.hpp"

#include "reflection/world_reader.hpp"

#include <string>
#include <vector>

namespace orrery::studio {

struct EntityLook {
    ui::Icon icon = ui::Icon::point;
    std::string name; ///< Its own, or else what it is, such as "sphere" or "point light".
    std::string id;   ///< Empty if it has a name.

    [[nodiscard]] std::string text() const { return id.empty() ? name : name + ' ' + id; }
};

/// For one frame.
class EntityLooks {
public:
    explicit EntityLooks(World world);

    [[nodiscard]] EntityLook of(Entity entity) const;

    /// The tables of components, the standard ones first.
    [[nodiscard]] const std::vector<TableInfo>& components() const { return components_; }

private:
    template <class T> [[nodiscard]] const T* find(const TableInfo& table, Entity entity) const;
    [[nodiscard]] EntityLook kind_of(Entity entity) const;

    WorldReader reader_;
    std::vector<TableInfo> components_;
    TableInfo name_;
    TableInfo model_;
    TableInfo collider_;
    TableInfo light_;

    /// The components that tell what an entity is by themselves, the most telling first.
    std::vector<std::pair<TableInfo, ui::Icon>> telling_;
};

/// The icon, the name and any id, in one line.
void draw_look(const EntityLook& look, ui::Area area, ImU32 color);

/// Drag and drop carries one `Entity` under this name.
inline constexpr const char* entity_payload = "entity";

/// The entity that has been dropped on the last item, if any.
Entity dropped_entity();

} // namespace orrery::studio
