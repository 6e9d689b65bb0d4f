#include "power.hpp"

#include <orrery/abi/elementary.h>

#include <cmath>
#include <limits>

namespace orrery::script {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The exact sum of two doubles, of which `high` is the nearest to it. The arithmetic is Dekker's.
struct Wide {
    double high = 0;
    double low = 0;
};

constexpr Wide ln2{0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
constexpr Wide third{0x1.5555555555555p-2, 0x1.5555555555555p-56};
constexpr Wide fifth{0x1.999999999999ap-3, -0x1.999999999999ap-57};

Wide exact_sum(double a, double b) {
    const double sum = a + b;
    const double part = sum - a;
    return {sum, (a - (sum - part)) + (b - part)};
}

/// Into two doubles of 26 bits each, whose products are exact.
Wide halves(double x) {
    const double spread = x * (0x1p27 + 1);
    const double high = spread - (spread - x);
    return {high, x - high};
}

Wide operator+(Wide a, Wide b) {
    const Wide sum = exact_sum(a.high, b.high);
    return exact_sum(sum.high, sum.low + (a.low + b.low));
}

Wide operator*(Wide a, Wide b) {
    const double product = a.high * b.high;
    const Wide x = halves(a.high);
    const Wide y = halves(b.high);
    const double error =
        ((x.high * y.high - product) + x.high * y.low + x.low * y.high) + x.low * y.low;
    return exact_sum(product, error + (a.high * b.low + a.low * b.high));
}

Wide operator/(Wide a, Wide b) {
    const double quotient = a.high / b.high;
    return exact_sum(quotient, (a + b * Wide{-quotient}).high / b.high);
}

/// For a finite `x` above 0. With s = (m - 1) / (m + 1), log m is 2 (s + s^3/3 + s^5/5 + ...).
Wide wide_log(double x) {
    int exponent = 0;
    double mantissa = std::frexp(x, &exponent);
    if (mantissa < 0.7071067811865476) {
        mantissa *= 2;
        --exponent;
    }
    const Wide ratio = Wide{mantissa - 1} / exact_sum(mantissa, 1);
    const Wide square = ratio * ratio;
    double tail = 0;
    for (int n = 29; n > 5; n -= 2) {
        tail = (tail + 1.0 / n) * square.high;
    }
    const Wide half = ratio + ratio * square * (third + square * (fifth + Wide{tail}));
    return ln2 * Wide{static_cast<double>(exponent)} + Wide{2 * half.high, 2 * half.low};
}

/// For |x| below 750.
double wide_exp(Wide x) {
    const double doublings = orr_nearest(x.high / ln2.high);
    const Wide rest = x + ln2 * Wide{-doublings};
    double tail = 0;
    for (int n = 16; n > 3; --n) {
        tail = (1 + tail) * rest.high * (1.0 / n);
    }
    const Wide cubic = Wide{1} + rest * third * exact_sum(1, tail);
    const Wide sum = Wide{1} + rest + rest * Wide{rest.high / 2, rest.low / 2} * cubic;
    const int half = static_cast<int>(doublings) / 2;
    return sum.high * orr_power_of_two(half) * orr_power_of_two(static_cast<int>(doublings) - half);
}

bool is_ordinary(double x) {
    return x > 0 && x < infinity;
}

/// For a base that is not negative, and no NaN.
double positive_power(double base, double exponent) {
    if (base == 1) {
        return 1;
    }
    if (is_ordinary(base)) {
        const Wide log = wide_log(base);
        if (std::fabs(log.high * exponent) < 750) {
            return wide_exp(log * Wide{exponent});
        }
    }
    return (base > 1) == (exponent > 0) ? infinity : 0;
}

} // namespace

double power(double base, double exponent) {
    if (exponent == 2) {
        return base * base;
    }
    if (exponent == 0.5 && base > 0) {
        return std::sqrt(base);
    }
    if (exponent == 0 || base == 1) {
        return 1;
    }
    const bool is_whole = orr_nearest(exponent) == exponent;
    if (std::isnan(base) || std::isnan(exponent) || (is_ordinary(-base) && !is_whole)) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    const bool is_odd = is_whole && orr_nearest(exponent / 2) != exponent / 2;
    const double size = positive_power(std::fabs(base), exponent);
    return is_odd && std::signbit(base) ? -size : size;
}

double exponential(double x) {
    return std::fabs(x) < 750 ? wide_exp({x}) : orr_exp(x);
}

double logarithm(double x) {
    return is_ordinary(x) ? wide_log(x).high : orr_log(x);
}

double logarithm(double x, double base) {
    if (is_ordinary(x) && is_ordinary(base) && base != 1) {
        return (wide_log(x) / wide_log(base)).high;
    }
    return logarithm(x) / logarithm(base);
}

} // namespace orrery::script
