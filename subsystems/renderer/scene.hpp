// What one frame shows, in the world's coordinates. The passes see the world only through this.
#pragma once

#include "lighting.hpp"

#include <orrery/fields.hpp>

#include <glm/gtc/quaternion.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace orrery::renderer {

struct GpuModel;
struct Overlays;
class Poses;

/// The most that a matrix stretches any of the three axes.
template <class Matrix> float largest_scale(const Matrix& matrix) {
    const glm::mat3 m(matrix);
    return std::sqrt(std::max({glm::dot(m[0], m[0]), glm::dot(m[1], m[1]), glm::dot(m[2], m[2])}));
}

/// A box whose edges lie along the axes.
struct Box {
    glm::dvec3 centre{0};
    glm::vec3 half_extents{0};

    /// How far the box reaches from its centre, in multiples of the length of `direction`.
    [[nodiscard]] float reach(glm::vec3 direction) const {
        return glm::dot(half_extents, glm::abs(direction));
    }

    /// The box around this one once it is turned and scaled by `basis`, and then moved.
    [[nodiscard]] Box moved(const glm::mat3& basis, glm::dvec3 offset) const {
        const glm::mat3 spread(glm::abs(basis[0]), glm::abs(basis[1]), glm::abs(basis[2]));
        return {offset + glm::dvec3(basis * glm::vec3(centre)), spread * half_extents};
    }
    [[nodiscard]] Box moved(const glm::mat4& matrix) const {
        return moved(glm::mat3(matrix), glm::dvec3(matrix[3]));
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

    void add_aligned(const Box& box) {
        low = glm::min(low, box.centre - glm::dvec3(box.half_extents));
        high = glm::max(high, box.centre + glm::dvec3(box.half_extents));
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
    static constexpr std::uint32_t at_rest = std::numeric_limits<std::uint32_t>::max();

    Box bounds; ///< If it is animated, around any pose that it may have.
    glm::dvec3 position;
    glm::mat3 basis; ///< Rotation and scale.
    glm::vec4 color;
    Entity entity;
    std::uint32_t pose = at_rest; ///< Its number among the scene's `Poses`, if it is animated.
    std::uint32_t finish = 0;     ///< Among the lighting's, if its group's style is finished.
};

struct Group {
    /// Entities that are made together mostly lie together, so a run of them is culled as one.
    static constexpr std::size_t run_length = 64;

    const GpuModel* model = nullptr;
    Style style;
    std::vector<Object> objects;
    std::vector<Box> runs;
};

/// Instances that a plugin keeps in the driver's memory, as `orr_instance`.
struct Crowd {
    const GpuModel* model;
    std::uint64_t handle;
    Entity entity;
    glm::dvec3 origin;
    Box bounds;
    std::uint32_t buffer;
    std::size_t offset;
    std::uint32_t count;

    /// If not zero, the buffer that holds how many of `count` are drawn.
    std::uint32_t count_buffer;
    std::size_t count_offset;
};

/// A debug line.
struct Segment {
    glm::dvec3 from;
    glm::dvec3 to;
    glm::vec4 color;
};

/// A view along -Z of `rotation`.
struct View {
    glm::dvec3 eye{0};
    glm::quat rotation{1, 0, 0, 0};
    float field_of_view = 1;
    float near_distance = 1;
    float far_distance = std::numeric_limits<float>::infinity();
    float height = 0; ///< Of what it shows if it is orthographic, and else zero.

    [[nodiscard]] bool orthographic() const { return height > 0; }
};

struct Scene {
    /// In order of their first entity, so that no picture depends on what was drawn before.
    std::vector<Group> groups;
    std::vector<Crowd> crowds;
    Poses* poses = nullptr; ///< Filled as the passes ask.
    std::vector<Segment> lines;
    const Overlays* overlays = nullptr;
    Lighting lighting;
    std::optional<View> camera;

    template <class Visit> void each_box(const Visit& visit) const {
        for (const Group& group : groups) {
            for (const Object& object : group.objects) {
                visit(object.bounds);
            }
        }
        for (const Crowd& crowd : crowds) {
            visit(crowd.bounds);
        }
    }
};

} // namespace orrery::renderer
