#include "limits.hpp"

#include <cmath>
#include <string>

namespace orrery::streaming {
namespace {

constexpr int most_chunks_in_reach = 64;
constexpr std::size_t most_chunks = 100'000;
constexpr std::uint64_t most_tries = 10'000'000;
constexpr std::uint64_t most_heights = std::uint64_t{1} << 27U;
constexpr std::uint64_t most_members = 1'000'000;

} // namespace

void check_observer(const Tables& tables, const Viewpoint& view) {
    const float size = tables.settings.get().chunk_size;
    const float reach = view.observer.reach;
    const auto refusal = [&](const std::string& cause) {
        return Error("entity \"" + tables.world.label(view.entity) + "\": " + cause);
    };
    if (const bool fits = size >= 1 && reach <= most_chunks_in_reach * size; !fits) {
        throw refusal("an observer's reach of " + digits(reach) + " m is more than " +
                      std::to_string(most_chunks_in_reach) + " chunks of " + digits(size) +
                      " m; lower it, or raise streaming.chunk_size");
    }
    const double distance = std::max(std::abs(view.position.x), std::abs(view.position.z));
    if (distance + reach > Grid::farthest * size) {
        throw refusal("an observer that is " + digits(distance) +
                      " m from the origin sees past the last chunk, at " +
                      digits(Grid::farthest * size) + " m; raise streaming.chunk_size");
    }
}

void check_chunks(std::size_t chunks, double tries) {
    if (chunks > most_chunks) {
        throw Error("the observers hold more than " + std::to_string(most_chunks) +
                    " chunks; lower their reach or margin, or raise streaming.chunk_size");
    }
    if (static_cast<double>(chunks) * tries > most_tries) {
        throw Error("the scatter rules try " + digits(tries) + " places in each of " +
                    std::to_string(chunks) + " chunks, and may try " + std::to_string(most_tries) +
                    " in all; lower a scatter's count or an observer's reach");
    }
}

void check_ground(std::size_t chunks, const orr_heightfield& ground) {
    if (std::uint64_t{ground.columns} * ground.rows > most_heights / chunks) {
        throw Error("the grounds of " + std::to_string(chunks) + " chunks have more than " +
                    std::to_string(most_heights) +
                    " heights in all; give each fewer cells, or lower an observer's reach");
    }
}

void check_members(std::uint64_t members) {
    if (members > most_members) {
        throw Error("the chunks hold more than " + std::to_string(most_members) +
                    " entities; lower a scatter's count or an observer's reach");
    }
}

} // namespace orrery::streaming
