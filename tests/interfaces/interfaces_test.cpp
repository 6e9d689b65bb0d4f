#include <orrery/abi/module.h>
#include <orrery/interface.hpp>
#include <orrery/math.hpp>
#include <orrery/random.hpp>

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <limits>
#include <set>

namespace orrery {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The worst error, in units in the last place, against the C library's extended precision.
double worst_error(double (*ours)(double), long double (*exact)(long double), double low,
                   double high) {
    Random random(1, "elementary", 0, 0);
    double worst = 0;
    for (int i = 0; i < 20000; ++i) {
        const double x = low + (high - low) * (static_cast<double>(random.bits() >> 11U) * 0x1p-53);
        const long double expected = exact(x);
        const double size = std::abs(static_cast<double>(expected));
        worst = std::max(worst, static_cast<double>(std::abs(ours(x) - expected)) /
                                    (std::nextafter(size, infinity) - size));
    }
    return worst;
}

TEST(Descriptor, OfAnEarlierReleaseHasZerosForTheMembersThatItLacks) {
    struct Provider {
        orr_system seen{};
        void add_system(const orr_system* system) { seen = *system; }
    } provider;
    auto host = table_for<orr_host>(provider);
    host.add_system = method<&Provider::add_system>;

    const orr_system earlier{.struct_size = offsetof(orr_system, source),
                             .name = to_abi("spin"),
                             .source = to_abi("what lies after it in memory")};
    Cause cause;
    ASSERT_EQ(host.add_system(&host, &earlier, &cause), ORR_OK);
    EXPECT_EQ(view(provider.seen.name), "spin");
    EXPECT_EQ(view(provider.seen.source), "");
}

TEST(Elementary, IsWithinFourUnitsInTheLastPlace) {
    for (const double reach : {1.0, 10.0, 1e6}) {
        EXPECT_LE(worst_error(orr_sin, sinl, -reach, reach), 4);
        EXPECT_LE(worst_error(orr_cos, cosl, -reach, reach), 4);
        EXPECT_LE(worst_error(orr_tan, tanl, -reach, reach), 4);
        EXPECT_LE(worst_error(orr_atan, atanl, -reach, reach), 4);
        EXPECT_LE(worst_error(orr_log, logl, 0, 2 * reach), 4);
    }
    EXPECT_LE(worst_error(orr_asin, asinl, -1, 1), 4);
    EXPECT_LE(worst_error(orr_acos, acosl, -1, 1), 4);
    EXPECT_LE(worst_error(orr_exp, expl, -700, 700), 4);
    EXPECT_LE(worst_error(orr_log, logl, 0, 1e-310), 4);
}

TEST(Elementary, Atan2FindsEveryQuadrantAndAxis) {
    for (const double y : {-2.0, -0.0, 0.0, 0.5, 2.0, infinity}) {
        for (const double x : {-infinity, -2.0, -0.0, 0.0, 0.5, 2.0}) {
            EXPECT_DOUBLE_EQ(orr_atan2(y, x), std::atan2(y, x)) << y << ", " << x;
        }
    }
}

TEST(Elementary, PowIsExactForSmallWholeExponentsAndCloseOtherwise) {
    EXPECT_EQ(orr_pow(10, 15), 1e15);
    EXPECT_EQ(orr_pow(-2, 3), -8);
    EXPECT_EQ(orr_pow(2, -3), 0.125);
    EXPECT_EQ(orr_pow(0, 0), 1);
    EXPECT_EQ(orr_pow(0, 2.5), 0);
    EXPECT_TRUE(std::isnan(orr_pow(-2, 0.3)));
    for (const auto& [base, exponent] :
         {std::array{1.7, 2.3}, {9.0, 300.5}, {-1.01, 101.0}, {0.3, -7.7}}) {
        EXPECT_NEAR(orr_pow(base, exponent) / std::pow(base, exponent), 1, 1e-12);
    }
}

TEST(Elementary, HandlesTheEndsOfItsRange) {
    EXPECT_EQ(orr_exp(-1000), 0);
    EXPECT_EQ(orr_exp(1000), infinity);
    EXPECT_EQ(orr_log(0), -infinity);
    EXPECT_TRUE(std::isnan(orr_log(-1)));
    EXPECT_TRUE(std::isnan(orr_sin(infinity)));
    for (const double huge : {1e13, 1e17, -1e100, 1e300}) {
        EXPECT_LE(std::abs(orr_sin(huge)), 1) << huge;
    }
}

TEST(Rotation, FollowsTheRightHandRuleAndComposes) {
    const Quat quarter = Quat::around(up, pi / 2);
    EXPECT_LT(length(quarter * right - forward), 1e-6);
    EXPECT_LT(length((Quat::around(right, pi / 2) * quarter) * right - up), 1e-6);
    EXPECT_LT(length(inverse(quarter) * forward - right), 1e-6);
}

TEST(Random, IsSplitMix64) {
    // The first outputs of the reference generator, started at 1234567.
    EXPECT_EQ(orr_splitmix64(1234567, 0), 6457827717110365317U);
    EXPECT_EQ(orr_splitmix64(1234567, 1), 3203168211198807973U);
}

TEST(Random, DependsOnSeedStreamTickKeyAndIndexAndNothingElse) {
    Random twice(1, "a", 1, 1);
    const std::set draws{twice.bits(),
                         twice.bits(),
                         Random(2, "a", 1, 1).bits(),
                         Random(1, "b", 1, 1).bits(),
                         Random(1, "a", 2, 1).bits(),
                         Random(1, "a", 1, 2).bits()};
    EXPECT_EQ(draws.size(), 6);
    EXPECT_TRUE(draws.contains(Random(1, "a", 1, 1).bits()));
}

TEST(Random, FirstDrawsOfNeighbouringKeysAreEvenlySpread) {
    constexpr int draws = 60000;
    std::array<int, 6> counts{};
    for (int key = 0; key < draws; ++key) {
        ++counts.at(Random(42, "dice", 7, key).below(6));
    }
    double chi_squared = 0;
    for (const int count : counts) {
        chi_squared += std::pow(count - draws / 6.0, 2) / (draws / 6.0);
    }
    EXPECT_LT(chi_squared, 20.5); // One fair die in a thousand is above this.
    EXPECT_LT(orr_random_unit(UINT64_MAX), 1);
    EXPECT_EQ(orr_random_below(UINT64_MAX, 6), 5);
}

} // namespace
} // namespace orrery
