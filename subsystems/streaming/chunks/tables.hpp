// All that streaming knows of chunks: which are in the world, and what was changed in the others.
#pragma once

#include "../observers.hpp"
#include "grid.hpp"

#include <orrery/components/physics.hpp>
#include <orrery/components/rendering.hpp>
#include <orrery/components/tile_level.hpp>

#include <array>
#include <charconv>
#include <map>
#include <string>
#include <vector>

namespace orrery::streaming {

/// The `ChunkMember::key` of a chunk's ground.
inline constexpr std::uint64_t ground_key = 1;

/// The fewest that bring the number back, in any locale.
template <class Real> std::string digits(Real number) {
    std::array<char, 32> text{};
    return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number).ptr};
}

/// A chunk that is in the world.
struct Chunk {
    std::int32_t x = 0;
    std::int32_t z = 0;
    Array<std::uint64_t> keys; ///< Of what it made and would keep, ascending.
    float size = 0;
    bool arriving = false; ///< Only between the systems of one tick.
    Padding<3> padding;
};
ORRERY_ROWS(Chunk, "chunk", x, z, keys, size, arriving, padding);

/// One value, under a path such as "collider.radius" or "cloth.points[3].position". A component's
/// own name has no value, and a list's has its length.
struct KeptField {
    Text path;
    Tagged value;
};
ORRERY_STRUCT(KeptField, path, value);

/// An `unchanged` entity is listed only because a changed one names it.
enum class Fate : std::uint32_t { changed, gone, unchanged };
ORRERY_ENUM(Fate, changed, gone, unchanged);

/// One way in which a chunk that is not in the world differs from how it is made.
struct Kept {
    std::int32_t x = 0;
    std::int32_t z = 0;
    std::uint64_t key = 0; ///< Zero if the chunk does not make it.
    Entity was;            ///< The id by which kept fields name it.
    Entity now;            ///< Only while its chunk arrives.
    Owned<KeptField> fields;
    Fate fate = Fate::changed;
    Padding<4> padding;
};
ORRERY_ROWS(Kept, "chunk_change", x, z, key, was, now, fields, fate, padding);

struct Tables {
    explicit Tables(World in)
        : world(in), observers(in), clock(in), settings(in), scatters(in), scenes(in), parts(in),
          levels(in), bodies(in), parents(in), transforms(in), colliders(in), models(in),
          members(in), chunks(in), kept(in), kept_fields(kept.owned(&Kept::fields)) {}

    /// Chunks are off in a world that says nothing of what they hold.
    [[nodiscard]] bool has_chunks() const { return settings.get().ground || scenes.size() != 0; }

    [[nodiscard]] Grid grid() const { return {settings.get().chunk_size}; }

    /// The squares of the chunks that are in the world, ascending.
    [[nodiscard]] std::vector<Square> loaded() const {
        std::vector<Square> squares;
        squares.reserve(chunks.size());
        chunks.each([&](std::uint32_t /*row*/, const Chunk& chunk) {
            squares.push_back({chunk.x, chunk.z});
        });
        std::ranges::sort(squares);
        return squares;
    }

    /// The rows of those that are arriving.
    [[nodiscard]] std::map<Square, std::uint32_t> arriving() const {
        std::map<Square, std::uint32_t> rows;
        chunks.each([&](std::uint32_t row, const Chunk& chunk) {
            if (chunk.arriving) {
                rows.emplace(Square{chunk.x, chunk.z}, row);
            }
        });
        return rows;
    }

    Entities world;
    Observers observers;
    Read<WorldClock> clock;
    Read<StreamingSettings> settings;
    Read<Scatter> scatters;
    Read<ChunkScene> scenes;
    Read<FoldPart> parts;
    Read<TileLevel> levels;
    Read<Body> bodies;
    Write<Parent> parents;
    Write<Transform> transforms;
    Write<Collider> colliders;
    Write<Model> models;
    Write<ChunkMember> members;
    Write<Chunk> chunks;
    Write<Kept> kept;
    Write<KeptField> kept_fields;
};

} // namespace orrery::streaming
