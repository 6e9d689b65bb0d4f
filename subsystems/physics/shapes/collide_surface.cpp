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

    void add(Vec3 normal, std::span<const PatchPoint> points, float least) {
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

/// To a shape beside it, a height field is a sheet with a rim, like a mesh.
bool is_solid_beneath(const Geometry& surface, Vec3 point) {
    return surface.shape == Shape::heightfield && std::abs(point.x) <= surface.half_extents.x &&
           std::abs(point.z) <= surface.half_extents.z;
}

/// Gathers the contacts of the triangles that it is shown. Everything is along the surface's axes.
class Search {
public:
    Search(const Geometry& surface, const Convex& shape, const Encounter& encounter)
        : surface_(*surface.data->surface), shape_(shape), encounter_(encounter),
          solid_beneath_(is_solid_beneath(surface, encounter.offset + shape.ball.centre)),
          groups_(preference / 2 * shape.ball.radius) {}

    Groups& run() {
        Bounds near = inflate(shape_.bounds(), encounter_.margin);
        near.high.y += solid_beneath_ ? height_field_depth : 0;
        const auto visit = [this](const Triangle& triangle) { examine(triangle); };
        surface_.walk(Sweep::of(near, encounter_.offset, encounter_.travel, 1), std::cref(visit));

        // Around a saddle, each triangle may hide the next one's way out.
        if (hidden_gap_.distance < least_ - preference * shape_.ball.radius) {
            add_meeting(ConvexTriangle(hidden_.corners), hidden_.number, {hidden_gap_});
        }
        return groups_;
    }

private:
    void examine(const Triangle& triangle) {
        const ConvexTriangle flat(triangle.corners);
        const Face& front = flat.faces[0];
        const Vec3 centre = encounter_.offset + shape_.ball.centre;
        const bool behind = dot(front.normal, centre) < front.offset;
        if (solid_beneath_ && behind && lies_over(triangle, centre, up)) {
            push_out(flat, front, triangle.number, {});
            return;
        }
        const Face& near = flat.faces[behind ? 1 : 0];
        if (gap_above(near, shape_, encounter_.offset) >
            encounter_.margin + closing_along(encounter_.travel, near.normal)) {
            return;
        }

        const std::optional meeting = find_meeting(flat, shape_, encounter_);
        if (!meeting) {
            return;
        }
        const SurfaceHit& gap = meeting->gap;
        const bool downward =
            solid_beneath_ && gap.normal.y < 0 && dot(gap.normal, front.normal) < 0;
        if (!downward && !surface_.hides(triangle, gap.point, gap.normal)) {
            add_meeting(flat, triangle.number, *meeting);
            return;
        }
        if (!downward && gap.distance < hidden_gap_.distance) {
            hidden_ = triangle;
            hidden_gap_ = gap;
        }
        use_face(triangle, flat, solid_beneath_ ? front : near, *meeting);
    }

    void add_meeting(const Convex& flat, std::uint32_t number, const Meeting& meeting) {
        Patch patch;
        find_patch(flat, shape_, encounter_.offset + meeting.moved, meeting.gap, number, patch);
        add(patch, meeting);
    }

    /// The shape has sunk into the face, and leaves along its normal.
    void push_out(const Convex& flat, const Face& face, std::uint32_t number, Vec3 moved) {
        const Vec3 offset = encounter_.offset + moved;
        const float depth = gap_above(face, shape_, offset);
        const Vec3 lowest =
            offset + shape_.support(widen(-face.normal)) - face.normal * shape_.radius;
        const SurfaceHit gap{lowest - face.normal * depth, face.normal, depth};
        Patch patch;
        if (!shape_.edges.empty()) {
            clip_faces(flat, shape_, offset, gap, number, patch);
        }
        if (patch.empty()) {
            patch.add({gap.point, gap.distance, 1});
        }
        add(patch, {gap, moved});
    }

    /// The triangle's own way out would catch on an inner edge. Its face still bears those corners
    /// of the shape that lie over it, unless they are deeper than the overlap: then the shape is
    /// beside a wall.
    void use_face(const Triangle& triangle, const Convex& flat, const Face& face,
                  const Meeting& meeting) {
        const Vec3 offset = encounter_.offset + meeting.moved;
        if (meeting.gap.distance < -deep_overlap * shape_.ball.radius &&
            lies_over(triangle, offset + shape_.ball.centre, face.normal)) {
            push_out(flat, face, triangle.number, meeting.moved);
            return;
        }
        if (shape_.edges.empty() ||
            skims_rim(shape_, flat, reversed(encounter_), meeting.gap.point - encounter_.offset,
                      -face.normal)) {
            return;
        }

        const SurfaceHit gap{{}, face.normal, gap_above(face, shape_, offset)};
        Patch patch;
        clip_faces(flat, shape_, offset, gap, triangle.number, patch);
        const float least = meeting.gap.distance - skimming_depth * shape_.ball.radius;
        const auto dropped = std::ranges::remove_if(patch, [&](const PatchPoint& point) {
            return !point.is_corner || point.separation < least;
        });
        patch.shorten(patch.size() - static_cast<std::uint32_t>(dropped.size()));
        add(patch, {gap, meeting.moved});
    }

    void add(Patch& patch, const Meeting& meeting) {
        rewind_patch(patch, meeting, encounter_);
        if (!patch.empty()) {
            const float least = std::ranges::min(patch, {}, &PatchPoint::separation).separation;
            least_ = std::min(least_, least);
            groups_.add(meeting.gap.normal, patch, least);
        }
    }

    const Surface& surface_;
    const Convex& shape_;
    Encounter encounter_;
    bool solid_beneath_;
    Groups groups_;
    float least_ = 0; ///< The separation of the deepest point, if any overlaps.
    Triangle hidden_; ///< The deepest of those whose own way out was refused.
    SurfaceHit hidden_gap_;
};

} // namespace

std::uint32_t collide_surface(const Posed& surface, const Posed& shape, const Encounter& encounter,
                              std::span<Manifold, max_manifolds> manifolds) {
    const Mat3 axes = axes_of(surface.rotation);
    const ConvexShape convex(shape.geometry, inverse(surface.rotation) * shape.rotation);
    return Search(surface.geometry, convex, seen_from(axes, encounter))
        .run()
        .write(axes, manifolds);
}

} // namespace orrery::physics
