// Calls every elementary function and every kind of random draw, and folds the bits of the results
// into a field for each, so that a difference between builds names the function.
#include <orrery/plugin.hpp>

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>

namespace {

using namespace orrery;

struct Digests {
    std::uint64_t sin = 0;
    std::uint64_t cos = 0;
    std::uint64_t tan = 0;
    std::uint64_t asin = 0;
    std::uint64_t acos = 0;
    std::uint64_t atan = 0;
    std::uint64_t atan2 = 0;
    std::uint64_t exp = 0;
    std::uint64_t log = 0;
    std::uint64_t pow = 0;
    std::uint64_t nearest = 0;
    std::uint64_t bits = 0;
    std::uint64_t unit = 0;
    std::uint64_t between = 0;
    std::uint64_t below = 0;
};
ORRERY_SINGLETON(Digests, "cross_maths", sin, cos, tan, asin, acos, atan, atan2, exp, log, pow,
                 nearest, bits, unit, between, below);

constexpr std::uint32_t samples_per_tick = 256;

using Limits = std::numeric_limits<double>;

/// Where the functions take another branch, overflow or underflow.
// clang-format off
constexpr std::array edges{
    0.0, 0.5, 1.0, 2.0, 2.5, 3.0, 64.0, 65.0, 709.75, 710.0, 745.0, 750.0, 0x1p40, 0x1p52,
    ORR_PI / 4, ORR_PI / 2, ORR_PI, 0.414213562373095, 1.4142135623730951, 2.414213562373095,
    Limits::denorm_min(), Limits::min(), Limits::max(), Limits::infinity(), Limits::quiet_NaN()};
// clang-format on

/// One of: an edge, any double at all, a subnormal, a whole number, and ordinary values of two
/// sizes.
double draw_argument(Random& random) {
    const double sign = random.below(2) == 0 ? 1 : -1;
    const double fraction = static_cast<double>(random.bits() >> 11U) * 0x1p-53;
    switch (random.below(6)) {
    case 0:
        return sign * edges[random.below(edges.size())];
    case 1:
        return std::bit_cast<double>(random.bits());
    case 2:
        return sign * fraction * Limits::min();
    case 3:
        return sign * random.below(100);
    case 4:
        return sign * fraction * 800;
    default:
        return sign * fraction;
    }
}

void fold_bits(std::uint64_t& digest, std::uint64_t bits) {
    digest = orr_splitmix64(digest, bits);
}

/// All NaNs count as one: processors differ in their sign, and no table may hold one.
void fold(std::uint64_t& digest, double value) {
    fold_bits(digest, std::isnan(value) ? UINT64_MAX : std::bit_cast<std::uint64_t>(value));
}

void sample_functions(Digests& digests, double x, double y) {
    fold(digests.sin, orr_sin(x));
    fold(digests.cos, orr_cos(x));
    fold(digests.tan, orr_tan(x));
    fold(digests.asin, orr_asin(x));
    fold(digests.acos, orr_acos(x));
    fold(digests.atan, orr_atan(x));
    fold(digests.atan2, orr_atan2(y, x));
    fold(digests.exp, orr_exp(x));
    fold(digests.log, orr_log(x));
    fold(digests.pow, orr_pow(x, y));
    fold(digests.nearest, orr_nearest(x));
}

void sample_draws(Digests& digests, Random& random) {
    const std::uint64_t bits = random.bits();
    fold_bits(digests.bits, bits);
    fold(digests.unit, random.unit());
    fold(digests.between, random.between(-0.3F, 7.1F));
    fold_bits(digests.below, random.below(static_cast<std::uint32_t>(bits)));
}

class Maths {
public:
    explicit Maths(Setup& setup) {
        setup.system("sample", Phase::logic, [](const Tick& tick, Digests& digests) {
            for (std::uint32_t key = 0; key < samples_per_tick; ++key) {
                // The name has bytes above 127, because `char` is signed on x86-64 and not on Arm.
                Random random = tick.random("cross_maths.π", key);
                const double x = draw_argument(random);
                const double y = draw_argument(random);
                sample_functions(digests, x, y);
                sample_draws(digests, random);
            }
        });
    }
};

} // namespace

ORRERY_PLUGIN(Maths, "cross_maths", "1.0.0");
