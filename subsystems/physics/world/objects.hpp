#pragma once

#include "ancestor.hpp"
#include "object.hpp"
#include "row_block.hpp"
#include "shapes/shape_library.hpp"
#include "slot_array.hpp"
#include "step.hpp"

#include <orrery/jobs.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace orrery::physics {

/// Mirrors the bodies and colliders of the world. After `refresh` every object is a function of the
/// tables alone, whatever was restored or edited before. It never writes a table.
class Objects {
public:
    Objects(const Tables& tables, ShapeLibrary& shapes, Jobs jobs)
        : tables_(&tables), shapes_(&shapes), jobs_(jobs) {}

    /// Rereads what may have changed since `cursor`. Returns the slots of the objects that came,
    /// went, began or ceased to move, or rest in another place, with repeats.
    std::span<const std::uint32_t> refresh(const Step& step, std::uint64_t cursor);

    /// An empty slot reads as an object with no entity. Any thread.
    [[nodiscard]] const Object& at(std::uint32_t slot) const { return objects_.at(slot); }

    /// Null if the entity is dead, or has neither a body nor a collider. Any thread.
    [[nodiscard]] const Object* find(Entity entity) const {
        return entity && at(entity.slot).entity == entity ? &at(entity.slot) : nullptr;
    }

    [[nodiscard]] const Object& body_of(const Object& object) const { return at(object.body_slot); }

    /// For a step to change an object that exists or has a record. The next `refresh` rereads it.
    Object& edit(std::uint32_t slot);

    /// The same on any thread, for an object that moves.
    Object& moving(std::uint32_t slot) { return objects_.existing(slot); }

    /// The slots whose objects have come to differ from their records since the last call, in
    /// ascending order.
    std::vector<std::uint32_t> take_differences();

    /// The blocks that hold an object that moves or was edited in this step, in ascending order.
    [[nodiscard]] std::vector<std::uint32_t> lively_blocks() const;

    /// The slots of a block that hold an object, as bits.
    [[nodiscard]] std::uint64_t occupied(std::uint32_t block) const {
        return blocks_[block].occupied;
    }

    /// In order of slot.
    template <class Visit> void each(const Visit& visit) const;

private:
    /// What is known of 64 neighbouring slots.
    struct Block {
        std::uint64_t occupied = 0;
        std::uint64_t recorded = 0;
        bool lively = false;
        bool changed = false; ///< In a table that objects or their ancestors are read from.
        bool rebuilt = false; ///< In more than a pose, a velocity or a record.
        bool may_gain = false;
        std::vector<Ancestor> ancestors;
    };

    /// An object for which reading its block was not enough.
    struct Note {
        std::uint32_t slot = 0;
        std::uint32_t former_body_slot = 0;
    };

    void mark_changes(std::uint64_t cursor);
    void choose_stale_blocks(bool all);
    void read_block(std::uint32_t block, std::vector<Note>& notes);
    void follow_up(const Note& note);
    void assemble_compounds();

    const Tables* tables_;
    ShapeLibrary* shapes_;
    Jobs jobs_;
    Step step_;
    SlotArray<Object> objects_;
    std::vector<Block> blocks_;

    std::vector<std::uint32_t> stale_blocks_;
    std::vector<std::vector<Note>> notes_; ///< For each stale block.
    std::vector<std::uint32_t> compounds_;
    std::vector<std::uint32_t> displaced_;
    std::vector<std::uint32_t> differing_;
};

template <class Visit> void Objects::each(const Visit& visit) const {
    for (std::uint32_t block = 0; block < blocks_.size(); ++block) {
        each_bit(blocks_[block].occupied,
                 [&](std::uint32_t bit) { visit(at(block * block_size + bit)); });
    }
}

/// Sorts a list and drops its repeats.
template <class T> void make_set(std::vector<T>& list) {
    std::ranges::sort(list);
    list.erase(std::unique(list.begin(), list.end()), list.end());
}

} // namespace orrery::physics
