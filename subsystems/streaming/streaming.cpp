// Worlds that are made from a seed, and brought in as they are needed.
#include "generators/generators.hpp"
#include "generators/tile_levels.hpp"

#include <orrery/plugin.hpp>

namespace orrery::streaming {
namespace {

class Streaming {
public:
    static constexpr std::array file_types = generator_names;

    explicit Streaming(Setup& setup) {
        add_generators(setup.resources());
        add_tile_levels(setup);
    }
};

} // namespace
} // namespace orrery::streaming

ORRERY_PLUGIN(orrery::streaming::Streaming, "streaming", "1.0.0");
