#include "scatter.hpp"

#include <span>

namespace orrery::streaming {
namespace {

/// The noise seldom leaves -0.5 to 0.5. `chance` thins a patch towards its edge.
bool is_in_patch(const Scatter& rule, std::uint64_t seed, DVec3 place, double chance) {
    if (rule.patch_size <= 0 || rule.cover >= 1) {
        return true;
    }
    const double width = std::max(rule.patch_size, 1.0F);
    const double noise = gradient_noise(seed, place.x / width, place.z / width).value;
    return std::max(noise + 0.4 + 0.2 * chance, 0.0) < rule.cover;
}

} // namespace

std::vector<Prop> Scatterer::scatter(const Scatter& rule, std::uint64_t seed) {
    const std::uint64_t own_seed = lattice_hash(seed, square_.x, square_.z);
    const double count = rule.count > 0 ? std::min(rule.count, 10000.0F) : 0;
    const bool roams = rule.site == ScatterSite::anywhere;
    const Spot extreme = roams ? Spot{} : extreme_spot(rule.site);
    std::vector<Prop> props;
    for (std::uint32_t number = 0; number < count; ++number) {
        Random random(own_seed, "scatter", 0, number);
        const bool is_tried = random.unit() < count - number;
        const auto [position, slope] = roams ? random_spot(random) : extreme;
        const float chance = random.unit();
        const float heading = random.between(-pi, pi);
        const float scale = random.between(rule.min_scale, rule.max_scale);

        const double room = double{rule.room} * scale;
        if (is_tried && position.y >= rule.min_height && position.y <= rule.max_height &&
            orrery::atan(slope) <= rule.steepest_slope &&
            is_in_patch(rule, seed, position, chance) && has_room(position, room)) {
            if (room > 0) {
                taken_.emplace(position.x, Taken{position, room});
                widest_room_ = std::max(widest_room_, room);
            }
            props.push_back({{position + DVec3{0, rule.lift, 0},
                              Quat::around(up, heading),
                              {scale, scale, scale}},
                             number});
        }
    }
    return props;
}

Scatterer::Spot Scatterer::random_spot(Random& random) const {
    const double across = double{random.unit()} * (ground_->columns - 1);
    const double down = double{random.unit()} * (ground_->rows - 1);
    return spot_at(across, down);
}

Scatterer::Spot Scatterer::extreme_spot(ScatterSite site) const {
    // The last column and row are the next chunks'.
    const std::uint32_t columns = ground_->columns;
    const float sign = site == ScatterSite::lowest ? 1 : -1;
    const std::span heights(ground_->heights, std::size_t{columns} * (ground_->rows - 1));
    std::size_t best = 0;
    for (std::size_t index = 0; index < heights.size(); ++index) {
        if (index % columns != columns - 1 && sign * heights[index] < sign * heights[best]) {
            best = index;
        }
    }
    const std::size_t row = best / columns;
    return spot_at(static_cast<double>(best % columns), static_cast<double>(row));
}

Scatterer::Spot Scatterer::spot_at(double across, double down) const {
    const auto column = static_cast<std::size_t>(across);
    const auto row = static_cast<std::size_t>(down);
    const auto height = [&](std::size_t right, std::size_t below) -> double {
        return ground_->heights[(row + below) * ground_->columns + column + right];
    };
    const double u = across - static_cast<double>(column);
    const double v = down - static_cast<double>(row);
    const double rise_x = u > v ? height(1, 0) - height(0, 0) : height(1, 1) - height(0, 1);
    const double rise_z = u > v ? height(1, 1) - height(1, 0) : height(0, 1) - height(0, 0);

    const double width = grid_.size / (ground_->columns - 1);
    const double depth = grid_.size / (ground_->rows - 1);
    return {{square_.x * grid_.size + across * width, height(0, 0) + u * rise_x + v * rise_z,
             square_.z * grid_.size + down * depth},
            length(DVec3{rise_x / width, 0, rise_z / depth})};
}

bool Scatterer::has_room(DVec3 position, double room) const {
    const double reach = room + widest_room_;
    const auto crowds = [&](const auto& entry) {
        const DVec3 apart = (position - entry.second.position) * DVec3{1, 0, 1};
        return length(apart) < room + entry.second.room;
    };
    return room <= 0 || std::none_of(taken_.lower_bound(position.x - reach),
                                     taken_.upper_bound(position.x + reach), crowds);
}

} // namespace orrery::streaming
