// Highway compiles this file once for each of AVX2, SSE4, NEON and plain C++. A number here is a
// few words, one for each of its bits, so that one instruction adds for all the cells of a vector.
#include "kernel.hpp"

#include "grid.hpp"

#include <algorithm>

// The wider and the sizeless sets are left out, as no test here runs them.
#define HWY_DISABLED_TARGETS                                                                       \
    (HWY_AVX3 | HWY_AVX3_DL | HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace life::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using LaneTag = hn::CappedTag<std::uint64_t, 4>;
using Lanes = hn::Vec<LaneTag>;
constexpr std::size_t lane_count = hn::MaxLanes(LaneTag());

HWY_INLINE Lanes all(std::uint64_t word) {
    return hn::Set(LaneTag(), word);
}

HWY_INLINE Lanes load(const std::uint64_t* words) {
    return hn::LoadU(LaneTag(), words);
}

/// From 0 to 3.
struct Triple {
    Lanes ones;
    Lanes twos;
};

HWY_INLINE Triple add(Lanes a, Lanes b, Lanes c) {
    const Lanes odd = a ^ b;
    return {odd ^ c, (a & b) | (odd & c)};
}

/// For each cell, how many live among it and the two beside it. The strip's first line is at
/// `margin`, which leaves room for the line above and keeps the stores aligned.
struct LineSums {
    static constexpr std::size_t margin = 8;

    alignas(64) std::array<std::uint64_t, tile_height + 2 * margin> ones;
    alignas(64) std::array<std::uint64_t, tile_height + 2 * margin> twos;
};

HWY_INLINE void sum_lines(const Neighbourhood& around, LineSums& sums) {
    const int west_shift = static_cast<int>(around.west_width) - 1;
    const int east_shift = static_cast<int>(around.width) - 1;
    const auto sum = [&](Lanes west, Lanes own, Lanes east) HWY_ATTR {
        return add((own + own) | hn::ShiftRightSame(west, west_shift), own,
                   hn::ShiftRight<1>(own) | hn::ShiftLeftSame(east, east_shift));
    };
    const auto store = [&](const Triple& triple, std::size_t place) HWY_ATTR {
        hn::StoreU(triple.ones, LaneTag(), sums.ones.data() + place);
        hn::StoreU(triple.twos, LaneTag(), sums.twos.data() + place);
    };

    const auto& above = around.line_above;
    const auto& below = around.line_below;
    const auto [west, own, east] = around.strips;
    const std::size_t height = around.height;
    store(sum(all(above[0]), all(above[1]), all(above[2])), LineSums::margin - lane_count);
    for (std::size_t y = 0; y < height; y += lane_count) {
        store(sum(load(west + y), load(own + y), load(east + y)), LineSums::margin + y);
    }
    store(sum(all(below[0]), all(below[1]), all(below[2])), LineSums::margin + height);
}

/// How many live among a cell and its eight neighbours, from 0 to 9.
struct Total {
    Lanes ones;
    Lanes twos;
    Lanes fours;
    Lanes eights;
};

HWY_INLINE Total total_at(const LineSums& sums, std::size_t y) {
    const std::uint64_t* ones = sums.ones.data() + LineSums::margin + y;
    const std::uint64_t* twos = sums.twos.data() + LineSums::margin + y;
    const Triple low = add(load(ones - 1), load(ones), load(ones + 1));
    const Triple high = add(load(twos - 1), load(twos), load(twos + 1));
    const Lanes carry = low.twos & high.ones;
    return {low.ones, low.twos ^ high.ones, high.twos ^ carry, high.twos & carry};
}

/// A cell lives if the total is 3, or if it is 4 and the cell lived.
struct ConwaysRule {
    HWY_INLINE Lanes operator()(const Total& total, Lanes own) const {
        return (total.twos ^ total.fours) & (total.ones ^ total.fours) & (total.ones | own);
    }
};

/// Picks among the ten totals, one bit at a time.
class AnyRule {
public:
    explicit AnyRule(Rule rule) {
        for (std::uint32_t total = 0; total < born_.size(); ++total) {
            const std::uint64_t born = rule.births >> total & 1U;
            const std::uint64_t survives = rule.survivals << 1U >> total & 1U;
            born_[total] = 0 - born;
            differs_[total] = 0 - (born ^ survives);
        }
    }

    HWY_INLINE Lanes operator()(const Total& total, Lanes own) const {
        const auto pair = [&](std::size_t first) HWY_ATTR {
            return pick(total.ones, all(born_[first]) ^ (own & all(differs_[first])),
                        all(born_[first + 1]) ^ (own & all(differs_[first + 1])));
        };
        const Lanes below_eight = pick(total.fours, pick(total.twos, pair(0), pair(2)),
                                       pick(total.twos, pair(4), pair(6)));
        return pick(total.eights, below_eight, pair(8));
    }

private:
    static HWY_INLINE Lanes pick(Lanes bit, Lanes if_clear, Lanes if_set) {
        return hn::AndNot(bit, if_clear) | (bit & if_set);
    }

    std::array<std::uint64_t, 10> born_{};
    std::array<std::uint64_t, 10> differs_{};
};

template <class Decide>
HWY_INLINE Outcome apply(const Neighbourhood& around, const LineSums& sums, const Decide& decide,
                         std::uint64_t* next) {
    const std::uint64_t* own = around.strips[1];
    Lanes population = all(0);
    Lanes changes = all(0);
    const auto make_lines = [&](std::size_t y, Lanes inside) HWY_ATTR {
        const Lanes before = load(own + y);
        const Lanes after = decide(total_at(sums, y), before) & inside;
        hn::StoreU(after, LaneTag(), next + y);
        population = population + hn::PopulationCount(after);
        changes = changes | (before ^ after);
    };

    const Lanes inside = all(first_cells(around.width));
    const std::size_t height = around.height;
    const std::size_t whole = height / lane_count * lane_count;
    for (std::size_t y = 0; y < whole; y += lane_count) {
        make_lines(y, inside);
    }
    if (whole < height) {
        make_lines(whole, hn::IfThenElseZero(hn::FirstN(LaneTag(), height - whole), inside));
    }
    std::fill(next + height, next + tile_height, 0);
    return {static_cast<std::uint32_t>(hn::GetLane(hn::SumOfLanes(LaneTag(), population))),
            !hn::AllTrue(LaneTag(), changes == all(0))};
}

Outcome advance_strip(const Neighbourhood& around, Rule rule, std::uint64_t* next) {
    LineSums sums;
    sum_lines(around, sums);
    return rule == Rule{} ? apply(around, sums, ConwaysRule(), next)
                          : apply(around, sums, AnyRule(rule), next);
}

Kernel compiled_kernel() {
    return advance_strip;
}

} // namespace
} // namespace life::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace life {

HWY_EXPORT(compiled_kernel);

Kernel best_kernel() {
    return HWY_DYNAMIC_DISPATCH(compiled_kernel)();
}

} // namespace life
#endif
