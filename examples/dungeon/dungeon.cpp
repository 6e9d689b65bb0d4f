// A hero looks for the crystal at the far end of a generated level, and each one that it finds
// leads to another. The scene names the parts: level, hero, figure, goal, camera and sign.
#include <orrery/components/animation.hpp>
#include <orrery/components/character.hpp>
#include <orrery/components/overlays.hpp>
#include <orrery/components/rendering.hpp>
#include <orrery/components/tile_level.hpp>
#include <orrery/plugin.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace dungeon {
namespace {

using namespace orrery;

struct Game {
    float speed = 4;                  ///< Of the hero.
    Vec3 camera_offset{0, 15, 10.5F}; ///< From the hero.
    std::uint32_t crystals = 0;       ///< How many have been taken.

    /// The plugin sets it whenever the level is built.
    std::uint32_t builds = 0;
    Array<std::uint32_t> steps_to_goal;
};
ORRERY_SINGLETON(Game, "dungeon", (speed, .min = 0), camera_offset, crystals, builds,
                 steps_to_goal);

struct Torch {};
ORRERY_COMPONENT(Torch, "dungeon_torch");

constexpr double hero_half_height = 0.905;
constexpr double reach = 0.8;
constexpr float turns_per_second = 2;
constexpr double camera_lag_seconds = 0.25;
constexpr std::int32_t cells_between_torches = 3;

constexpr Light torchlight{
    .color = {1, 0.45F, 0.14F}, .intensity = 5, .kind = LightKind::point, .range = 8};

constexpr Emitter flame{.rate = 40,
                        .lifetime = 0.6F,
                        .speed = 0.5F,
                        .variation = 0.5F,
                        .cone = 0.5F,
                        .half_extents = {0.05F, 0, 0.05F},
                        .gravity = {0, 2, 0},
                        .start_size = 0.55F,
                        .end_size = 0.1F,
                        .start_color = {1, 0.36F, 0.05F, 0.8F},
                        .end_color = {0.9F, 0.08F, 0, 0.1F},
                        .additive = true};

/// The neighbour that is nearest to the goal, or else `from`. It cuts no corner of a wall.
MapCell next_cell(const TileMap& map, std::span<const std::uint32_t> steps, MapCell from) {
    MapCell best = from;
    for (const std::int32_t down : {-1, 0, 1}) {
        for (const std::int32_t across : {-1, 0, 1}) {
            const MapCell to = from + MapCell{across, down};
            if (map.is_floor(to) && map.is_floor({to.column, from.row}) &&
                map.is_floor({from.column, to.row}) &&
                steps[map.index(to)] < steps[map.index(best)]) {
                best = to;
            }
        }
    }
    return best;
}

/// Places near walls, in the level's frame, with some cells between any two.
std::vector<DVec3> torch_places(const TileLevel& level, const TileMap& map) {
    std::vector<DVec3> places;
    TileMap lit(map.columns(), map.rows());
    map.each([&](MapCell cell) {
        // The last side is left out, because its wall would hide a torch from the camera.
        const auto sides = std::span(map_sides).first(3);
        const auto side =
            std::ranges::find_if(sides, [&](MapCell step) { return !map.is_floor(cell + step); });
        if (!map.is_floor(cell) || lit.is_floor(cell) || side == sides.end()) {
            return;
        }
        const double out = level.cell_size / 2 - 0.3;
        places.push_back(level.centre_of(cell) +
                         DVec3{side->column * out, level.wall_height * 0.75, side->row * out});
        for (std::int32_t down = 0; down <= cells_between_torches; ++down) {
            for (std::int32_t across = -cells_between_torches; across <= cells_between_torches;
                 ++across) {
                if (const MapCell near = cell + MapCell{across, down}; lit.contains(near)) {
                    lit.set(near, Tile::floor);
                }
            }
        }
    });
    return places;
}

/// Turns a figure, which faces its +Z, a tick's worth towards where it walks.
void face(Transform& transform, Vec3 walk, float seconds) {
    const Vec3 facing = transform.rotation * -forward;
    const float most = 2 * pi * turns_per_second * seconds;
    const float angle = orrery::atan2(cross(facing, walk).y, dot(facing, walk));
    transform.rotate(up, std::clamp(angle, -most, most));
}

class Dungeon {
public:
    using Needs = Interfaces<orr_input>;

    explicit Dungeon(Setup& setup)
        : input_(setup.input()), resources_(setup.resources()), entities_(setup.world()),
          game_(entities_), levels_(entities_), states_(entities_), transforms_(entities_),
          characters_(entities_), animators_(entities_), huds_(entities_), torches_(entities_),
          lights_(entities_), emitters_(entities_) {
        const Access access =
            Access::of(entities_, game_, levels_, states_, transforms_, characters_, animators_,
                       huds_, torches_, lights_, emitters_);
        setup.system("begin", Phase::startup, [this] { enter_new_level(); },
                     {.after = "streaming.build_levels", .access = access});
        setup.system("steer", Phase::logic,
                     [this](const Tick& tick) {
                         enter_new_level();
                         steer(tick);
                     },
                     {.after = "streaming.renew_levels", .access = access});
        setup.system("follow", Phase::react,
                     [this](const Tick& tick) {
                         move_camera(std::min(1.0, tick.dt / camera_lag_seconds));
                         take_crystal();
                     },
                     {.access = access});
    }

private:
    /// The component of a part that the game cannot do without.
    template <class T> const T& get(const Read<T>& table, std::string_view name) const {
        const T* row = table.find(entities_.find(name));
        if (row == nullptr) {
            throw Error("the scene needs an entity \"" + std::string(name) + "\" with a " +
                        std::string(view(schema_of<T>.name)));
        }
        return *row;
    }

    template <class T> T& edit(const Write<T>& table, std::string_view name) const {
        get(table, name);
        return *table.edit(entities_.find(name));
    }

    [[nodiscard]] TileMap read_map(const TileLevelState& level) const {
        return TileMap(*resources_.acquire<orr_tile_map>(entities_.text(level.map.name)));
    }

    void enter_new_level() const {
        const TileLevelState level = get(states_, "level");
        if (level.builds == game_.get().builds) {
            return;
        }
        const TileMap map = read_map(level);
        const std::vector<std::uint32_t> steps =
            map.steps_from(level.built.cell_at(level.farthest));
        Game& game = game_.edit();
        game.builds = level.builds;
        game.steps_to_goal = entities_.store(std::span(steps));

        edit(transforms_, "hero").position = level.start + DVec3{0, hero_half_height, 0};
        edit(characters_, "hero").velocity = {};
        edit(transforms_, "goal").position = level.farthest;
        edit(huds_, "sign").text = entities_.store("Depth " + std::to_string(game.crystals + 1));
        move_camera(1);
        hang_torches(torch_places(level.built, map));
    }

    void hang_torches(const std::vector<DVec3>& places) const {
        torches_.each([&](std::uint32_t slot, const Torch& /*torch*/) {
            entities_.despawn(entities_.entity_at(slot));
        });
        for (const DVec3 place : places) {
            const Entity torch = entities_.spawn();
            torches_.attach(torch);
            transforms_.attach(torch, {.position = place});
            lights_.attach(torch, torchlight);
            emitters_.attach(torch, flame);
        }
    }

    [[nodiscard]] Vec3 way_to_goal() const {
        const TileLevelState& level = get(states_, "level");
        const TileMap map = read_map(level);
        const std::span steps = entities_.elements(game_.get().steps_to_goal);
        const DVec3 hero = get(transforms_, "hero").position;
        const MapCell cell = level.built.cell_at(hero);

        // An edit can put the hero anywhere, and a reloaded generator can change the map.
        if (!map.is_floor(cell) || std::ssize(steps) != std::int64_t{map.columns()} * map.rows()) {
            return {};
        }
        const DVec3 target = level.built.centre_of(next_cell(map, steps, cell));
        return normalize(narrow((target - hero) * DVec3{1, 0, 1}));
    }

    void steer(const Tick& tick) const {
        Vec3 stick{input_.action("move_x").value, 0, input_.action("move_z").value};
        if (stick == Vec3{} && input_.action("guide").down()) {
            stick = way_to_goal();
        }
        const Vec3 walk = stick * (game_.get().speed / std::max(length(stick), 1.0F));
        edit(characters_, "hero").walk = walk;

        const bool moving = walk != Vec3{};
        if (moving) {
            face(edit(transforms_, "figure"), walk, tick.dt);
        }
        Animator& animator = edit(animators_, "figure");
        animator.clip = entities_.store(moving ? "Run" : "Idle");
        animator.speed = moving ? length(walk) / 2.5F : 1;
    }

    /// Takes the camera a share of the way to its place.
    void move_camera(double share) const {
        const DVec3 place = get(transforms_, "hero").position + widen(game_.get().camera_offset);
        DVec3& camera = edit(transforms_, "camera").position;
        camera += (place - camera) * share;
    }

    void take_crystal() const {
        const DVec3 gap = get(transforms_, "goal").position - get(transforms_, "hero").position;
        if (length(gap * DVec3{1, 0, 1}) < reach) {
            ++game_.edit().crystals;
            ++edit(levels_, "level").variant;
        }
    }

    Input input_;
    Resources resources_;
    Entities entities_;
    Write<Game> game_;
    Write<TileLevel> levels_;
    Read<TileLevelState> states_;
    Write<Transform> transforms_;
    Write<Character> characters_;
    Write<Animator> animators_;
    Write<Hud> huds_;
    Write<Torch> torches_;
    Write<Light> lights_;
    Write<Emitter> emitters_;
};

} // namespace
} // namespace dungeon

ORRERY_PLUGIN(dungeon::Dungeon, "dungeon", "1.0.0");
