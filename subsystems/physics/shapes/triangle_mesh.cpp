// Welded triangles in a tree of bounds.
#include "fixed_list.hpp"
#include "surface.hpp"

#include <orrery/error.hpp>

#include <numeric>
#include <vector>

namespace orrery::physics {
namespace {

constexpr std::uint32_t leaf_size = 4;

/// With its share of the vertices, the tree and the fans.
constexpr std::size_t bytes_per_triangle = 64;

/// Corners are one vertex if they share a cell of a grid this fine across the mesh.
constexpr double weld_cells = 1 << 22;

/// A triangle that is thinner than this part of its length has no normal to speak of.
constexpr double least_thickness = 1e-6;

bool has_area(const std::array<Vec3, 3>& corners) {
    const DVec3 u = widen(corners[1]) - widen(corners[0]);
    const DVec3 v = widen(corners[2]) - widen(corners[0]);
    return length(cross(u, v)) > least_thickness * std::max(dot(u, u), dot(v, v));
}

class TriangleMesh final : public Surface {
public:
    explicit TriangleMesh(std::span<const Vec3> corners) {
        const std::vector welded = weld(corners);
        for (std::size_t i = 0; i + 2 < welded.size(); i += 3) {
            triangles_.push_back({welded[i], welded[i + 1], welded[i + 2]});
            if (!has_area(corners_of(triangles_.back()))) {
                triangles_.pop_back();
            }
        }
        if (triangles_.empty()) {
            throw Error("it has no triangles to make a mesh of");
        }
        build_tree();
        list_fans();
    }

    void walk(const Sweep& sweep, const Visitor& visit) const override {
        FixedList<std::uint32_t, 64> stack;
        stack.add(0);
        while (!stack.empty()) {
            const Node& node = nodes_[stack[stack.size() - 1]];
            stack.shorten(stack.size() - 1);
            if (sweep.within(node.bounds).empty()) {
                continue;
            }
            if (node.count > leaf_size) {
                const bool backward = narrow(sweep.direction).*node.axis < 0;
                stack.add(node.first + (backward ? 0 : 1));
                stack.add(node.first + (backward ? 1 : 0));
                continue;
            }
            for (std::uint32_t i = node.first; i < node.first + node.count; ++i) {
                const Triangle found = triangle(i);
                if (!sweep.within(bounds_of(found.corners)).empty()) {
                    visit(found);
                }
            }
        }
    }

    void around(std::uint32_t vertex, const Visitor& visit) const override {
        for (std::uint32_t i = fan_starts_[vertex]; i < fan_starts_[vertex + 1]; ++i) {
            visit(triangle(fans_[i]));
        }
    }

    [[nodiscard]] std::size_t size() const override { return triangles_.size(); }

    [[nodiscard]] std::size_t bytes() const override {
        return triangles_.size() * bytes_per_triangle;
    }

private:
    using Indices = std::array<std::uint32_t, 3>;

    struct Node {
        std::uint32_t first = 0; ///< A leaf's first triangle, or the first of two children.
        std::uint32_t count = 0; ///< Of the triangles below it.
        Bounds bounds;
        float Vec3::* axis = &Vec3::x; ///< Along which the children are in order.
    };

    [[nodiscard]] std::array<Vec3, 3> corners_of(const Indices& indices) const {
        return {vertices_[indices[0]], vertices_[indices[1]], vertices_[indices[2]]};
    }

    [[nodiscard]] Triangle triangle(std::uint32_t number) const {
        return {corners_of(triangles_[number]), triangles_[number], number};
    }

    /// Makes the vertices, and returns that of each corner.
    std::vector<std::uint32_t> weld(std::span<const Vec3> corners) {
        float farthest = 1e-20F;
        for (const Vec3 corner : corners) {
            farthest =
                std::max({farthest, std::abs(corner.x), std::abs(corner.y), std::abs(corner.z)});
        }
        std::vector<std::pair<std::array<long, 3>, std::uint32_t>> cells;
        cells.reserve(corners.size());
        for (std::uint32_t i = 0; i < corners.size(); ++i) {
            const DVec3 cell = widen(corners[i]) * (weld_cells / farthest);
            cells.push_back({{std::lround(cell.x), std::lround(cell.y), std::lround(cell.z)}, i});
        }
        std::ranges::sort(cells);

        std::vector<std::uint32_t> welded(corners.size());
        for (std::size_t i = 0; i < cells.size(); ++i) {
            if (i == 0 || cells[i].first != cells[i - 1].first) {
                vertices_.push_back(corners[cells[i].second]);
            }
            welded[cells[i].second] = static_cast<std::uint32_t>(vertices_.size() - 1);
        }
        return welded;
    }

    /// Halves each node along its longest side. Only equal triangles tie, and leaves are sorted, so
    /// the result does not depend on the standard library.
    void build_tree() {
        nodes_.push_back({0, static_cast<std::uint32_t>(triangles_.size())});
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            Node node = nodes_[i];
            const std::span members = std::span(triangles_).subspan(node.first, node.count);
            for (const Indices& member : members) {
                node.bounds = merge(node.bounds, bounds_of(corners_of(member)));
            }
            if (node.count <= leaf_size) {
                std::ranges::sort(members);
                nodes_[i] = node;
                continue;
            }

            const Vec3 size = node.bounds.high - node.bounds.low;
            const auto axis = std::ranges::max({&Vec3::x, &Vec3::y, &Vec3::z}, {},
                                               [&](float Vec3::* part) { return size.*part; });
            const std::uint32_t half = node.count / 2;
            std::ranges::nth_element(members, members.begin() + half, {},
                                     [&](const Indices& member) {
                                         const auto [a, b, c] = corners_of(member);
                                         return std::pair{a.*axis + b.*axis + c.*axis, member};
                                     });
            nodes_[i] = {static_cast<std::uint32_t>(nodes_.size()), node.count, node.bounds, axis};
            nodes_.push_back({node.first, half});
            nodes_.push_back({node.first + half, node.count - half});
        }
    }

    void list_fans() {
        fan_starts_.resize(vertices_.size() + 1);
        for (const Indices& indices : triangles_) {
            for (const std::uint32_t vertex : indices) {
                ++fan_starts_[vertex];
            }
        }
        std::partial_sum(fan_starts_.begin(), fan_starts_.end(), fan_starts_.begin());
        fans_.resize(3 * triangles_.size());
        for (std::uint32_t i = 0; i < triangles_.size(); ++i) {
            for (const std::uint32_t vertex : triangles_[i]) {
                fans_[--fan_starts_[vertex]] = i;
            }
        }
    }

    std::vector<Vec3> vertices_;
    std::vector<Indices> triangles_;
    std::vector<Node> nodes_;
    std::vector<std::uint32_t> fans_; ///< The triangles around each vertex in turn.
    std::vector<std::uint32_t> fan_starts_;
};

} // namespace

std::unique_ptr<const Surface> make_triangle_mesh(std::span<const Vec3> corners) {
    return std::make_unique<TriangleMesh>(corners);
}

} // namespace orrery::physics
