// Hills from hashed noise. A height is a function of the seed and the place alone, so it is the
// same whichever chunk asks, and the pattern never repeats.
#pragma once

#include <orrery/abi/random.h>

#include <array>
#include <cstdint>

namespace orrery::streaming {

struct NoiseSample {
    double value = 0; ///< From -1 to 1.
    double slope_x = 0;
    double slope_z = 0;
};

/// 64 random bits for a point of the lattice.
inline std::uint64_t lattice_hash(std::uint64_t seed, std::int64_t x, std::int64_t z) {
    return orr_splitmix64(orr_splitmix64(seed, static_cast<std::uint64_t>(x)),
                          static_cast<std::uint64_t>(z));
}

/// The whole number at or below `where`, which must lie within 2^62 of zero.
inline std::int64_t lattice_below(double where) {
    const auto whole = static_cast<std::int64_t>(where);
    return static_cast<double>(whole) > where ? whole - 1 : whole;
}

/// Perlin's gradient noise with his quintic fade, on a lattice one unit apart.
inline NoiseSample gradient_noise(std::uint64_t seed, double x, double z) {
    const std::int64_t column = lattice_below(x);
    const std::int64_t row = lattice_below(z);
    const double u = x - static_cast<double>(column);
    const double v = z - static_cast<double>(row);

    const auto ramp = [&](int right, int down) {
        const std::uint64_t bits = lattice_hash(seed, column + right, row + down);
        const double along_x = static_cast<double>(bits >> 32U) * 0x1p-31 - 1;
        const double along_z = static_cast<double>(bits & 0xffffffffU) * 0x1p-31 - 1;
        return NoiseSample{along_x * (u - right) + along_z * (v - down), along_x, along_z};
    };
    const auto blend = [](const NoiseSample& from, const NoiseSample& to, double part,
                          double NoiseSample::* slope) {
        const double fade = part * part * part * (part * (part * 6 - 15) + 10);
        NoiseSample mixed{from.value + (to.value - from.value) * fade,
                          from.slope_x + (to.slope_x - from.slope_x) * fade,
                          from.slope_z + (to.slope_z - from.slope_z) * fade};
        mixed.*slope += (to.value - from.value) * 30 * part * part * (part - 1) * (part - 1);
        return mixed;
    };
    return blend(blend(ramp(0, 0), ramp(1, 0), u, &NoiseSample::slope_x),
                 blend(ramp(0, 1), ramp(1, 1), u, &NoiseSample::slope_x), v, &NoiseSample::slope_z);
}

/// The recipe `noise_heights` has a parameter for each member.
struct Landscape {
    std::uint64_t seed = 0;
    double wavelength = 256; ///< Metres between the lattice points of the first octave; 1 or more.
    double amplitude = 40;   ///< The first octave stays within this many metres of zero.
    std::uint32_t octaves = 6; ///< Each is twice as fine as the last. At most 12.
    double gain = 0.5;         ///< An octave's amplitude over that of the last.
    double erosion = 1;        ///< How much a slope smooths the finer octaves on it.

    /// In metres, at a place within 10^12 m of the origin. Damping the detail by the slope so far
    /// is Inigo Quilez's idea.
    [[nodiscard]] double height(double x, double z) const {
        std::array place{x / wavelength, z / wavelength};
        NoiseSample sum;
        double weight = amplitude;
        for (std::uint32_t octave = 0; octave < octaves; ++octave) {
            const NoiseSample noise =
                gradient_noise(orr_splitmix64(seed, octave), place[0], place[1]);
            const double steepness = sum.slope_x * sum.slope_x + sum.slope_z * sum.slope_z;
            sum.value += weight * noise.value / (1 + erosion * steepness);
            sum.slope_x += noise.slope_x;
            sum.slope_z += noise.slope_z;

            // The turn and the shift keep the octaves' lattices from lining up.
            place = {1.6 * place[0] - 1.2 * place[1] + 0.37,
                     1.2 * place[0] + 1.6 * place[1] + 0.61};
            weight *= gain;
        }
        return sum.value;
    }
};

/// Where line `line` of chunk `chunk` lies, in metres. A chunk's last line is the next one's first.
inline double grid_line(std::int64_t chunk, std::uint32_t line, std::uint32_t cells, double size) {
    return static_cast<double>(chunk * cells + line) / cells * size;
}

} // namespace orrery::streaming
