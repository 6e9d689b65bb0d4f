// What one frame shows, in the world's coordinates. The passes see the world only through this.
#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include <limits>
#include <optional>
#include <vector>

namespace orrery::renderer {

struct GpuModel;

/// A box whose edges lie along the axes.
struct Box {
    glm::dvec3 centre{0};
    glm::vec3 half_extents{0};

    /// How far the box reaches from its centre, in multiples of the length of `direction`.
    [[nodiscard]] float reach(glm::vec3 direction) const {
        return glm::dot(half_extents, glm::abs(direction));
    }
};

/// The smallest and largest coordinates so far.
struct Extent {
    glm::dvec3 low{std::numeric_limits<double>::infinity()};
    glm::dvec3 high = -low;

    void add(glm::dvec3 point) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }

    /// Adds `box` as it lies along the columns of `axes`, measured from `origin`.
    void add(const Box& box, const glm::mat3& axes = glm::mat3(1), glm::dvec3 origin = {0, 0, 0}) {
        const glm::dvec3 centre = (box.centre - origin) * glm::dmat3(axes);
        const glm::dvec3 reach(box.reach(axes[0]), box.reach(axes[1]), box.reach(axes[2]));
        add(centre - reach);
        add(centre + reach);
    }

    [[nodiscard]] Extent overlap(const Extent& other) const {
        return {glm::max(low, other.low), glm::min(high, other.high)};
    }
    [[nodiscard]] bool empty() const { return !glm::all(glm::lessThanEqual(low, high)); }
    [[nodiscard]] Box box() const { return {(low + high) / 2.0, (high - low) / 2.0}; }
};

/// One showing of a model.
struct Object {
    glm::dvec3 position;
    glm::mat3 basis; ///< Rotation and scale.
    glm::vec4 color;
    Box bounds;
};

struct Group {
    const GpuModel* model = nullptr;
    std::vector<Object> objects;
};

/// A debug line.
struct Segment {
    glm::dvec3 from;
    glm::dvec3 to;
    glm::vec4 color;
};

struct Sun {
    glm::vec3 direction; ///< Towards it.
    glm::vec3 color;     ///< One is daylight.
};

/// A perspective view along -Z of `rotation`.
struct View {
    glm::dvec3 eye{0};
    glm::quat rotation{1, 0, 0, 0};
    float field_of_view = 1;
    float near_distance = 1;
    float far_distance = std::numeric_limits<float>::infinity();
};

struct Scene {
    /// In order of their first entity, so that no picture depends on what was drawn before.
    std::vector<Group> groups;
    std::vector<Segment> lines;
    Sun sun{};
    std::optional<View> camera;

    template <class Visit> void each_box(const Visit& visit) const {
        for (const Group& group : groups) {
            for (const Object& object : group.objects) {
                visit(object.bounds);
            }
        }
    }
};

} // namespace orrery::renderer
