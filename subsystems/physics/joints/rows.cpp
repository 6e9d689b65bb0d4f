#include "rows.hpp"

namespace orrery::physics {
namespace {

constexpr double least_share = 1e-9;

double trace(const BodyResponse& response) {
    return response.angular[0].vector.x + response.angular[1].vector.y +
           response.angular[2].vector.z;
}

} // namespace

double BodyPair::least_response(const Row& row) const {
    const double typical = row.linear == DVec3{}
                               ? trace(*body_response_) + trace(*base_response_)
                               : body_response_->linear.vector.x + base_response_->linear.vector.x;
    return typical * least_share;
}

void Locks::add(const Row& row, double error, const BodyPair& pair) {
    const std::uint32_t lock = count_++;
    rows_[lock] = row;
    errors_[lock] = error;

    const Row response = pair.response(row);
    PerLock coupling{};
    double pivot = dot(row, response);
    for (std::uint32_t i = 0; i < lock; ++i) {
        coupling[i] = dot(rows_[i], response);
        for (std::uint32_t j = 0; j < i; ++j) {
            coupling[i] -= lower_[i][j] * coupling[j];
        }
        lower_[lock][i] = coupling[i] * masses_[i];
        pivot -= lower_[lock][i] * coupling[i];
    }
    masses_[lock] = pivot > pair.least_response(row) ? 1 / pivot : 0;
}

PerLock Locks::speeds(const Row& motion) const {
    PerLock speeds{};
    for (std::uint32_t i = 0; i < count_; ++i) {
        speeds[i] = dot(rows_[i], motion);
    }
    return speeds;
}

PerLock Locks::cancel(PerLock speeds) const {
    for (std::uint32_t i = 0; i < count_; ++i) {
        for (std::uint32_t j = 0; j < i; ++j) {
            speeds[i] -= lower_[i][j] * speeds[j];
        }
    }
    PerLock impulses{};
    for (std::uint32_t i = count_; i-- > 0;) {
        impulses[i] = -speeds[i] * masses_[i];
        for (std::uint32_t j = i + 1; j < count_; ++j) {
            impulses[i] -= lower_[j][i] * impulses[j];
        }
    }
    return impulses;
}

Row Locks::total(const PerLock& impulses) const {
    Row sum;
    for (std::uint32_t i = 0; i < count_; ++i) {
        sum = sum + rows_[i] * impulses[i];
    }
    return sum;
}

Freedom Locks::freedom(const Row& row, const BodyPair& pair) const {
    const Row guided = row + total(cancel(speeds(pair.response(row))));
    const double response = dot(guided, pair.response(guided));
    return {row, guided, response > pair.least_response(row) ? 1 / response : 0};
}

} // namespace orrery::physics
