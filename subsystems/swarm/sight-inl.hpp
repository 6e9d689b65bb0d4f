// The first half of the rule: what a boid sees. Its 16-bit lanes hold the candidates.
#if defined(ORRERY_SWARM_SIGHT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ORRERY_SWARM_SIGHT_INL
#undef ORRERY_SWARM_SIGHT_INL
#else
#define ORRERY_SWARM_SIGHT_INL
#endif

#include "grid.hpp"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace orrery::swarm::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using ShortTag = hn::ScalableTag<std::int16_t>;
using Shorts = hn::Vec<ShortTag>;
inline constexpr std::uint32_t short_lanes = hn::MaxLanes(ShortTag());
static_assert(short_lanes <= widest_vector);

/// An exact sum of the products of 16-bit lanes.
struct ProductSum {
    using WideTag = hn::ScalableTag<std::int32_t>;

    hn::Vec<WideTag> even;
    hn::Vec<WideTag> odd;

    HWY_INLINE static ProductSum zero() { return {hn::Zero(WideTag()), hn::Zero(WideTag())}; }

    HWY_INLINE void add(Shorts a, Shorts b) {
        even = hn::ReorderWidenMulAccumulate(WideTag(), a, b, even, odd);
    }

    [[nodiscard]] HWY_INLINE std::int32_t total() const {
        return hn::GetLane(hn::SumOfLanes(WideTag(), hn::RearrangeToOddPlusEven(even, odd)));
    }
};

/// Holds the candidates of the last cell that it was asked about.
class Sight {
public:
    Sight(const Grid& grid, const Rule& rule) : grid_(&grid), rule_(&rule) {
        for (std::int32_t line = 0; line < 9; ++line) {
            line_offsets_[line] = ((line / 3 - 1) * grid.size[1] + line % 3 - 1) * grid.size[0] - 1;
        }
        for (std::size_t part = 0; part < shown_count; ++part) {
            shown_[part] = grid.shown[part].data();
        }
    }

    /// Fills in the sums of the boid at `index` of the sorted order.
    HWY_INLINE void look(std::uint32_t index, Batch& batch, std::size_t lane) {
        if (grid_->sorted[index].cell != cell_) {
            enter_cell_of(index);
        }
        if (crowded_) {
            sum<true>(index, batch, lane);
            batch.neighbours[lane] = Boid::in_a_crowd;
        } else {
            sum<false>(index, batch, lane);
            batch.neighbours[lane] = static_cast<std::uint16_t>(batch.weight[lane] - 1);
        }
    }

private:
    using Part = std::array<std::int16_t, crowd + widest_vector>;

    void enter_cell_of(std::uint32_t index) {
        cell_ = grid_->sorted[index].cell;
        const std::uint32_t* starts = grid_->starts.data() + cell_;
        std::uint32_t total = 0;
        for (const std::int32_t line : line_offsets_) {
            total += starts[line + 3] - starts[line];
        }
        crowded_ = total > crowd;
        count_ = crowded_ ? copy_stand_ins(total) : copy_boids(starts);

        // The rest of the last vector lies two cells along X, out of everyone's sight.
        const auto away = static_cast<std::int16_t>((shown_[0][index] & ~16383) + 8192 + 32768);
        hn::StoreU(hn::Set(ShortTag(), away), ShortTag(), &candidates_[0][count_]);
    }

    /// Three cells in a line are one run of the sorted order.
    HWY_INLINE std::uint32_t copy_boids(const std::uint32_t* starts) {
        const std::array<const std::int16_t*, shown_count> shown = shown_;
        std::uint32_t count = 0;
        for (const std::int32_t line : line_offsets_) {
            const std::size_t begin = starts[line];
            const std::uint32_t length = starts[line + 3] - starts[line];
            for (std::size_t i = 0; i < length; i += short_lanes) {
                for (std::size_t part = 0; part < shown_count; ++part) {
                    hn::StoreU(hn::LoadU(ShortTag(), shown[part] + begin + i), ShortTag(),
                               candidates_[part].data() + count + i);
                }
            }
            count += length;
        }
        return count;
    }

    /// The weights are halved until the crowd would fit, rounding up.
    std::uint32_t copy_stand_ins(std::uint32_t total) {
        const auto shift = static_cast<std::uint32_t>(std::bit_width((total - 1) / crowd));
        std::uint32_t count = 0;
        for (const std::int32_t line : line_offsets_) {
            for (std::uint32_t cell = cell_ + line; cell < cell_ + line + 3; ++cell) {
                const std::uint32_t boids = grid_->starts[cell + 1] - grid_->starts[cell];
                if (boids != 0) {
                    for (std::size_t part = 0; part < shown_flock; ++part) {
                        candidates_[part][count] = grid_->stand_ins[cell][part];
                    }
                    weights_[count++] = static_cast<std::int16_t>(((boids - 1) >> shift) + 1);
                }
            }
        }
        return count;
    }

    [[nodiscard]] HWY_INLINE Shorts candidates(std::size_t part, std::size_t first) const {
        return hn::Load(ShortTag(), candidates_[part].data() + first);
    }

    template <bool Crowded>
    HWY_INLINE void sum(std::uint32_t index, Batch& batch, std::size_t lane) const {
        const ShortTag tag;
        const Shorts x = hn::Set(tag, shown_[shown_position][index]);
        const Shorts y = hn::Set(tag, shown_[shown_position + 1][index]);
        const Shorts z = hn::Set(tag, shown_[shown_position + 2][index]);
        const std::int16_t flock = shown_[shown_flock][index];
        const Shorts spacing =
            hn::Set(tag, static_cast<std::int16_t>(rule_->flocks[flock].spacing_squared));

        Shorts weights = hn::Zero(tag);
        const ProductSum zero = ProductSum::zero();
        std::array velocities{zero, zero, zero};
        std::array pull{zero, zero, zero};
        std::array push{zero, zero, zero};
        for (std::size_t i = 0; i < count_; i += short_lanes) {
            const std::array offset{candidates(0, i) - x, candidates(1, i) - y,
                                    candidates(2, i) - z};
            const Shorts squared =
                hn::SaturatedAdd(hn::SaturatedAdd(hn::MulHigh(offset[0], offset[0]),
                                                  hn::MulHigh(offset[1], offset[1])),
                                 hn::MulHigh(offset[2], offset[2]));
            const Shorts weight =
                hn::IfThenElseZero(squared < hn::Set(tag, 4096),
                                   Crowded ? hn::Load(tag, weights_.data() + i) : hn::Set(tag, 1));
            Shorts closeness = hn::ShiftRight<6>(hn::Max(spacing - squared, hn::Zero(tag)));
            Shorts liking = hn::Neg(weight);
            if constexpr (Crowded) {
                closeness = closeness * weight;
            } else {
                liking = hn::IfThenElse(candidates(shown_flock, i) == hn::Set(tag, flock), weight,
                                        liking);
            }

            weights = weights + weight;
            for (std::size_t axis = 0; axis < 3; ++axis) {
                velocities[axis].add(candidates(shown_velocity + axis, i), weight);
                pull[axis].add(offset[axis], liking);
                push[axis].add(offset[axis], closeness);
            }
        }

        ProductSum total_weight = zero;
        total_weight.add(weights, hn::Set(tag, 1));
        batch.weight[lane] = total_weight.total();
        for (std::size_t axis = 0; axis < 3; ++axis) {
            batch.velocities[axis][lane] = velocities[axis].total();
            batch.pull[axis][lane] = pull[axis].total();
            batch.push[axis][lane] = push[axis].total();
        }
    }

    alignas(64) std::array<Part, shown_count> candidates_{};
    alignas(64) Part weights_{};
    const Grid* grid_;
    const Rule* rule_;
    std::array<const std::int16_t*, shown_count> shown_{};

    /// From a cell to the first cell of each line of three around it.
    std::array<std::int32_t, 9> line_offsets_{};

    std::uint32_t cell_ = 0; ///< No boid is ever in cell 0, which is part of the border.
    std::uint32_t count_ = 0;
    bool crowded_ = false;
};

} // namespace orrery::swarm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
