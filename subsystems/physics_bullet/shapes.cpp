#include "shapes.hpp"

#include <orrery/heightfield.hpp>
#include <orrery/model.hpp>

#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/CollisionShapes/btBvhTriangleMeshShape.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletCollision/CollisionShapes/btConvexHullShape.h>
#include <BulletCollision/CollisionShapes/btHeightfieldTerrainShape.h>
#include <BulletCollision/CollisionShapes/btSphereShape.h>
#include <LinearMath/btConvexHullComputer.h>

namespace orrery::bullet {
namespace {

constexpr double least_size = 1e-4;
constexpr double most_size = 1e7;

/// Bullet needs a rounded skin to find the normal between shapes that touch. It lies inside a box,
/// and outside a hull.
constexpr double skin = 5e-4;

/// A hull with more corners collides one point at a time, since its faces take long to merge.
constexpr int most_clipped_corners = 256;

/// A mesh's triangles, or a hull's vertices. A part counts each time that its model places it.
constexpr std::size_t most_model_parts = 4'000'000;

constexpr std::size_t most_drawn_heights = std::size_t{2049} * 2049;
constexpr std::size_t most_surface_mebibytes = 1024;

void check_model_size(std::size_t count, const std::string& parts) {
    if (count > most_model_parts) {
        throw Error("it has too many " + parts + ": a collider takes at most " +
                    std::to_string(most_model_parts) + "; give it a simpler model");
    }
}

/// About what a mesh with its tree, or a height field, takes.
std::size_t bytes_of(const Geometry& geometry) {
    const int triangles = geometry.mesh != nullptr ? geometry.mesh->getNumTriangles() : 0;
    return geometry.heights.size() * sizeof(double) + static_cast<std::size_t>(triangles) * 200;
}

double size_of(float size, double scale, const char* field) {
    if (size > 0) {
        return std::copysign(std::clamp(size * std::abs(scale), least_size, most_size), scale);
    }
    throw Error(std::string("its collider's ") + field + " must be above zero");
}

btVector3 half_extents_of(const Collider& collider, const btVector3& scale) {
    return {size_of(collider.half_extents.x, scale.x(), "half_extents"),
            size_of(collider.half_extents.y, scale.y(), "half_extents"),
            size_of(collider.half_extents.z, scale.z(), "half_extents")};
}

btMatrix3x3 diagonal(const btVector3& parts) {
    return btMatrix3x3::getIdentity().scaled(parts);
}

Geometry make_sphere(double radius) {
    return {.shape = std::make_unique<btSphereShape>(radius),
            .volume = 4 * SIMD_PI / 3 * radius * radius * radius,
            .inertia = diagonal(splat(0.4 * radius * radius)),
            .inner_radius = radius};
}

Geometry make_capsule(double radius, double half) {
    const double square = radius * radius;
    const double tube = 2 * half * SIMD_PI * square;
    const double caps = 4 * SIMD_PI / 3 * square * radius;
    const double along = tube * square / 2 + caps * 0.4 * square;
    const double across = tube * (square / 4 + half * half / 3) +
                          caps * (0.4 * square + half * half + 0.75 * half * radius);
    return {.shape = std::make_unique<btCapsuleShape>(radius, 2 * half),
            .volume = tube + caps,
            .inertia = diagonal(btVector3(across, along, across) / (tube + caps)),
            .inner_radius = radius};
}

Geometry make_box(const btVector3& half) {
    const double thinnest = half[half.minAxis()];
    auto box = std::make_unique<btBoxShape>(half);
    box->setMargin(std::min(skin, thinnest / 10));
    box->initializePolyhedralFeatures();
    return {.shape = std::move(box),
            .volume = 8 * half.x() * half.y() * half.z(),
            .inertia = diagonal((splat(half.length2()) - half * half) / 3),
            .inner_radius = thinnest};
}

btTransform placing(const orr_placement& placement, const btVector3& scale) {
    const float* m = &placement.to_model[0];
    const btMatrix3x3 basis(m[0], m[4], m[8], m[1], m[5], m[9], m[2], m[6], m[10]);
    return btTransform(diagonal(scale) * basis, scale * btVector3(m[12], m[13], m[14]));
}

btVector3 vertex_of(const orr_primitive& primitive, std::size_t index, const btTransform& place) {
    const float* position = primitive.positions + 3 * index;
    return clamped(place * btVector3(position[0], position[1], position[2]), most_size);
}

std::vector<Triangle> faces_of(const btConvexHullComputer& hull,
                               const std::vector<btVector3>& corners) {
    const auto corner = [&](int index) {
        return to_vec3(corners[static_cast<std::size_t>(index)]);
    };
    std::vector<Triangle> faces;
    for (int face = 0; face < hull.faces.size(); ++face) {
        const btConvexHullComputer::Edge* first = &hull.edges[hull.faces[face]];
        const int apex = first->getSourceVertex();
        for (const auto* edge = first->getNextEdgeOfFace(); edge->getTargetVertex() != apex;
             edge = edge->getNextEdgeOfFace()) {
            faces.push_back(
                {corner(apex), corner(edge->getSourceVertex()), corner(edge->getTargetVertex())});
        }
    }
    return faces;
}

/// Sums the tetrahedra between `inside` and each face.
void weigh_hull(Geometry& hull, const btVector3& inside) {
    btVector3 moment(0, 0, 0);
    btMatrix3x3 inertia = diagonal(splat(0));
    for (const Triangle& face : hull.faces) {
        const btVector3 a = to_bullet(face[0]) - inside;
        const btVector3 b = to_bullet(face[1]) - inside;
        const btVector3 c = to_bullet(face[2]) - inside;
        const double volume = a.triple(b, c) / 6;
        hull.volume += volume;
        moment += (a + b + c) * (volume / 4);
        for (const btVector3& point : {a, b, c, a + b + c}) {
            inertia += inertia_of_point(point) * (volume / 20);
        }
    }
    if (hull.volume <= 1e-18) {
        throw Error("it is flat, and a hull needs a volume");
    }
    hull.centre = inside + moment / hull.volume;
    hull.inertia = inertia * (1 / hull.volume) - inertia_of_point(moment / hull.volume);

    hull.inner_radius = most_size;
    for (const Triangle& face : hull.faces) {
        const btVector3 normal = to_bullet(face[1] - face[0]).cross(to_bullet(face[2] - face[0]));
        if (normal.length2() > 0) {
            const double depth = normal.normalized().dot(to_bullet(face[0]) - hull.centre);
            hull.inner_radius = std::min(hull.inner_radius, std::abs(depth));
        }
    }
}

Geometry make_hull(const orr_model& model, const btVector3& scale) {
    std::vector<btVector3> points;
    for (const orr_placement& placement : placements(model)) {
        const btTransform place = placing(placement, scale);
        for (const orr_primitive& primitive : primitives(model, placement.mesh)) {
            check_model_size(points.size() + primitive.vertex_count, "vertices");
            for (std::size_t i = 0; i < primitive.vertex_count; ++i) {
                points.push_back(vertex_of(primitive, i, place));
            }
        }
    }
    if (points.empty()) {
        throw Error("it has no vertices");
    }

    btConvexHullComputer computer;
    computer.compute(&points[0].x(), sizeof(btVector3), static_cast<int>(points.size()), 0, 0);
    std::vector<btVector3> corners(static_cast<std::size_t>(computer.vertices.size()));
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const int original = computer.original_vertex_index[static_cast<int>(i)];
        corners[i] = points[static_cast<std::size_t>(original)];
    }
    Geometry hull{.faces = faces_of(computer, corners)};
    weigh_hull(hull, corners[0]);

    auto shape = std::make_unique<btConvexHullShape>(&corners[0].x(), computer.vertices.size());
    shape->setMargin(std::min(skin, hull.inner_radius / 10));
    shape->recalcLocalAabb();
    if (computer.vertices.size() <= most_clipped_corners) {
        shape->initializePolyhedralFeatures();
    }
    hull.shape = std::move(shape);
    return hull;
}

Geometry make_mesh(const orr_model& model, const btVector3& scale) {
    check_model_size(triangle_count(model), "triangles");
    auto mesh = std::make_unique<btTriangleMesh>();
    for (const orr_placement& placement : placements(model)) {
        const btTransform place = placing(placement, scale);
        const std::size_t second = place.getBasis().determinant() < 0 ? 2 : 1;
        for (const orr_primitive& primitive : primitives(model, placement.mesh)) {
            const bool solid = primitive.topology == ORR_TOPOLOGY_TRIANGLES;
            for (std::size_t i = 0; solid && i + 2 < primitive.index_count; i += 3) {
                const btVector3 a = vertex_of(primitive, primitive.indices[i], place);
                const btVector3 b = vertex_of(primitive, primitive.indices[i + second], place);
                const btVector3 c = vertex_of(primitive, primitive.indices[i + 3 - second], place);
                if ((b - a).cross(c - a).length2() > 0) {
                    mesh->addTriangle(a, b, c);
                }
            }
        }
    }
    if (mesh->getNumTriangles() == 0) {
        throw Error("it has no triangles");
    }
    // The compact tree numbers its triangles with 21 bits.
    const bool compact = mesh->getNumTriangles() < 1 << 21;
    auto shape = std::make_unique<btBvhTriangleMeshShape>(mesh.get(), compact);
    return {.mesh = std::move(mesh), .shape = std::move(shape)};
}

// Bullet centres a field between its least and its greatest height, so it is told of two that are
// opposite. It cannot mirror one, so the heights are mirrored instead.
Geometry make_height_field(const orr_heightfield& field, const btVector3& half) {
    std::vector<double> heights;
    double tallest = least_size;
    for (std::size_t row = 0; row < field.rows; ++row) {
        const std::size_t z = half.z() < 0 ? field.rows - 1 - row : row;
        for (std::size_t column = 0; column < field.columns; ++column) {
            const std::size_t x = half.x() < 0 ? field.columns - 1 - column : column;
            const double height = field.heights[z * field.columns + x] * half.y();
            heights.push_back(std::clamp(height, -most_size, most_size));
            tallest = std::max(tallest, std::abs(heights.back()));
        }
    }
    auto shape = std::make_unique<btHeightfieldTerrainShape>(
        static_cast<int>(field.columns), static_cast<int>(field.rows), heights.data(), -tallest,
        tallest, 1, half.x() * half.z() > 0);
    shape->setLocalScaling({2 * std::abs(half.x()) / (field.columns - 1), 1,
                            2 * std::abs(half.z()) / (field.rows - 1)});
    return {.heights = std::move(heights), .shape = std::move(shape)};
}

Geometry make(const Resources& resources, Shape shape, std::string_view file,
              const btVector3& size) {
    if (shape == Shape::box) {
        return make_box(size);
    }
    if (file.empty()) {
        throw Error("a collider that is a hull, a mesh or a height field needs a file");
    }
    try {
        if (shape == Shape::heightfield) {
            return make_height_field(*resources.acquire<orr_heightfield>(file), size);
        }
        const Resource model = resources.acquire<orr_model>(file);
        return shape == Shape::hull ? make_hull(*model, size) : make_mesh(*model, size);
    } catch (const Error& error) {
        throw Error("its collider cannot use '" + std::string(file) + "': " + error.what());
    }
}

} // namespace

btMatrix3x3 inertia_of_point(const btVector3& offset) {
    return diagonal(splat(offset.length2())) -
           btMatrix3x3(offset * offset.x(), offset * offset.y(), offset * offset.z());
}

void Geometry::each_triangle(const btVector3& low, const btVector3& high,
                             const std::function<void(btVector3*)>& visit) const {
    struct Callback : btTriangleCallback {
        const std::function<void(btVector3*)>* visit = nullptr;

        void processTriangle(btVector3* corners, int /*part*/, int /*index*/) override {
            (*visit)(corners);
        }
    } callback;
    callback.visit = &visit;
    static_cast<const btConcaveShape&>(*shape).processAllTriangles(&callback, low, high);
}

std::vector<Triangle> Geometry::triangles() const {
    if (heights.size() > most_drawn_heights) {
        throw Error("at most " + std::to_string(most_drawn_heights) +
                    " samples of a height field are drawn");
    }

    std::vector<Triangle> all = faces;
    if (!is_convex()) {
        each_triangle(splat(-2 * most_size), splat(2 * most_size), [&](btVector3* corners) {
            all.push_back({to_vec3(corners[0]), to_vec3(corners[1]), to_vec3(corners[2])});
        });
    }
    return all;
}

std::shared_ptr<const Geometry> Shapes::geometry_of(const Collider& collider, Vec3 scale) {
    const btVector3 factor = to_bullet(scale).absolute();
    if (!is_finite(factor) || factor[factor.minAxis()] == 0) {
        throw Error("the scale of a collider cannot be zero");
    }
    const std::string_view file = world_.text(collider.file.name);
    switch (collider.shape) {
    case Shape::sphere:
        return std::make_shared<Geometry>(
            make_sphere(size_of(collider.radius, factor[factor.maxAxis()], "radius")));
    case Shape::capsule: {
        const double radius = size_of(collider.radius, std::max(factor.x(), factor.z()), "radius");
        return std::make_shared<Geometry>(
            make_capsule(radius, size_of(collider.half_height, factor.y(), "half_height")));
    }
    case Shape::box:
        return share(Shape::box, {}, half_extents_of(collider, factor));
    case Shape::heightfield:
        return share(Shape::heightfield, file, half_extents_of(collider, to_bullet(scale)));
    default:
        return share(collider.shape, file, to_bullet(scale));
    }
}

std::shared_ptr<const Geometry> Shapes::share(Shape shape, std::string_view file,
                                              const btVector3& size) {
    const Key key{shape, file, size.x(), size.y(), size.z()};
    std::unique_lock lock(mutex_);
    if (const auto found = shared_.find(key); found != shared_.end()) {
        return found->second;
    }

    lock.unlock();
    auto geometry = std::make_shared<const Geometry>(make(resources_, shape, file, size));
    lock.lock();

    const auto fits = [&] { return bytes_ + bytes_of(*geometry) <= most_surface_mebibytes << 20U; };
    if (shared_.size() >= next_purge_ || !fits()) {
        purge();
    }
    if (!fits()) {
        throw Error("meshes and height fields take at most " +
                    std::to_string(most_surface_mebibytes) +
                    " MiB in all, and each scale of one is a copy; use fewer scales, or hulls");
    }
    const auto [entry, is_new] = shared_.emplace(key, geometry);
    bytes_ += is_new ? bytes_of(*geometry) : 0;
    return entry->second;
}

void Shapes::purge() {
    std::erase_if(shared_, [](const auto& entry) { return entry.second.use_count() == 1; });
    next_purge_ = 2 * shared_.size() + 16;
    bytes_ = 0;
    for (const auto& [key, geometry] : shared_) {
        bytes_ += bytes_of(*geometry);
    }
}

} // namespace orrery::bullet
