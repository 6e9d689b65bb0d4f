#include "tile_maps.hpp"

#include <orrery/random.hpp>
#include <orrery/recipe.hpp>

#include <cstdlib>
#include <numeric>

namespace orrery::streaming {
namespace {

constexpr std::int32_t tries_for_a_room = 30;

TileMap solid_rock(const RecipeParameters& given) {
    const std::int32_t columns = given.number("columns", 40, 3, TileMap::longest_side);
    const std::int32_t rows = given.number("rows", 40, 3, TileMap::longest_side);
    return {columns, rows};
}

bool is_within_border(const TileMap& map, MapCell cell) {
    return map.contains(cell + MapCell{-1, -1}) && map.contains(cell + MapCell{1, 1});
}

/// Both ends are among the results.
std::int32_t draw_from(Random& random, std::int32_t low, std::int32_t high) {
    return low +
           static_cast<std::int32_t>(random.below(static_cast<std::uint32_t>(high - low + 1)));
}

struct Room {
    MapCell first;
    MapCell last;

    [[nodiscard]] MapCell centre() const {
        return {(first.column + last.column) / 2, (first.row + last.row) / 2};
    }

    /// Whether no rock would lie between the two.
    [[nodiscard]] bool touches(const Room& other) const {
        return first.column <= other.last.column + 1 && other.first.column <= last.column + 1 &&
               first.row <= other.last.row + 1 && other.first.row <= last.row + 1;
    }

    [[nodiscard]] std::int32_t distance_to(const Room& other) const {
        return std::abs(centre().column - other.centre().column) +
               std::abs(centre().row - other.centre().row);
    }
};

/// Turns the rock of a rectangle into `tile`. Any two opposite corners will do.
void dig(TileMap& map, MapCell a, MapCell b, Tile tile) {
    const auto [left, right] = std::minmax(a.column, b.column);
    const auto [top, bottom] = std::minmax(a.row, b.row);
    for (std::int32_t row = top; row <= bottom; ++row) {
        for (std::int32_t column = left; column <= right; ++column) {
            if (!map.is_floor({column, row})) {
                map.set({column, row}, tile);
            }
        }
    }
}

std::vector<Room> scatter_rooms(const TileMap& map, const RecipeParameters& given, Random& random) {
    const std::int32_t space = std::min(map.columns(), map.rows()) - 2;
    const std::int32_t wanted = given.number("rooms", 12, 1, 4096);
    const std::int32_t smallest = given.number("smallest", std::min(3, space), 1, space);
    const std::int32_t largest =
        given.number("largest", std::clamp(7, smallest, space), smallest, space);

    std::vector<Room> rooms;
    for (std::int32_t tries = 0; tries < wanted * tries_for_a_room && std::ssize(rooms) < wanted;
         ++tries) {
        const std::int32_t width = draw_from(random, smallest, largest);
        const std::int32_t depth = draw_from(random, smallest, largest);
        const MapCell first{draw_from(random, 1, map.columns() - 1 - width),
                            draw_from(random, 1, map.rows() - 1 - depth)};
        const Room room{first, first + MapCell{width - 1, depth - 1}};
        if (std::ranges::none_of(rooms, [&](const Room& other) { return room.touches(other); })) {
            rooms.push_back(room);
        }
    }
    return rooms;
}

/// Prim's algorithm, from the first room. Gives each room's parent; the first is its own.
std::vector<std::size_t> spanning_tree(const std::vector<Room>& rooms) {
    std::vector<std::size_t> parents(rooms.size(), 0);
    const auto gap = [&](std::size_t room) {
        return rooms[room].distance_to(rooms[parents[room]]);
    };

    std::vector<std::size_t> outside(rooms.size() - 1);
    std::iota(outside.begin(), outside.end(), 1);
    while (!outside.empty()) {
        const auto nearest = std::ranges::min_element(outside, {}, gap);
        const std::size_t joined = *nearest;
        outside.erase(nearest);
        for (const std::size_t room : outside) {
            if (rooms[room].distance_to(rooms[joined]) < gap(room)) {
                parents[room] = joined;
            }
        }
    }
    return parents;
}

/// The nearest room that the tree does not join to `room`; with none, `room` itself.
std::size_t nearest_stranger(const std::vector<Room>& rooms,
                             const std::vector<std::size_t>& parents, std::size_t room) {
    std::size_t nearest = room;
    std::int32_t least = INT32_MAX;
    for (std::size_t other = 0; other < rooms.size(); ++other) {
        const std::int32_t distance = rooms[room].distance_to(rooms[other]);
        if (distance < least && other != room && other != parents[room] && parents[other] != room) {
            nearest = other;
            least = distance;
        }
    }
    return nearest;
}

void dig_corridor(TileMap& map, const Room& from, const Room& to, Random& random) {
    const MapCell a = from.centre();
    const MapCell b = to.centre();
    const MapCell bend = random.below(2) == 0 ? MapCell{a.column, b.row} : MapCell{b.column, a.row};
    dig(map, a, bend, Tile::corridor);
    dig(map, bend, b, Tile::corridor);
}

} // namespace

const orr_tile_map* random_walk(const Load& load) {
    const RecipeParameters given(load.parameters(), {"columns", "rows", "fill", "straight"});
    TileMap map = solid_rock(given);
    const double fill = given.number("fill", 0.35, 0.0, 0.9);
    const float straight = given.number("straight", 0.3F, 0.0F, 0.95F);
    const auto wanted = static_cast<std::int32_t>(fill * (map.columns() - 2) * (map.rows() - 2));

    Random random(load.seed(), "random_walk", 0, 0);
    map.start = {map.columns() / 2, map.rows() / 2};
    map.set(map.start, Tile::floor);
    MapCell walker = map.start;
    MapCell heading = map_sides[random.below(4)];
    for (std::int32_t dug = 1; dug < wanted;) {
        if (random.unit() >= straight) {
            heading = map_sides[random.below(4)];
        }
        if (!is_within_border(map, walker + heading)) {
            // Turning back, not waiting to turn aside, keeps the walker from tracing the border.
            heading = {-heading.column, -heading.row};
            continue;
        }
        walker = walker + heading;
        dug += map.is_floor(walker) ? 0 : 1;
        map.set(walker, Tile::floor);
    }
    return map.keep(load);
}

const orr_tile_map* rooms_and_corridors(const Load& load) {
    const RecipeParameters given(load.parameters(),
                                 {"columns", "rows", "rooms", "smallest", "largest", "loops"});
    TileMap map = solid_rock(given);
    const float loops = given.number("loops", 0.2F, 0.0F, 1.0F);

    Random random(load.seed(), "rooms", 0, 0);
    const std::vector<Room> rooms = scatter_rooms(map, given, random);
    for (const Room& room : rooms) {
        dig(map, room.first, room.last, Tile::floor);
    }

    const std::vector<std::size_t> parents = spanning_tree(rooms);
    for (std::size_t room = 1; room < rooms.size(); ++room) {
        dig_corridor(map, rooms[room], rooms[parents[room]], random);
    }
    for (std::size_t room = 0; room < rooms.size(); ++room) {
        if (random.unit() < loops) {
            dig_corridor(map, rooms[room], rooms[nearest_stranger(rooms, parents, room)], random);
        }
    }
    map.start = rooms.front().centre();
    return map.keep(load);
}

} // namespace orrery::streaming
