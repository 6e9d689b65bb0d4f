// Takes any entity apart into named values, and puts it together again, by reflection alone.
#pragma once

#include "tables.hpp"

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace orrery::streaming {

/// The ids that entities had when they were kept, and those that they have now.
using NewIds = std::map<Entity, Entity>;

/// Make one where it is needed, in a system that may write every table.
class ReflectedEntities {
public:
    explicit ReflectedEntities(World world);

    /// Differs, but for a chance of 2^-64, once any of the entity's components does.
    [[nodiscard]] std::uint64_t digest(Entity entity) const;

    [[nodiscard]] std::vector<KeptField> take_apart(Entity entity) const;

    /// At the barrier, leaves the entity with the components that `fields` names, and no parent.
    void give_components(Entity entity, std::span<const KeptField> fields) const;

    /// The parent that `fields` names, by its old id; no entity if there is none.
    [[nodiscard]] Entity parent_in(std::span<const KeptField> fields) const;

    /// After that barrier. Fields are matched by name or former name, and the others keep their
    /// values. Adds to `lost` the paths for which today's layouts have no place.
    void fill_components(Entity entity, std::span<const KeptField> fields, const NewIds& ids,
                         std::set<std::string>& lost) const;

private:
    struct Component {
        std::string_view name;
        orr_table table;
        const orr_layout* layout;
    };

    World world_;
    std::vector<Component> components_; ///< By name, as their numbers differ between runs.
};

} // namespace orrery::streaming
