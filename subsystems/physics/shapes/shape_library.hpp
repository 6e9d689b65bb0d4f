#pragma once

#include "geometry.hpp"

#include <orrery/resources.hpp>

#include <string_view>

namespace orrery::physics {

/// Turns colliders into geometry. Those with one file, shape and scale share what is prepared.
class ShapeLibrary {
public:
    explicit ShapeLibrary(Resources resources) : resources_(resources) {}

    /// `file` is the text of the collider's. Throws an error that gives the cause, for the caller
    /// to name the entity: a size or a scale of zero, a flat hull, a file that cannot be read. Any
    /// thread.
    Geometry geometry_of(const Collider& collider, std::string_view file, Vec3 scale);

private:
    Resources resources_;
};

} // namespace orrery::physics
