// The world's layers, to hide, lock and select.
#pragma once

#include <orrery/world.hpp>

#include <cstdint>
#include <set>
#include <string>
#include <vector>

namespace orrery::studio {

class Workbench;

class LayerList {
public:
    explicit LayerList(Workbench& bench) : bench_(&bench) {}

    /// Once a frame.
    void refresh(World world);

    /// Of what `draw` draws; zero if there are no layers.
    [[nodiscard]] float height() const;
    void draw(World world);

    /// The items of a menu that moves the selection to a layer.
    void draw_choices(World world);

private:
    void draw_line(World world, const std::string& name);
    void move(const std::vector<Entity>& entities, const std::string& layer);

    Workbench* bench_;
    std::set<std::string> names_;
    std::string new_name_;
    std::uint64_t generation_ = UINT64_MAX;
    std::uint64_t cursor_ = 0;
    double not_before_ = 0;
};

} // namespace orrery::studio
