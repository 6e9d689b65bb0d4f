#include "matrix.hpp"

#include "keys.hpp"

#include <cstddef>

namespace orrery::animation {
namespace {

Vec3 column(MatrixView matrix, std::size_t index) {
    return vector_at(&matrix[4 * index]);
}

void set_column(Matrix& matrix, std::size_t index, Vec3 value) {
    matrix[4 * index] = value.x;
    matrix[4 * index + 1] = value.y;
    matrix[4 * index + 2] = value.z;
}

bool mirrors(MatrixView matrix) {
    return orrery::dot(cross(column(matrix, 0), column(matrix, 1)), column(matrix, 2)) < 0;
}

} // namespace

Vec3 scale_of(MatrixView matrix) {
    const float x = length(column(matrix, 0));
    return {mirrors(matrix) ? -x : x, length(column(matrix, 1)), length(column(matrix, 2))};
}

// Each case starts from the quaternion's largest part, which keeps its digits.
Quat rotation_of(MatrixView matrix) {
    const Vec3 x = normalize(mirrors(matrix) ? -column(matrix, 0) : column(matrix, 0));
    const Vec3 y = normalize(column(matrix, 1));
    const Vec3 z = normalize(column(matrix, 2));
    if (x.x + y.y + z.z >= 0) {
        return normalize(Quat{y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z});
    }
    if (x.x > y.y && x.x > z.z) {
        return normalize(Quat{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y});
    }
    if (y.y > z.z) {
        return normalize(Quat{x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z});
    }
    return normalize(Quat{z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x});
}

void move_rigidly(Matrix& matrix, Vec3 pivot, Quat turn, Vec3 shift) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        set_column(matrix, axis, turn * column(matrix, axis));
    }
    set_column(matrix, 3, pivot + turn * (origin_of(matrix) - pivot) + shift);
}

} // namespace orrery::animation
