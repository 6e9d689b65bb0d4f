// Highway compiles this file once for each of AVX-512, AVX2, SSE4, NEON and plain C++. A number
// here is a few words, one for each of its bits, so that one instruction adds for all the cells of
// a vector.
#include "kernel.hpp"

// The sets after the first AVX-512, which are the bits below its own, and the sizeless ones are
// left out, as no test here runs them.
#define HWY_DISABLED_TARGETS                                                                       \
    ((HWY_AVX3 - 1) | HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernel.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace life::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using LaneTag = hn::CappedTag<std::uint64_t, strip_bands>;
using Lanes = hn::Vec<LaneTag>;
constexpr std::size_t lane_count = hn::MaxLanes(LaneTag());

HWY_INLINE Lanes all(std::uint64_t word) {
    return hn::Set(LaneTag(), word);
}

HWY_INLINE Lanes load(const std::uint64_t* words) {
    return hn::LoadU(LaneTag(), words);
}

HWY_INLINE std::array<const std::uint64_t*, 3> starts_of(const std::array<BandLines, 3>& lines) {
    return {lines[0].data(), lines[1].data(), lines[2].data()};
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

/// One line of each band, and for each of its cells how many live in that line.
struct Line {
    Lanes cells;
    Triple beside;   ///< West and east of it.
    Triple of_three; ///< With the cell itself.
};

/// Both rules decide from the count of neighbours, which is `low` and the three twos.
struct Count {
    Triple low;
    Lanes twos_above;
    Lanes twos_beside;
    Lanes twos_below;
};

/// A cell lives if there is one pair among its neighbours, and either one more or the cell itself.
struct ConwaysRule {
    HWY_INLINE Lanes operator()(const Count& count, Lanes own) const {
        const Lanes odd =
            (count.twos_above ^ count.twos_below) ^ (count.twos_beside ^ count.low.twos);
        const Lanes many =
            (count.twos_above & count.twos_below) | (count.twos_beside & count.low.twos);
        return hn::AndNot(many, odd) & (count.low.ones | own);
    }
};

/// Picks among the nine counts, one bit at a time.
class AnyRule {
public:
    explicit AnyRule(Rule rule) {
        for (std::uint32_t count = 0; count < born_.size(); ++count) {
            born_[count] = 0 - std::uint64_t{rule.births >> count & 1U};
            differs_[count] = 0 - std::uint64_t{(rule.births ^ rule.survivals) >> count & 1U};
        }
    }

    HWY_INLINE Lanes operator()(const Count& count, Lanes own) const {
        const auto with = [&](std::size_t neighbours) HWY_ATTR {
            return all(born_[neighbours]) ^ (own & all(differs_[neighbours]));
        };
        const auto pair = [&](std::size_t even)
                              HWY_ATTR { return pick(count.low.ones, with(even), with(even + 1)); };
        const Triple high = add(count.twos_above, count.twos_beside, count.twos_below);
        const Lanes twos = count.low.twos ^ high.ones;
        const Lanes carry = count.low.twos & high.ones;
        const Lanes below_eight =
            pick(high.twos ^ carry, pick(twos, pair(0), pair(2)), pick(twos, pair(4), pair(6)));
        return pick(high.twos & carry, below_eight, with(8));
    }

private:
    static HWY_INLINE Lanes pick(Lanes bit, Lanes if_clear, Lanes if_set) {
        return hn::AndNot(bit, if_clear) | (bit & if_set);
    }

    std::array<std::uint64_t, 9> born_{};
    std::array<std::uint64_t, 9> differs_{};
};

/// Goes down the bands from `band` on, one in each lane, with three lines in registers.
template <class Decide>
HWY_INLINE void advance_bands(const Neighbourhood& around, std::size_t band, const Decide& decide,
                              std::uint64_t* next) {
    const int west_shift = static_cast<int>(around.west_width) - 1;
    const int east_shift = static_cast<int>(around.width) - 1;
    const auto read = [&](const std::array<const std::uint64_t*, 3>& words,
                          std::size_t place) HWY_ATTR {
        const Lanes own = load(words[1] + place);
        const Lanes west = (own + own) | hn::ShiftRightSame(load(words[0] + place), west_shift);
        const Lanes east =
            hn::ShiftRight<1>(own) | hn::ShiftLeftSame(load(words[2] + place), east_shift);
        return Line{own, {west ^ east, west & east}, add(west, east, own)};
    };
    const auto make = [&](const Line& above, const Line& line, const Line& below,
                          std::size_t place) HWY_ATTR {
        const Count count{add(above.of_three.ones, line.beside.ones, below.of_three.ones),
                          above.of_three.twos, line.beside.twos, below.of_three.twos};
        hn::StoreU(decide(count, line.cells), LaneTag(), next + place);
    };

    const std::array strips = around.strips;
    Line above = read(starts_of(around.above), band);
    Line line = read(strips, band);
    std::size_t place = band;
    HWY_UNROLL(3)
    for (; place < tile_height - strip_bands; place += strip_bands) {
        const Line below = read(strips, place + strip_bands);
        make(above, line, below, place);
        above = line;
        line = below;
    }
    make(above, line, read(starts_of(around.below), band), place);
}

void advance_strip(const Neighbourhood& around, Rule rule, Strip& next) {
    for (std::size_t band = 0; band < strip_bands; band += lane_count) {
        if (rule == Rule{}) {
            advance_bands(around, band, ConwaysRule(), next.words.data());
        } else {
            advance_bands(around, band, AnyRule(rule), next.words.data());
        }
    }
}

/// Harley and Seal's method: eight vectors are added bit by bit, and only the carries are counted.
std::uint32_t count_strip(const Strip& strip) {
    Lanes ones = all(0);
    Lanes twos = all(0);
    Lanes fours = all(0);
    Lanes eights = all(0);
    const auto carry = [](Lanes& sum, Lanes a, Lanes b) HWY_ATTR {
        const Triple both = add(a, b, sum);
        sum = both.ones;
        return both.twos;
    };
    const auto add_four = [&](const std::uint64_t* words) HWY_ATTR {
        const Lanes first = carry(ones, load(words), load(words + lane_count));
        return carry(twos, first,
                     carry(ones, load(words + 2 * lane_count), load(words + 3 * lane_count)));
    };
    for (std::size_t place = 0; place < tile_height; place += 8 * lane_count) {
        const Lanes first = add_four(&strip.words[place]);
        eights = eights + hn::PopulationCount(
                              carry(fours, first, add_four(&strip.words[place + 4 * lane_count])));
    }
    const Lanes total = hn::ShiftLeft<3>(eights) + hn::ShiftLeft<2>(hn::PopulationCount(fours)) +
                        hn::ShiftLeft<1>(hn::PopulationCount(twos)) + hn::PopulationCount(ones);
    return static_cast<std::uint32_t>(hn::GetLane(hn::SumOfLanes(LaneTag(), total)));
}

Kernels compiled_kernels() {
    return {advance_strip, count_strip};
}

} // namespace
} // namespace life::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace life {

HWY_EXPORT(compiled_kernels);

Kernels best_kernels() {
    return HWY_DYNAMIC_DISPATCH(compiled_kernels)();
}

} // namespace life
#endif
