// The instruction sets that vector code is compiled for: AVX2, SSE4, NEON and plain C++. Include it
// before any of Highway. The wider and the sizeless sets are left out, as no test here runs them.
// The bits below that of AVX2 are the wider sets of x86, to which later versions of Highway add.
#pragma once

// NOLINTNEXTLINE(modernize-macro-to-enum): Highway's preprocessor reads it.
#define HWY_DISABLED_TARGETS                                                                       \
    ((HWY_AVX2 - 1) | HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
