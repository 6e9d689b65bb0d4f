#include "motes.hpp"

#include <orrery/random.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace scent {
namespace {

using namespace orrery;

constexpr std::uint32_t mote_count = 40'000;
constexpr float faintest = 0.05F; ///< The least in a cubic metre that is shown.
constexpr std::array<Vec3, SCENT_ODOURS> colors{
    {{1, 0.08F, 0.2F}, {1, 0.7F, 0.02F}, {0.05F, 0.45F, 1}, {0.1F, 0.9F, 0.2F}}};

/// A mote that leaves the grid comes back in at the other end.
double wrap(double place, double size) {
    return place - size * std::floor(place / size);
}

} // namespace

Motes::Motes(Host host, World world)
    : clock_(world), air_(world), cells_(world), batch_(host, mote_count),
      feed_(host, [this](float lag) { draw(lag); }, Access::of(air_, cells_)) {}

void Motes::draw(float lag) const {
    const Air& air = air_.get();
    const double time = (static_cast<double>(clock_.get().tick) - lag) / clock_.get().tick_rate;
    const DVec3 size =
        DVec3{1.0 * air.cells[0], 1.0 * air.cells[1], 1.0 * air.cells[2]} * air.cell_size;

    std::vector<MeshInstance> motes;
    Random random(0, "scent.motes", 0, 0);
    for (std::uint32_t i = 0; i < mote_count; ++i) {
        const DVec3 blown =
            DVec3{random.unit(), random.unit(), random.unit()} * size + widen(air.wind) * time;
        const DVec3 place{wrap(blown.x, size.x), wrap(blown.y, size.y), wrap(blown.z, size.z)};
        const Odours odours = sample(air, cells_, air.corner + place);

        float total = 0;
        Vec3 mixed;
        for (std::size_t odour = 0; odour < SCENT_ODOURS; ++odour) {
            total += odours[odour];
            mixed += colors[odour] * odours[odour];
        }
        if (total > faintest) {
            const float width =
                air.cell_size * std::min(0.14F * std::sqrt(total - faintest), 0.25F);
            const Quat turn = Quat::around(normalize(Vec3{1, 2, 3}), static_cast<float>(i));
            motes.push_back(MeshInstance::at(narrow(place),
                                             {mixed.x / total, mixed.y / total, mixed.z / total},
                                             turn, {width, width, width}));
        }
    }
    batch_.write(0, motes);
    batch_.show(static_cast<std::uint32_t>(motes.size()), air.corner);
}

} // namespace scent
