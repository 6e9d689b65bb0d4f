#include "tile_levels.hpp"

#include <orrery/components/physics.hpp>
#include <orrery/components/rendering.hpp>

#include <string>
#include <vector>

namespace orrery::streaming {
namespace {

/// Only this module lists them, so that a scene that names one loads this module.
ORRERY_DECLARE(TileLevel);
ORRERY_DECLARE(TileLevelState);
ORRERY_DECLARE(TileBox);

/// A rectangle of cells that are all wall or all floor.
struct Patch {
    MapCell first;
    MapCell size;
    bool wall = false;
};

/// What stands on each cell of a map and of the ring of cells around it.
class Plan {
public:
    /// Rock is wall where it touches floor, even at a corner. The rest of it is left empty.
    explicit Plan(const TileMap& map)
        : columns_(map.columns()), rows_(map.rows()), parts_(index({columns_, rows_}) + 1) {
        map.each([&](MapCell cell) {
            if (map.is_floor(cell)) {
                fill({cell + MapCell{-1, -1}, {3, 3}}, Part::wall);
            }
        });
        map.each([&](MapCell cell) {
            if (map.is_floor(cell)) {
                parts_[index(cell)] = Part::floor;
            }
        });
    }

    /// Covers the plan with rectangles that do not overlap, and leaves it empty.
    std::vector<Patch> take_patches() {
        std::vector<Patch> patches;
        for (std::int32_t row = -1; row <= rows_; ++row) {
            for (std::int32_t column = -1; column <= columns_; ++column) {
                if (at({column, row}) != Part::none) {
                    patches.push_back(largest_patch({column, row}));
                    fill(patches.back(), Part::none);
                }
            }
        }
        return patches;
    }

private:
    enum class Part : std::uint8_t { none, floor, wall };

    [[nodiscard]] std::size_t index(MapCell cell) const {
        return static_cast<std::size_t>((cell.row + 1LL) * (columns_ + 2) + cell.column + 1);
    }

    [[nodiscard]] Part at(MapCell cell) const {
        return cell.column <= columns_ && cell.row <= rows_ ? parts_[index(cell)] : Part::none;
    }

    void fill(const Patch& patch, Part part) {
        for (std::int32_t row = 0; row < patch.size.row; ++row) {
            std::fill_n(&parts_[index(patch.first + MapCell{0, row})], patch.size.column, part);
        }
    }

    /// Of those whose first corner is `first`.
    [[nodiscard]] Patch largest_patch(MapCell first) const {
        const Part part = at(first);
        MapCell best;
        std::int32_t widest = INT32_MAX;
        for (std::int32_t row = 0; widest > 0; ++row) {
            std::int32_t width = 0;
            while (width < widest && at(first + MapCell{width, row}) == part) {
                ++width;
            }
            widest = width;
            if (width * (row + 1) > best.column * best.row) {
                best = {width, row + 1};
            }
        }
        return {first, best, part == Part::wall};
    }

    std::int32_t columns_;
    std::int32_t rows_;
    std::vector<Part> parts_;
};

/// Gives a recipe that has no seed the one that follows from the scene's.
std::string with_seed(std::string_view name, std::uint64_t scene_seed, std::uint32_t variant) {
    std::string seeded(name);
    if (!name.starts_with("recipe:") || name.find("?seed=") != std::string_view::npos ||
        name.find("&seed=") != std::string_view::npos) {
        return seeded;
    }
    if (!name.ends_with('?') && !name.ends_with('&')) {
        seeded += name.find('?') == std::string_view::npos ? '?' : '&';
    }
    return seeded + "seed=" +
           std::to_string(variant == 0 ? scene_seed : orr_splitmix64(scene_seed, variant));
}

TileLevelState survey(const TileLevel& level, const TileMap& map) {
    const DVec3 start = level.centre_of(map.start);
    TileLevelState state{.built = level, .start = start, .farthest = start};
    const std::vector<std::uint32_t> steps = map.steps_from(map.start);
    map.each([&](MapCell cell) {
        const std::uint32_t count = steps[map.index(cell)];
        state.floor_cells += map.is_floor(cell) ? 1 : 0;
        if (count != TileMap::unreachable && count > state.steps) {
            state.steps = count;
            state.farthest = level.centre_of(cell);
        }
    });
    return state;
}

class Builder {
public:
    explicit Builder(const Setup& setup)
        : resources_(setup.resources()), entities_(setup.world()), levels_(entities_),
          states_(entities_), boxes_(entities_), parents_(entities_), transforms_(entities_),
          colliders_(entities_), models_(entities_), materials_(entities_), shaders_(entities_) {}

    [[nodiscard]] Access access() const {
        return Access::of(entities_, levels_, states_, boxes_, parents_, transforms_, colliders_,
                          models_, materials_, shaders_);
    }

    void operator()(const Tick& tick) const {
        states_.each([&](std::uint32_t slot, const TileLevelState& /*state*/) {
            const TileLevel* level = levels_.at(slot);
            if (level == nullptr || !level->map) {
                clear(entities_.entity_at(slot));
                states_.detach(entities_.entity_at(slot));
            }
        });
        levels_.each([&](std::uint32_t slot, const TileLevel& level) {
            const TileLevelState* state = states_.at(slot);
            if (level.map && (state == nullptr || state->built != level)) {
                build(entities_.entity_at(slot), level, tick.seed,
                      state != nullptr ? state->builds + 1 : 1);
            }
        });
    }

    /// Returns the boxes.
    std::vector<Entity> build(Entity entity, const TileLevel& level, std::uint64_t seed,
                              std::uint32_t builds) const {
        const std::string name = with_seed(entities_.text(level.map.name), seed, level.variant);
        const TileMap map = read_map(entity, name);
        const std::vector<Patch> patches = Plan(map).take_patches();

        TileLevelState state = survey(level, map);
        state.map = {entities_.store(name)};
        state.boxes = static_cast<std::uint32_t>(patches.size());
        state.builds = builds;
        states_.attach(entity, state);

        clear(entity);
        std::vector<Entity> boxes = entities_.spawn(state.boxes);
        parents_.attach(boxes, {entity});
        for (std::size_t index = 0; index < boxes.size(); ++index) {
            shape(boxes[index], level, patches[index]);
        }
        if (const Material* material = materials_.find(entity)) {
            materials_.attach(boxes, *material);
        }
        if (const SurfaceShader* shader = shaders_.find(entity)) {
            shaders_.attach(boxes, *shader);
        }
        return boxes;
    }

private:
    void clear(Entity level) const {
        for (const Entity child : entities_.children(level)) {
            if (boxes_.find(child) != nullptr) {
                entities_.despawn(child);
            }
        }
    }

    [[nodiscard]] TileMap read_map(Entity entity, const std::string& name) const {
        try {
            return TileMap(*resources_.acquire<orr_tile_map>(name));
        } catch (const Error& error) {
            throw Error("entity \"" + entities_.label(entity) +
                        "\": tile_level.map: " + error.what());
        }
    }

    void shape(Entity box, const TileLevel& level, const Patch& patch) const {
        const double top = patch.wall ? level.wall_height : 0;
        const double cell = level.cell_size;
        const DVec3 corner{patch.first.column * cell, -level.floor_thickness,
                           patch.first.row * cell};
        const DVec3 half =
            DVec3{patch.size.column * cell, top + level.floor_thickness, patch.size.row * cell} / 2;

        boxes_.attach(box, {patch.wall});
        transforms_.attach(box, {.position = corner + half});
        colliders_.attach(box, {.shape = Shape::box, .half_extents = narrow(half)});
        models_.attach(box, {.color = patch.wall ? level.wall_color : level.floor_color});
    }

    Resources resources_;
    Entities entities_;
    Read<TileLevel> levels_;
    Write<TileLevelState> states_;
    Write<TileBox> boxes_;
    Write<Parent> parents_;
    Write<Transform> transforms_;
    Write<Collider> colliders_;
    Write<Model> models_;
    Write<Material> materials_;
    Write<SurfaceShader> shaders_;
};

} // namespace

BuildLevel add_tile_levels(Setup& setup) {
    const Builder builder(setup);
    setup.system("build_levels", Phase::startup, builder, {.access = builder.access()});
    setup.system("renew_levels", Phase::logic, builder, {.access = builder.access()});
    return [builder](Entity entity, const TileLevel& level, std::uint64_t seed) {
        return builder.build(entity, level, seed, 1);
    };
}

} // namespace orrery::streaming
