#include "objects.hpp"

#include "object_reader.hpp"
#include "prefetch.hpp"

#include <utility>

namespace orrery::physics {
namespace {

constexpr std::uint32_t blocks_per_job = 2;
constexpr std::uint32_t compounds_per_job = 32;

void check_shape(const Object& object, World world) {
    if (object.is_dynamic() && object.has_collider && !object.geometry.is_convex()) {
        throw error_at(world, object.entity,
                       "a mesh or a height field cannot be part of a dynamic body; use a hull, or "
                       "make the body kinematic");
    }
}

void check_room(const Objects& objects) {
    std::set<const ShapeData*> in_use;
    objects.each([&](const Object& object) {
        if (object.has_collider && object.geometry.data) {
            in_use.insert(object.geometry.data.get());
        }
    });
    ShapeLibrary::check_room_for(in_use);
}

} // namespace

std::span<const std::uint32_t> Objects::refresh(const Step& step, std::uint64_t cursor) {
    mark_changes(cursor);
    choose_stale_blocks(std::exchange(step_, step) != step);

    notes_.resize(std::max(notes_.size(), stale_blocks_.size()));
    jobs_.parallel_for(stale_blocks_.size(), blocks_per_job,
                       [&](std::uint32_t begin, std::uint32_t end) {
                           for (std::uint32_t i = begin; i < end; ++i) {
                               read_block(stale_blocks_[i], notes_[i]);
                           }
                       });

    if (shapes_->may_be_overfull()) {
        check_room(*this);
    }

    displaced_.clear();
    for (const std::vector<Note>& notes : std::span(notes_).first(stale_blocks_.size())) {
        for (const Note& note : notes) {
            follow_up(note);
        }
    }
    assemble_compounds();

    for (const std::uint32_t slot : displaced_) {
        if (at(slot).difference != Difference::none) {
            differing_.push_back(slot);
        }
        blocks_[slot / block_size].lively |= at(slot).wave != 0;
    }
    make_set(differing_);
    return displaced_;
}

void Objects::mark_changes(std::uint64_t cursor) {
    const auto marker = [this](bool rebuilt, bool may_gain) {
        return [this, rebuilt, may_gain](orr_run rows) {
            const std::size_t end = (rows.first + rows.count + block_size - 1) / block_size;
            blocks_.resize(std::max(blocks_.size(), end));
            for (std::size_t block = rows.first / block_size; block < end; ++block) {
                blocks_[block].changed = true;
                blocks_[block].rebuilt |= rebuilt;
                blocks_[block].may_gain |= may_gain;
            }
        };
    };
    tables_->transforms.changed_since(cursor, marker(false, false));
    tables_->velocities.changed_since(cursor, marker(false, false));
    tables_->objects.changed_since(cursor, marker(false, true));
    tables_->parents.changed_since(cursor, marker(true, false));
    tables_->occupants.changed_since(cursor, marker(true, false));
    tables_->bodies.changed_since(cursor, marker(true, true));
    tables_->colliders.changed_since(cursor, marker(true, true));
}

/// Reading a block in which nothing changed has no effect, so choosing too many is harmless.
void Objects::choose_stale_blocks(bool all) {
    const auto has_changed = [this](const Ancestor& ancestor) {
        const std::uint32_t block = ancestor.slot() / block_size;
        return block < blocks_.size() && blocks_[block].changed && ancestor.may_differ(*tables_);
    };

    stale_blocks_.clear();
    for (std::uint32_t index = 0; index < blocks_.size(); ++index) {
        const Block& block = blocks_[index];
        if (block.may_gain ||
            (block.occupied != 0 &&
             (all || block.changed || std::ranges::any_of(block.ancestors, has_changed)))) {
            stale_blocks_.push_back(index);
            objects_[index * block_size];
        }
    }
    for (Block& block : blocks_) {
        block.changed = false;
        block.may_gain = false;
    }
}

void Objects::read_block(std::uint32_t block, std::vector<Note>& notes) {
    ObjectReader reader(*tables_, *shapes_, block);
    Block& known = blocks_[block];
    const std::uint64_t slots =
        known.occupied | known.recorded | reader.occupied() | reader.recorded();
    bool lively = false;
    notes.clear();

    each_bit(slots, [&](std::uint32_t bit) {
        const std::uint32_t slot = block * block_size + bit;
        Object& object = objects_.existing(slot);
        if (bit + 3 < block_size) {
            prefetch(&object + 3, &(&object)[3].mass.inverse_inertia);
        }
        const Note note{slot, object.exists() ? object.body_slot : slot};
        if ((reader.occupied() >> bit & 1U) == 0) {
            reader.clear(object, slot);
            notes.push_back(note);
            return;
        }

        const bool was_moving = object.wave == 1;
        const Bounds former_bounds = object.bounds;
        const bool reshaped = reader.read(object, slot, known.rebuilt);
        check_shape(object, tables_->world);
        if (object.is_part() || !object.parts.empty() || note.former_body_slot != slot) {
            notes.push_back(note);
            return;
        }

        assemble(object, step_, reshaped);
        const bool moving = object.wave == 1;
        lively |= moving;
        if (moving != was_moving || (!moving && object.bounds != former_bounds) ||
            object.difference != Difference::none) {
            notes.push_back(note);
        }
    });

    known = {.occupied = reader.occupied(), .recorded = reader.recorded(), .lively = lively};
    make_set(reader.ancestors());
    for (const std::uint32_t slot : reader.ancestors()) {
        known.ancestors.emplace_back(*tables_, slot);
    }
}

/// Keeps each body's list of parts, and notes the bodies that must be assembled again.
void Objects::follow_up(const Note& note) {
    Object& object = objects_[note.slot];
    if (note.former_body_slot != object.body_slot) {
        if (note.former_body_slot != note.slot) {
            std::erase(objects_[note.former_body_slot].parts, &object);
            compounds_.push_back(note.former_body_slot);
        }
        if (object.body_slot != note.slot) {
            objects_[object.body_slot].parts.push_back(&object);
        }
        compounds_.push_back(object.body_slot);
    } else if (object.body_slot != note.slot || !object.parts.empty()) {
        compounds_.push_back(object.body_slot);
    }
    displaced_.push_back(note.slot);
}

void Objects::assemble_compounds() {
    make_set(compounds_);
    std::erase_if(compounds_,
                  [this](std::uint32_t slot) { return !at(slot).exists() || at(slot).is_part(); });
    jobs_.parallel_for(compounds_.size(), compounds_per_job,
                       [&](std::uint32_t begin, std::uint32_t end) {
                           for (std::uint32_t i = begin; i < end; ++i) {
                               Object& body = objects_.existing(compounds_[i]);
                               std::ranges::sort(body.parts, {}, &Object::entity);
                               assemble(body, step_, true);
                           }
                       });

    for (const std::uint32_t slot : compounds_) {
        each_member(at(slot),
                    [&](const Object& member) { displaced_.push_back(member.entity.slot); });
    }
    compounds_.clear();
}

Object& Objects::edit(std::uint32_t slot) {
    blocks_[slot / block_size].changed = true;
    blocks_[slot / block_size].lively = true;
    return objects_[slot];
}

std::vector<std::uint32_t> Objects::take_differences() {
    std::erase_if(differing_,
                  [this](std::uint32_t slot) { return at(slot).difference == Difference::none; });
    return std::exchange(differing_, {});
}

std::vector<std::uint32_t> Objects::lively_blocks() const {
    std::vector<std::uint32_t> lively;
    for (std::uint32_t block = 0; block < blocks_.size(); ++block) {
        if (blocks_[block].lively) {
            lively.push_back(block);
        }
    }
    return lively;
}

} // namespace orrery::physics
