// A node's matrix to the model's frame.
#pragma once

#include <orrery/math.hpp>

#include <array>
#include <span>

namespace orrery::animation {

/// Column-major.
using Matrix = std::array<float, 16>;
using MatrixView = std::span<const float, 16>;

inline constexpr Matrix identity_matrix{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

constexpr Vec3 origin_of(MatrixView matrix) {
    return {matrix[12], matrix[13], matrix[14]};
}

/// A mirror is put in X.
Vec3 scale_of(MatrixView matrix);

/// A shear is lost.
Quat rotation_of(MatrixView matrix);

/// Turns around `pivot`, and then moves by `shift`.
void move_rigidly(Matrix& matrix, Vec3 pivot, Quat turn, Vec3 shift);

} // namespace orrery::animation
