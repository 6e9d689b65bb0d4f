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

    [[nodiscard]] HWY_INLINE hn::Vec<WideTag> lanes() const {
        return hn::RearrangeToOddPlusEven(even, odd);
    }
};

#if HWY_TARGET != HWY_SCALAR
template <class Tag> HWY_INLINE auto sum_of_quads(Tag /*tag*/, hn::Vec<Tag> quads) {
    if constexpr (hn::MaxLanes(Tag()) == 4) {
        return quads;
    } else {
        const hn::Half<Tag> half;
        return sum_of_quads(half, hn::LowerHalf(half, quads) + hn::UpperHalf(half, quads));
    }
}
#endif

/// Writes the four totals to `out`. Adding across four vectors at once takes half the shuffles.
HWY_INLINE void store_totals(const std::array<ProductSum, 3>& first, ProductSum last,
                             std::int32_t* out) {
#if HWY_TARGET == HWY_SCALAR
    for (const ProductSum& sum : {first[0], first[1], first[2], last}) {
        *out++ = hn::GetLane(sum.lanes());
    }
#else
    const ProductSum::WideTag tag;
    const hn::Repartition<std::int64_t, ProductSum::WideTag> pairs;
    const auto ab =
        hn::BitCast(pairs, hn::InterleaveLower(tag, first[0].lanes(), first[1].lanes()) +
                               hn::InterleaveUpper(tag, first[0].lanes(), first[1].lanes()));
    const auto cd =
        hn::BitCast(pairs, hn::InterleaveLower(tag, first[2].lanes(), last.lanes()) +
                               hn::InterleaveUpper(tag, first[2].lanes(), last.lanes()));
    const auto totals = hn::BitCast(tag, hn::InterleaveLower(pairs, ab, cd)) +
                        hn::BitCast(tag, hn::InterleaveUpper(pairs, ab, cd));
    const hn::Full128<std::int32_t> four;
    hn::Store(sum_of_quads(tag, totals), four, out);
#endif
}

/// How far `a` is below `b`, or zero. Neither may be negative.
HWY_INLINE Shorts shortfall(Shorts a, Shorts b) {
    const hn::RebindToUnsigned<ShortTag> tag;
    return hn::BitCast(ShortTag(), hn::SaturatedSub(hn::BitCast(tag, b), hn::BitCast(tag, a)));
}

/// Holds the candidates of the last cell that it was asked about.
class Sight {
public:
    Sight(const Grid& grid, const Rule& rule)
        : grid_(&grid), rule_(&rule), shown_(grid.shown), line_offsets_(grid.line_offsets()) {}

    /// Fills in the sums of the boid at `index` of the sorted order.
    HWY_INLINE void look(std::uint32_t index, Batch& batch, std::size_t lane) {
        if (grid_->cells[index] != cell_) {
            enter_cell_of(index);
        }
        if (crowded_) {
            sum_offsets<true>(index, batch, lane);
        } else {
            sum_offsets<false>(index, batch, lane);
        }
        sum_velocities(batch, lane);
        batch.crowded[lane] = crowded_;
    }

private:
    using Part = std::array<std::int16_t, crowd + widest_vector>;

    void enter_cell_of(std::uint32_t index) {
        cell_ = grid_->cells[index];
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

    /// Three cells in a line are one run of the sorted order. Most runs fit one vector, and what
    /// is copied past the end of one is overwritten by the next.
    HWY_INLINE std::uint32_t copy_boids(const std::uint32_t* starts) {
        const std::array shown = shown_;
        std::size_t count = 0;
        for (const std::int32_t line : line_offsets_) {
            std::size_t from = starts[line];
            const std::size_t end = starts[line + 3];
            do {
                for (std::size_t part = 0; part < shown_count; ++part) {
                    hn::StoreU(hn::LoadU(ShortTag(), shown[part] + from), ShortTag(),
                               candidates_[part].data() + count);
                }
                const std::size_t copied = std::min<std::size_t>(end - from, short_lanes);
                from += copied;
                count += copied;
            } while (from < end);
        }
        return static_cast<std::uint32_t>(count);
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

    /// Also notes which candidates are in sight. The sums take two loops, as those of one would not
    /// fit sixteen registers.
    template <bool Crowded>
    HWY_INLINE void sum_offsets(std::uint32_t index, Batch& batch, std::size_t lane) {
        const ShortTag tag;
        const Shorts x = hn::Set(tag, shown_[shown_position][index]);
        const Shorts y = hn::Set(tag, shown_[shown_position + 1][index]);
        const Shorts z = hn::Set(tag, shown_[shown_position + 2][index]);
        const std::int16_t flock = shown_[shown_flock][index];
        const Shorts spacing =
            hn::Set(tag, static_cast<std::int16_t>(rule_->flocks[flock].spacing_squared));

        const ProductSum zero = ProductSum::zero();
        std::array pull{zero, zero, zero};
        std::array push{zero, zero, zero};
        for (std::size_t i = 0, count = count_; i < count; i += short_lanes) {
            const std::array offset{candidates(0, i) - x, candidates(1, i) - y,
                                    candidates(2, i) - z};
            const Shorts squared =
                hn::SaturatedAdd(hn::SaturatedAdd(hn::MulHigh(offset[0], offset[0]),
                                                  hn::MulHigh(offset[1], offset[1])),
                                 hn::MulHigh(offset[2], offset[2]));
            const Shorts in_sight =
                hn::Min(shortfall(squared, hn::Set(tag, 4096)), hn::Set(tag, 1));
            const Shorts weight =
                Crowded ? in_sight * hn::Load(tag, weights_.data() + i) : in_sight;
            const Shorts nearness = hn::ShiftRight<6>(shortfall(squared, spacing));
            const Shorts closeness = Crowded ? nearness * weight : nearness;
            const Shorts liking =
                Crowded ? hn::Neg(weight)
                        : hn::IfThenElse(candidates(shown_flock, i) == hn::Set(tag, flock), weight,
                                         hn::Neg(weight));

            hn::Store(weight, tag, seen_.data() + i);
            for (std::size_t axis = 0; axis < 3; ++axis) {
                pull[axis].add(offset[axis], liking);
                push[axis].add(offset[axis], closeness);
            }
        }

        store_totals(pull, zero, batch.pull.data() + 4 * lane);
        store_totals(push, zero, batch.push.data() + 4 * lane);
    }

    HWY_INLINE void sum_velocities(Batch& batch, std::size_t lane) const {
        const ProductSum zero = ProductSum::zero();
        std::array velocities{zero, zero, zero};
        Shorts weights = hn::Zero(ShortTag());
        for (std::size_t i = 0; i < count_; i += short_lanes) {
            const Shorts weight = hn::Load(ShortTag(), seen_.data() + i);
            weights = weights + weight;
            for (std::size_t axis = 0; axis < 3; ++axis) {
                velocities[axis].add(candidates(shown_velocity + axis, i), weight);
            }
        }

        ProductSum total_weight = zero;
        total_weight.add(weights, hn::Set(ShortTag(), 1));
        store_totals(velocities, total_weight, batch.velocities.data() + 4 * lane);
    }

    alignas(64) std::array<Part, shown_count> candidates_{};
    alignas(64) Part weights_{}; ///< Of stand-ins.
    alignas(
        64) Part seen_{}; ///< The weights of those that the boid at hand sees, and otherwise zero.
    const Grid* grid_;
    const Rule* rule_;
    std::array<std::int16_t*, shown_count> shown_;

    std::array<std::int32_t, 9> line_offsets_;

    std::uint32_t cell_ = 0; ///< No boid is ever in cell 0, which is part of the border.
    std::uint32_t count_ = 0;
    bool crowded_ = false;
};

} // namespace orrery::swarm::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
