#include "shape_library.hpp"

#include "shape_data.hpp"

#include <orrery/heightfield.hpp>
#include <orrery/model.hpp>

namespace orrery::physics {
namespace {

// Within these limits a mass, an inertia and their inverses all fit a float.
constexpr float least_size = 1e-4F;
constexpr float most_size = 1e7F;

/// A mesh's triangles, or a hull's vertices. A part counts each time that its model places it.
constexpr std::uint64_t most_model_parts = 4'000'000;

constexpr std::size_t most_surface_bytes = std::size_t{512} << 20U;

Error no_room() {
    return Error("meshes and height fields take at most " +
                 std::to_string(most_surface_bytes >> 20U) +
                 " MiB in all, and each scale of one is a copy; use fewer scales, or hulls");
}

std::size_t surface_bytes_of(const ShapeData& data) {
    return data.surface ? data.surface->bytes() : 0;
}

void check_model_size(std::uint64_t count, const std::string& parts) {
    if (count > most_model_parts) {
        throw Error("it has " + std::to_string(count) + ' ' + parts +
                    ", and a collider takes at most " + std::to_string(most_model_parts) +
                    "; give it a simpler model");
    }
}

/// It keeps its sign.
float limit_size(float size) {
    return std::copysign(std::clamp(std::abs(size), least_size, most_size), size);
}

Vec3 limit_size(Vec3 size) {
    return {limit_size(size.x), limit_size(size.y), limit_size(size.z)};
}

float positive(float size, const char* field) {
    if (size > 0) {
        return size;
    }
    throw Error(std::string("its collider's ") + field + " must be above zero");
}

Vec3 half_extents_of(const Collider& collider) {
    const Vec3 half = collider.half_extents;
    return {positive(half.x, "half_extents"), positive(half.y, "half_extents"),
            positive(half.z, "half_extents")};
}

Vec3 placed(const orr_placement& placement, const float* position, Vec3 scale) {
    const auto column = [&](std::size_t i) {
        const float* parts = &placement.to_model[4 * i];
        return DVec3{parts[0], parts[1], parts[2]};
    };
    const DVec3 point =
        (column(0) * position[0] + column(1) * position[1] + column(2) * position[2] + column(3)) *
        widen(scale);
    const auto limit = [](double part) { return std::clamp<double>(part, -most_size, most_size); };
    return narrow({limit(point.x), limit(point.y), limit(point.z)});
}

bool mirrors(const orr_placement& placement, Vec3 scale) {
    const float* m = &placement.to_model[0];
    const double determinant =
        dot(DVec3{m[0], m[1], m[2]}, cross(DVec3{m[4], m[5], m[6]}, DVec3{m[8], m[9], m[10]}));
    return determinant * scale.x * scale.y * scale.z < 0;
}

/// Three corners for each.
std::vector<Vec3> triangles_of(const orr_model& model, Vec3 scale) {
    check_model_size(triangle_count(model), "triangles");
    std::vector<Vec3> corners;
    for (const orr_placement& placement : placements(model)) {
        const std::array order =
            mirrors(placement, scale) ? std::array{0U, 2U, 1U} : std::array{0U, 1U, 2U};
        for (const orr_primitive& primitive : primitives(model, placement.mesh)) {
            if (primitive.topology != ORR_TOPOLOGY_TRIANGLES) {
                continue;
            }
            for (std::uint32_t first = 0; first + 2 < primitive.index_count; first += 3) {
                for (const std::uint32_t corner : order) {
                    const std::size_t vertex = primitive.indices[first + corner];
                    corners.push_back(placed(placement, primitive.positions + 3 * vertex, scale));
                }
            }
        }
    }
    return corners;
}

std::uint64_t count_vertices(const orr_model& model) {
    std::uint64_t count = 0;
    for (const orr_placement& placement : placements(model)) {
        for (const orr_primitive& primitive : primitives(model, placement.mesh)) {
            count += primitive.vertex_count;
        }
    }
    return count;
}

/// It is found before it is stretched, so that no scale can make it flat.
Hull hull_of(const orr_model& model, Vec3 scale) {
    check_model_size(count_vertices(model), "vertices");
    const Vec3 signs{std::copysign(1.0F, scale.x), std::copysign(1.0F, scale.y),
                     std::copysign(1.0F, scale.z)};
    std::vector<Vec3> points;
    Bounds bounds;
    for (const orr_placement& placement : placements(model)) {
        for (const orr_primitive& primitive : primitives(model, placement.mesh)) {
            for (std::size_t i = 0; i < primitive.vertex_count; ++i) {
                points.push_back(placed(placement, primitive.positions + 3 * i, signs));
                bounds = merge(bounds, {points.back(), points.back()});
            }
        }
    }
    const Vec3 half = highest((bounds.high - bounds.low) / 2, all_parts(1e-30F));
    const DVec3 wanted = widen(limit_size(half * absolute(scale)));
    return make_hull(points, {wanted.x / half.x, wanted.y / half.y, wanted.z / half.z});
}

ShapeData prepare(const Resources& resources, Shape shape, std::string_view file, Vec3 scale) {
    ShapeData data;
    if (shape == Shape::hull) {
        data.hull = hull_of(*resources.acquire<orr_model>(file), scale);
    } else if (shape == Shape::mesh) {
        data.surface = make_triangle_mesh(triangles_of(*resources.acquire<orr_model>(file), scale));
    } else {
        data.surface = make_height_field(*resources.acquire<orr_heightfield>(file), scale);
    }

    const auto enclose = [&](std::span<const Vec3> points) {
        for (const Vec3 point : points) {
            data.bounds = merge(data.bounds, {point, point});
            data.reach = std::max(data.reach, length(point));
        }
    };
    enclose(data.hull.vertices);
    if (data.surface) {
        data.surface->each([&](const Triangle& triangle) { enclose(triangle.corners); });
    }
    if (shape == Shape::heightfield) {
        data.bounds.low.y -= height_field_depth;
    }
    return data;
}

} // namespace

Geometry ShapeLibrary::geometry_of(const Collider& collider, std::string_view file, Vec3 scale) {
    const Vec3 factor = absolute(scale);
    if (const bool has_size = factor.x > 0 && factor.y > 0 && factor.z > 0; !has_size) {
        throw Error("the scale of a collider cannot be zero");
    }

    const Shape shape = collider.shape;
    if (shape == Shape::sphere) {
        const float radius =
            positive(collider.radius, "radius") * std::max({factor.x, factor.y, factor.z});
        return {shape, all_parts(limit_size(radius))};
    }
    if (shape == Shape::box) {
        return {shape, limit_size(half_extents_of(collider) * factor)};
    }
    if (shape == Shape::capsule) {
        const float radius = positive(collider.radius, "radius") * std::max(factor.x, factor.z);
        const float half_height = positive(collider.half_height, "half_height") * factor.y;
        return {shape, limit_size(Vec3{radius, half_height, radius})};
    }

    if (file.empty()) {
        throw Error("a collider that is a hull, a mesh or a height field needs a file");
    }
    const std::shared_ptr data =
        share(shape, file,
              shape == Shape::heightfield ? limit_size(half_extents_of(collider) * scale)
                                          : clamp_parts(scale, all_parts(most_size)));
    return {shape, highest(-data->bounds.low, data->bounds.high), data};
}

bool ShapeLibrary::may_be_overfull() const {
    return surface_bytes_ > most_surface_bytes;
}

void ShapeLibrary::check_room_for(const std::set<const ShapeData*>& in_use) {
    std::size_t bytes = 0;
    for (const ShapeData* data : in_use) {
        bytes += surface_bytes_of(*data);
    }
    if (bytes > most_surface_bytes) {
        throw no_room();
    }
}

/// The colliders of the last step were within the limit, and theirs may still be alive. Past twice
/// the limit, those of this step are sure to be refused, so no more is made for them.
std::shared_ptr<const ShapeData> ShapeLibrary::keep(ShapeData made) {
    const std::size_t bytes = surface_bytes_of(made);
    if (surface_bytes_ + bytes > most_surface_bytes) {
        latest_ = {};
    }
    if (surface_bytes_ + bytes > 2 * most_surface_bytes) {
        throw no_room();
    }
    surface_bytes_ += bytes;
    return {new ShapeData(std::move(made)), [this, bytes](const ShapeData* dead) {
                surface_bytes_ -= bytes;
                delete dead;
            }};
}

std::shared_ptr<const ShapeData> ShapeLibrary::share(Shape shape, std::string_view file,
                                                     Vec3 scale) {
    const Key key{file, shape, scale.x, scale.y, scale.z};
    std::unique_lock lock(mutex_);
    if (const auto found = prepared_.find(key); found != prepared_.end()) {
        if (std::shared_ptr data = found->second.lock()) {
            return data;
        }
    }

    // Loading blocks, so other threads go on meanwhile. If two make one shape, the first stays.
    lock.unlock();
    ShapeData made;
    try {
        made = prepare(resources_, shape, file, scale);
    } catch (const Error& error) {
        throw Error("its collider cannot use '" + std::string(file) + "': " + error.what());
    }
    lock.lock();

    if (prepared_.size() >= next_purge_) {
        std::erase_if(prepared_, [](const auto& entry) { return entry.second.expired(); });
        next_purge_ = 2 * prepared_.size() + latest_.size();
    }
    if (std::shared_ptr first = prepared_[key].lock()) {
        return first;
    }
    std::shared_ptr data = keep(std::move(made));
    prepared_[key] = data;
    latest_[made_++ % latest_.size()] = data;
    return data;
}

} // namespace orrery::physics
