#include "view.hpp"

#include "grid.hpp"
#include "weave.hpp"

#include <algorithm>
#include <optional>

namespace cloth {

using namespace orrery;

View::Surface::Surface(Host host)
    : mesh(host, {.roughness = 0.9F, .double_sided = true}), batch(host, 1, mesh) {
    batch.write(0, MeshInstance::at({}));
}

View::View(const Setup& setup)
    : host_(setup.abi()), resources_(setup.resources()), clock_(setup.world()),
      cloths_(setup.world()),
      feed_(
          host_, [this](float lag) { draw_surfaces(lag); }, Access::of(cloths_)),
      threads_(
          host_, "cloth", [this](std::vector<Line>& lines) { draw_threads(lines); },
          Access::of(cloths_)) {}

void View::draw_surfaces(float lag) {
    while (surfaces_.size() > cloths_.size()) {
        surfaces_.pop_back();
    }
    while (surfaces_.size() < cloths_.size()) {
        surfaces_.emplace_back(host_);
    }
    auto surface = surfaces_.begin();
    cloths_.each([&](std::uint32_t slot, const Cloth& /*cloth*/) {
        draw_surface(*surface++, cloths_.world().entity_at(slot),
                     double{lag} / clock_.get().tick_rate);
    });
}

// Each cell has four vertices of its own, which keeps the pattern's edges sharp.
void View::draw_surface(const Surface& surface, Entity entity, double seconds_ago) const {
    const Cloth& cloth = *cloths_.find(entity);
    const std::vector<Point> points = points_of(cloth, cloths_);
    if (points.empty()) {
        surface.batch.show(0);
        return;
    }
    std::optional<Resource<Weave>> weave;
    if (cloth.weave) {
        weave = resources_.acquire<Weave>(cloths_.world().text(cloth.weave.name));
    }

    const DVec3 origin = points[0].position;
    const std::vector<DVec3> facing = normals_of(cloth, points);
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    std::vector<Color> colors;
    std::vector<std::uint32_t> indices;
    each_link(
        cloth, 1, 1, [&](std::uint32_t top_left, std::uint32_t bottom_right, double /*rest*/) {
            for (const std::uint32_t corner : {0, 1, 2, 0, 2, 3}) {
                indices.push_back(static_cast<std::uint32_t>(positions.size()) + corner);
            }
            for (const std::uint32_t i : {top_left, bottom_right - 1, bottom_right, top_left + 1}) {
                positions.push_back(
                    narrow(points[i].position - points[i].velocity * seconds_ago - origin));
                normals.push_back(narrow(facing[i]));
            }
            colors.resize(positions.size(),
                          weave ? (*weave)->at(top_left % cloth.columns, top_left / cloth.columns)
                                : Color{});
        });
    surface.mesh.write({positions, normals, colors, indices});
    surface.batch.show(1, origin, entity);
}

// A thread is green at its rest length, and red once it is 5% longer.
void View::draw_threads(std::vector<Line>& lines) const {
    cloths_.each([&](std::uint32_t /*slot*/, const Cloth& cloth) {
        const std::vector<Point> points = points_of(cloth, cloths_);
        if (points.empty()) {
            return;
        }
        each_thread(cloth, [&](int a, int b, double rest) {
            const double stretch = length(points[b].position - points[a].position) / rest - 1;
            const auto red = static_cast<float>(std::clamp(stretch / 0.05, 0.0, 1.0));
            lines.push_back({points[a].position, points[b].position, {red, 1 - red, 0}});
        });
    });
}

} // namespace cloth
