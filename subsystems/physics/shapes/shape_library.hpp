#pragma once

#include "geometry.hpp"

#include <orrery/resources.hpp>

#include <array>
#include <atomic>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <tuple>

namespace orrery::physics {

/// Turns colliders into geometry. Those with one file, shape and scale share what is prepared. It
/// must outlive what it gives.
class ShapeLibrary {
public:
    explicit ShapeLibrary(Resources resources) : resources_(resources) {}

    /// `file` is the text of the collider's. Throws an error that gives the cause, for the caller
    /// to name the entity: a size or a scale of zero, a flat hull, a file that cannot be read. Any
    /// thread.
    Geometry geometry_of(const Collider& collider, std::string_view file, Vec3 scale);

    /// What is alive depends on the past, so it can only tell when to call `check_room_for`.
    [[nodiscard]] bool may_be_overfull() const;

    /// Throws if the shapes that a world's colliders have are too large in all.
    static void check_room_for(const std::set<const ShapeData*>& in_use);

private:
    using Key = std::tuple<std::string, Shape, float, float, float>;

    std::shared_ptr<const ShapeData> share(Shape shape, std::string_view file, Vec3 scale);
    std::shared_ptr<const ShapeData> keep(ShapeData made);

    Resources resources_;
    std::atomic<std::size_t> surface_bytes_ = 0; ///< Of those that are alive.
    std::mutex mutex_;
    std::map<Key, std::weak_ptr<const ShapeData>> prepared_;
    std::size_t next_purge_ = 0; ///< The size of `prepared_` at which its dead entries go.

    /// The latest outlive their colliders, which a rollback is likely to bring back.
    std::array<std::shared_ptr<const ShapeData>, 8> latest_;
    std::size_t made_ = 0;
};

} // namespace orrery::physics
