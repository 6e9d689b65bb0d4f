// A grid of heights, whose triangles are made when they are asked for.
#include "surface.hpp"

#include <vector>

namespace orrery::physics {
namespace {

constexpr float most_height = 1e7F;

/// The columns, or the rows.
struct Lines {
    std::uint32_t count = 0;
    double half = 0; ///< Where the last one lies. It is negative in a mirrored field.

    [[nodiscard]] float position(std::uint32_t line) const {
        return static_cast<float>(half * (2.0 * line / (count - 1) - 1));
    }

    [[nodiscard]] std::uint32_t cell_at(double where) const {
        const double cell = (where / half + 1) / 2 * (count - 1);
        return cell > 0 ? static_cast<std::uint32_t>(std::min(cell, count - 2.0)) : 0;
    }

    /// Visits the cells that a segment covers as it moves, in order, and says during what part of
    /// `interval`. It stops once that part begins beyond `limit`, which the visitor may lower.
    template <class Visit>
    void cross(double start, double extent, double speed, Interval interval, const double& limit,
               const Visit& visit) const {
        const double ahead = speed < 0 ? -extent : extent;
        const std::uint32_t last =
            cell_at(start + (speed == 0 ? 0 : speed * interval.leave) + ahead);
        for (std::uint32_t cell = cell_at(start + speed * interval.enter - ahead);;
             cell = cell < last ? cell + 1 : cell - 1) {
            const float from = position(cell);
            const float to = position(cell + 1);
            Interval part = interval;
            part.confine(start, speed, std::min(from, to) - extent, std::max(from, to) + extent);
            if (part.enter > limit) {
                return;
            }
            if (!part.empty()) {
                visit(cell, part);
            }
            if (cell == last) {
                return;
            }
        }
    }
};

class HeightField final : public Surface {
public:
    HeightField(const orr_heightfield& field, Vec3 half)
        : columns_{field.columns, half.x}, rows_{field.rows, half.z},
          heights_(field.heights, field.heights + std::size_t{field.columns} * field.rows) {
        for (float& height : heights_) {
            height = std::clamp(height * half.y, -most_height, most_height);
        }
        const auto [low, high] = std::ranges::minmax(heights_);
        const Vec3 size = absolute(half);
        bounds_ = {{-size.x, low, -size.z}, {size.x, high, size.z}};
    }

    void walk(const Sweep& sweep, const Visitor& visit) const override {
        const Interval inside = sweep.within(bounds_);
        if (inside.empty()) {
            return;
        }
        const auto walk_row = [&](std::uint32_t row, Interval in_row) {
            const auto try_cell = [&](std::uint32_t column, Interval /*in_cell*/) {
                for (const Triangle& triangle : cell(column, row)) {
                    if (!sweep.within(bounds_of(triangle.corners)).empty()) {
                        visit(triangle);
                    }
                }
            };
            columns_.cross(sweep.start.x, sweep.half.x, sweep.direction.x, in_row, sweep.limit,
                           try_cell);
        };
        rows_.cross(sweep.start.z, sweep.half.z, sweep.direction.z, inside, sweep.limit, walk_row);
    }

    void around(std::uint32_t vertex, const Visitor& visit) const override {
        const std::uint32_t column = vertex % columns_.count;
        const std::uint32_t row = vertex / columns_.count;
        for (std::uint32_t z = std::max(row, 1U) - 1; z <= std::min(row, rows_.count - 2); ++z) {
            for (std::uint32_t x = std::max(column, 1U) - 1;
                 x <= std::min(column, columns_.count - 2); ++x) {
                for (const Triangle& triangle : cell(x, z)) {
                    if (std::ranges::count(triangle.vertices, vertex) > 0) {
                        visit(triangle);
                    }
                }
            }
        }
    }

    [[nodiscard]] std::size_t size() const override {
        return std::size_t{2} * (columns_.count - 1) * (rows_.count - 1);
    }

    [[nodiscard]] std::size_t bytes() const override { return heights_.size() * sizeof(float); }

private:
    /// Both look up.
    [[nodiscard]] std::array<Triangle, 2> cell(std::uint32_t column, std::uint32_t row) const {
        const std::uint32_t first = row * columns_.count + column;
        std::array vertices{first, first + columns_.count, first + columns_.count + 1, first + 1};
        const std::array x{columns_.position(column), columns_.position(column + 1)};
        const std::array z{rows_.position(row), rows_.position(row + 1)};
        std::array corners{
            Vec3{x[0], heights_[vertices[0]], z[0]}, Vec3{x[0], heights_[vertices[1]], z[1]},
            Vec3{x[1], heights_[vertices[2]], z[1]}, Vec3{x[1], heights_[vertices[3]], z[0]}};
        if ((columns_.half < 0) != (rows_.half < 0)) {
            std::swap(vertices[1], vertices[3]);
            std::swap(corners[1], corners[3]);
        }
        return {
            {{{corners[0], corners[1], corners[2]}, {first, vertices[1], vertices[2]}, 2 * first},
             {{corners[0], corners[2], corners[3]},
              {first, vertices[2], vertices[3]},
              2 * first + 1}}};
    }

    Lines columns_;
    Lines rows_;
    std::vector<float> heights_;
    Bounds bounds_;
};

} // namespace

std::unique_ptr<const Surface> make_height_field(const orr_heightfield& field, Vec3 half_extents) {
    return std::make_unique<HeightField>(field, half_extents);
}

} // namespace orrery::physics
