#pragma once

#include <orrery/fields.hpp>

#include <algorithm>
#include <span>
#include <vector>

namespace orrery::renderer {

/// The entities that a picture leaves out.
class HiddenEntities {
public:
    HiddenEntities() = default;

    explicit HiddenEntities(std::span<const orr_entity> entities) {
        for (const orr_entity entity : entities) {
            if (from_abi(entity)) {
                sorted_.push_back(from_abi(entity));
            }
        }
        std::ranges::sort(sorted_);
    }

    [[nodiscard]] bool has(Entity entity) const {
        return !sorted_.empty() && std::ranges::binary_search(sorted_, entity);
    }

private:
    std::vector<Entity> sorted_;
};

} // namespace orrery::renderer
