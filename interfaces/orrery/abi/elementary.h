/// Trigonometry, exp, log and pow with the same bits on every processor and C library.
///
/// They use only + - * / and sqrt, and need `-ffp-contract=off`. Each reduces its argument and sums
/// a Taylor series. They are within 4 units in the last place of a double, except as noted.
#ifndef ORRERY_ABI_ELEMENTARY_H
#define ORRERY_ABI_ELEMENTARY_H

#include <orrery/abi/base.h>

#include <math.h>
#include <string.h>

ORR_BEGIN_C

#define ORR_PI 3.14159265358979323846

/// The nearest whole number, ties to even.
static inline double orr_nearest(double x) {
    const double shift = x < 0 ? -0x1p52 : 0x1p52;
    return fabs(x) < 0x1p52 ? (x + shift) - shift : x;
}

/// Writes `x` as a multiple of pi/2 plus `*rest`, and returns the multiple modulo 4. pi/2 is split
/// in parts short enough that their products are exact while |x| is below 1.6 million. Beyond that
/// the result is still the same everywhere, but loses accuracy as |x| grows.
static inline uint32_t orr_reduce_angle(double x, double* rest) {
    while (fabs(x) > 0x1p40 && fabs(x) < (double)INFINITY) {
        x -= orr_nearest(x / (2 * ORR_PI)) * (2 * ORR_PI);
    }
    const double quarters = orr_nearest(x * (2 / ORR_PI));
    *rest = ((x - quarters * 0x1.921fb544p0) - quarters * 0x1.0b4611a6p-34) -
            quarters * 0x1.3198a2e037073p-69;
    return fabs(quarters) <= 0x1p40 ? (uint32_t)((uint64_t)(int64_t)quarters & 3U) : 0;
}

/// The sine of `quarters` * pi/2 + `x`, for |x| up to pi/4.
static inline double orr_sin_reduced(uint32_t quarters, double x) {
    const double square = x * x;
    const bool cosine = (quarters & 1U) != 0;
    double sum = 1;
    for (int n = cosine ? 18 : 19; n > 3; n -= 2) {
        sum = 1 - sum * square * (1.0 / (n * (n - 1)));
    }
    const double value = cosine ? 1 - sum * square * 0.5 : x - x * (sum * square * (1.0 / 6));
    return (quarters & 2U) != 0 ? -value : value;
}

static inline double orr_sin(double x) {
    double rest = 0;
    const uint32_t quarters = orr_reduce_angle(x, &rest);
    return orr_sin_reduced(quarters, rest);
}

static inline double orr_cos(double x) {
    double rest = 0;
    const uint32_t quarters = orr_reduce_angle(x, &rest);
    return orr_sin_reduced(quarters + 1, rest);
}

static inline double orr_tan(double x) {
    double rest = 0;
    const uint32_t quarters = orr_reduce_angle(x, &rest);
    return orr_sin_reduced(quarters, rest) / orr_sin_reduced(quarters + 1, rest);
}

/// x - x^3/3 + x^5/5 - ... if `square` is -x^2, or the same with all signs plus if it is x^2.
static inline double orr_odd_series(double x, double square, int last_power) {
    double sum = 0;
    for (int n = last_power; n > 1; n -= 2) {
        sum = (sum + 1.0 / n) * square;
    }
    return x + x * sum;
}

static inline double orr_atan(double x) {
    const double size = fabs(x);
    double base = 0;
    double rest = size;
    if (size > 2.414213562373095) {
        base = ORR_PI / 2;
        rest = -1 / size;
    } else if (size > 0.414213562373095) {
        base = ORR_PI / 4;
        rest = (size - 1) / (size + 1);
    }
    return copysign(base + orr_odd_series(rest, -rest * rest, 41), x);
}

static inline double orr_atan2(double y, double x) {
    const bool left = copysign(1.0, x) < 0;
    double angle = 0;
    if (fabs(x) == fabs(y)) {
        angle = x == 0 ? 0 : ORR_PI / 4;
    } else {
        angle = orr_atan(fabs(y) / fabs(x));
    }
    return copysign(left ? ORR_PI - angle : angle, y);
}

static inline double orr_asin(double x) {
    return orr_atan2(x, sqrt((1 - x) * (1 + x)));
}

static inline double orr_acos(double x) {
    return orr_atan2(sqrt((1 - x) * (1 + x)), x);
}

/// 2 to the power `exponent`, from -1022 to 1023.
static inline double orr_power_of_two(int exponent) {
    const uint64_t bits = ((uint64_t)exponent + 1023U) << 52U;
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#define ORR_LN2_HIGH 0x1.62e42feep-1
#define ORR_LN2_LOW 0x1.a39ef35793c76p-33

static inline double orr_exp(double x) {
    if (!(fabs(x) < 750)) {
        return x < 0 ? 0 : x * (double)INFINITY;
    }
    const double doublings = orr_nearest(x * 1.4426950408889634);
    const double rest = (x - doublings * ORR_LN2_HIGH) - doublings * ORR_LN2_LOW;
    double sum = 1;
    for (int n = 14; n > 0; --n) {
        sum = 1 + sum * rest * (1.0 / n);
    }
    const int half = (int)doublings / 2;
    return sum * orr_power_of_two(half) * orr_power_of_two((int)doublings - half);
}

static inline double orr_log(double x) {
    if (x <= 0 || !isfinite(x)) {
        return x == 0 ? -(double)INFINITY : sqrt(x);
    }
    const bool tiny = x < 0x1p-1022;
    double mantissa = tiny ? x * 0x1p54 : x;
    uint64_t bits = 0;
    memcpy(&bits, &mantissa, sizeof bits);
    int exponent = (int)(bits >> 52U) - (tiny ? 1077 : 1023);
    bits = (bits & 0x000fffffffffffffULL) | 0x3ff0000000000000ULL;
    memcpy(&mantissa, &bits, sizeof bits);
    if (mantissa > 1.4142135623730951) {
        mantissa *= 0.5;
        ++exponent;
    }
    const double ratio = (mantissa - 1) / (mantissa + 1);
    const double rest = 2 * orr_odd_series(ratio, ratio * ratio, 23);
    return exponent * ORR_LN2_HIGH + (rest + exponent * ORR_LN2_LOW);
}

/// Whole exponents up to 64 are done by multiplying, so results that a double can hold are exact.
/// The error otherwise grows with the size of the result's logarithm, to 1e-12 of it at most.
static inline double orr_pow(double base, double exponent) {
    const bool whole = orr_nearest(exponent) == exponent;
    if (whole && fabs(exponent) <= 64) {
        double product = 1;
        for (uint32_t bits = (uint32_t)fabs(exponent); bits != 0; bits >>= 1U) {
            product *= (bits & 1U) != 0 ? base : 1;
            base *= base;
        }
        return exponent < 0 ? 1 / product : product;
    }
    if (exponent == 0.5 || (base < 0 && !whole)) {
        return sqrt(base);
    }
    const double size = fabs(base) == 1 ? 1 : orr_exp(exponent * orr_log(fabs(base)));
    const bool odd = orr_nearest(exponent / 2) != exponent / 2;
    return base < 0 && odd ? -size : size;
}

ORR_END_C
#endif
