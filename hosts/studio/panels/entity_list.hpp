// The lines of the tree of entities, or of a search. They follow the world at a bounded cost.
#pragma once

#include "entity_look.hpp"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace orrery::studio {

class EntityList {
public:
    /// Its entity may have died since the list was made.
    struct Line {
        Entity entity;
        std::uint32_t depth = 0;
        std::uint32_t children = 0;
        bool is_open = false;
    };

    /// Once a frame. `generation` differs for each world. With words to search for, the lines are
    /// the entities that have each of them in their label, or at the start of a component's name.
    void refresh(World world, const EntityLooks& looks, std::uint64_t generation,
                 const std::string& search);

    [[nodiscard]] const std::vector<Line>& lines() const { return lines_; }

    /// Whether a search has more of the world to look through.
    [[nodiscard]] bool is_partial() const { return is_partial_; }

    /// These take effect at the next `refresh`.
    void set_open(World world, Entity entity, bool is_open);
    void open_down_to(World world, Entity entity);

    /// The number of lines if it has none.
    [[nodiscard]] std::size_t line_of(Entity entity) const;

private:
    [[nodiscard]] bool is_due(World world, const EntityLooks& looks) const;
    void make_tree(World world);
    void begin_search(World world);
    void search_on(World world, const EntityLooks& looks);

    std::vector<Line> lines_;
    std::map<std::string, bool> opened_; ///< By label, which outlasts an edit of the scene.
    std::uint64_t generation_ = 0;
    std::uint64_t cursor_ = 0;
    double not_before_ = 0;
    bool is_stale_ = true;

    std::string search_;
    std::vector<Entity> unsearched_; ///< The next is the last.
    std::vector<Line> found_;
    bool is_partial_ = false;
};

} // namespace orrery::studio
