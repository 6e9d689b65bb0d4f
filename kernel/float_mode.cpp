#include "float_mode.hpp"

#include <orrery/error.hpp>

#include <fmt/core.h>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace orrery {
namespace {

#if defined(__x86_64__)
std::uint64_t read_float_mode() {
    return _mm_getcsr() & 0xffc0U; // The low bits only say which exceptions have happened.
}
void write_float_mode(std::uint64_t bits) {
    _mm_setcsr(static_cast<std::uint32_t>(bits));
}
#elif defined(__aarch64__)
std::uint64_t read_float_mode() {
    std::uint64_t bits = 0;
    asm volatile("mrs %0, fpcr" : "=r"(bits));
    return bits;
}
void write_float_mode(std::uint64_t bits) {
    asm volatile("msr fpcr, %0" : : "r"(bits));
}
#else
#error "Orrery runs on x86-64 and AArch64"
#endif

} // namespace

FloatMode::FloatMode() : bits_(read_float_mode()) {}

void FloatMode::check(std::string_view culprit) const {
    if (read_float_mode() != bits_) {
        write_float_mode(bits_);
        throw Error(fmt::format("{}: it changed the floating-point mode, which would change every "
                                "result; build and link it without -ffast-math",
                                culprit));
    }
}

} // namespace orrery
