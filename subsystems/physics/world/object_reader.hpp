// Makes objects from rows. It only reads tables, and runs on any thread.
#pragma once

#include "object.hpp"
#include "row_block.hpp"
#include "shapes/shape_library.hpp"
#include "step.hpp"

#include <cstdint>
#include <vector>

namespace orrery::physics {

/// Reads the objects of one block of slots.
class ObjectReader {
public:
    ObjectReader(const Tables& tables, ShapeLibrary& shapes, std::uint32_t block);

    /// The slots that have a body or a collider.
    [[nodiscard]] std::uint64_t occupied() const {
        return bodies_.present() | colliders_.present();
    }

    [[nodiscard]] std::uint64_t recorded() const { return records_.present(); }

    /// Fills in all that one entity's rows decide, and returns whether its shape or mass changed.
    /// Unless `rebuilt`, the block's bodies, colliders and parents must be as they last were.
    bool read(Object& object, std::uint32_t slot, bool rebuilt);

    /// Empties an object, but for its record and its parts.
    void clear(Object& object, std::uint32_t slot) const;

    /// The slots of the ancestors of those that were read, with repeats.
    std::vector<std::uint32_t>& ancestors() { return ancestors_; }

private:
    struct Placement;

    Placement follow_ancestors(Object& object, const Transform& own);
    bool read_shape(Object& object, Vec3 scale) const;

    const Tables& tables_;
    ShapeLibrary& shapes_;
    RowBlock<const Occupant> occupants_;
    RowBlock<const Parent> parents_;
    RowBlock<const Transform> transforms_;
    RowBlock<const Velocity> velocities_;
    RowBlock<const Body> bodies_;
    RowBlock<const Collider> colliders_;
    RowBlock<const ObjectRecord> records_;
    std::vector<std::uint32_t> ancestors_;
};

/// Completes a body and its parts once all have been read: mass, motion, bounds and differences.
/// Unless `reshaped`, their shapes and the parts' places must be as they last were.
void assemble(Object& body, const Step& step, bool reshaped);

/// The record that an object gets when it is new or edited.
ObjectRecord fresh_record(const Object& object, Entity body);

/// What a record holds for an object at rest with this transform.
std::uint64_t fingerprint(const Object& object, const Transform& transform);

} // namespace orrery::physics
