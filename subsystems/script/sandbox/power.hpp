// Powers and logarithms of doubles, from + - * / and sqrt alone. Scripts compute in doubles and
// expect 8^(1/3) to be 2, so these carry twice the precision and round once, at the end.
#pragma once

namespace orrery::script {

/// With the special cases of C's `pow`.
double power(double base, double exponent);

double exponential(double x);
double logarithm(double x);
double logarithm(double x, double base);

} // namespace orrery::script
