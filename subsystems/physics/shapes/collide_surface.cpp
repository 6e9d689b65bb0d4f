// A convex shape against the triangles of a mesh or a height field.
#include "pairs.hpp"
#include "proximity.hpp"
#include "shape_data.hpp"

namespace orrery::physics {
namespace {

/// Normals that agree to this cosine, about one degree, share a manifold.
constexpr float same_normal = 0.9998F;

/// An overlap of more than this part of a shape's size is no resting contact.
constexpr float deep_overlap = 0.1F;

/// The points of all triangles, by normal.
class Groups {
public:
    explicit Groups(float slack) : slack_(slack) {}

    void add(Vec3 normal, std::span<const PatchPoint> points) {
        const float least = std::ranges::min(points, {}, &PatchPoint::separation).separation;
        Group* group = group_for(normal, least);
        if (group == nullptr) {
            return;
        }
        if (least < group->least) {
            group->least = least;
            group->normal = normal;
        }
        for (const PatchPoint& point : points) {
            if (group->points.full()) {
                group->points.shorten(choose_points(group->points, group->normal, slack_));
            }
            group->points.add(point);
        }
    }

    /// They are in order of their normals, which does not depend on the walk.
    std::uint32_t write(const Mat3& axes, std::span<Manifold, max_manifolds> manifolds) {
        const auto rank = [](Vec3 normal) { return dot(normal, Vec3{0.31F, -0.93F, 0.19F}); };
        for (Group& group : groups_) {
            const auto place = std::ranges::count_if(groups_, [&](const Group& other) {
                return std::pair{rank(other.normal), &other - groups_.data()} <
                       std::pair{rank(group.normal), &group - groups_.data()};
            });
            fill_manifold(group.points, group.normal, slack_, manifolds[place]);
            rotate(manifolds[place], axes);
        }
        return groups_.size();
    }

private:
    struct Group {
        Vec3 normal;
        float least = 0;
        FixedList<PatchPoint, 32> points;
    };

    /// When all are taken, the shallowest gives way to a deeper one.
    Group* group_for(Vec3 normal, float least) {
        for (Group& group : groups_) {
            if (dot(group.normal, normal) > same_normal) {
                return &group;
            }
        }
        if (!groups_.full()) {
            groups_.add({normal, least});
            return &groups_[groups_.size() - 1];
        }
        Group& shallowest = *std::ranges::max_element(groups_, {}, &Group::least);
        if (shallowest.least <= least) {
            return nullptr;
        }
        shallowest = {normal, least};
        return &shallowest;
    }

    float slack_;
    FixedList<Group, max_manifolds> groups_;
};

/// Whether a line through `point` along `axis` passes through the triangle.
bool lies_over(const Triangle& triangle, Vec3 point, Vec3 axis) {
    const DVec3 a = widen(triangle.corners[0]) - widen(point);
    const DVec3 b = widen(triangle.corners[1]) - widen(point);
    const DVec3 c = widen(triangle.corners[2]) - widen(point);
    const DVec3 along = widen(axis);
    const auto [least, most] = std::ranges::minmax(
        {dot(along, cross(a, b)), dot(along, cross(b, c)), dot(along, cross(c, a))});
    return least >= 0 || most <= 0;
}

/// Everything is along the surface's axes.
struct Search {
    const Surface& surface;
    bool solid_beneath;
    const Convex& shape;
    Encounter encounter;

    /// Adds the points of one triangle, and says when and along what they meet.
    std::optional<Meeting> examine(const Triangle& triangle, Patch& patch) const {
        const ConvexTriangle flat(triangle.corners);
        const Vec3 centre = encounter.offset + shape.ball.centre;
        const bool behind = dot(flat.faces[0].normal, centre) < flat.faces[0].offset;
        if (solid_beneath && behind && lies_over(triangle, centre, up)) {
            return push_out(flat, flat.faces[0], triangle.number, {}, patch);
        }
        const Face& near = flat.faces[behind ? 1 : 0];
        if (gap_above(near, shape, encounter.offset) >
            encounter.margin + closing_along(encounter.travel, near.normal)) {
            return std::nullopt;
        }

        const std::optional meeting = find_meeting(flat, shape, encounter);
        if (!meeting) {
            return std::nullopt;
        }
        const SurfaceHit& gap = meeting->gap;
        const bool downward =
            solid_beneath && gap.normal.y < 0 && dot(gap.normal, flat.faces[0].normal) < 0;
        if (downward || surface.hides(triangle, gap.point, gap.normal)) {
            return use_face(triangle, flat, solid_beneath ? flat.faces[0] : near, *meeting, patch);
        }
        find_patch(flat, shape, encounter.offset + meeting->moved, gap, triangle.number, patch);
        return meeting;
    }

    /// The shape has sunk into the face, and leaves along its normal.
    Meeting push_out(const Convex& flat, const Face& face, std::uint32_t number, Vec3 moved,
                     Patch& patch) const {
        const Vec3 offset = encounter.offset + moved;
        const float depth = gap_above(face, shape, offset);
        const Vec3 lowest =
            offset + shape.support(widen(-face.normal)) - face.normal * shape.radius;
        const SurfaceHit gap{lowest - face.normal * depth, face.normal, depth};
        if (!shape.edges.empty()) {
            clip_faces(flat, shape, offset, gap, number, patch);
        }
        if (patch.empty()) {
            patch.add({gap.point, gap.distance, 1});
        }
        return {gap, moved};
    }

    /// The triangle's own way out would catch on an inner edge. Its face still bears those corners
    /// of the shape that lie over it, unless they are far below: then the shape is beside a wall.
    Meeting use_face(const Triangle& triangle, const Convex& flat, const Face& face,
                     const Meeting& meeting, Patch& patch) const {
        const Vec3 offset = encounter.offset + meeting.moved;
        const float deep = deep_overlap * shape.ball.radius;
        if (meeting.gap.distance < -deep &&
            lies_over(triangle, offset + shape.ball.centre, face.normal)) {
            return push_out(flat, face, triangle.number, meeting.moved, patch);
        }

        const SurfaceHit gap{{}, face.normal, gap_above(face, shape, offset)};
        if (!shape.edges.empty()) {
            clip_faces(flat, shape, offset, gap, triangle.number, patch);
        }
        const auto dropped = std::ranges::remove_if(patch, [&](const PatchPoint& point) {
            return !point.is_corner || point.separation < meeting.gap.distance - deep;
        });
        patch.shorten(patch.size() - static_cast<std::uint32_t>(dropped.size()));
        return {gap, meeting.moved};
    }
};

} // namespace

std::uint32_t collide_surface(const Posed& surface, const Posed& shape, const Encounter& encounter,
                              std::span<Manifold, max_manifolds> manifolds) {
    const Mat3 axes = axes_of(surface.rotation);
    const ConvexShape convex(shape.geometry, inverse(surface.rotation) * shape.rotation);
    const Search search{*surface.geometry.data->surface,
                        surface.geometry.shape == Shape::heightfield, convex,
                        seen_from(axes, encounter)};

    Groups groups(preference * convex.ball.radius);
    const auto visit = [&](const Triangle& triangle) {
        Patch patch;
        if (const std::optional meeting = search.examine(triangle, patch)) {
            rewind_patch(patch, *meeting, search.encounter);
            if (!patch.empty()) {
                groups.add(meeting->gap.normal, patch);
            }
        }
    };
    Bounds near = inflate(convex.bounds(), encounter.margin);
    near.high.y += search.solid_beneath ? height_field_depth : 0;
    search.surface.walk(Sweep::of(near, search.encounter.offset, search.encounter.travel, 1),
                        std::cref(visit));
    return groups.write(axes, manifolds);
}

} // namespace orrery::physics
