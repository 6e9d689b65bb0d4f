// Makes sounds from recipes: "recipe:synth?wave=saw&frequency=110&decay=0.4".
#include "layer.hpp"

#include <orrery/plugin.hpp>
#include <orrery/sound.hpp>

#include <algorithm>
#include <array>
#include <vector>

namespace orrery::synth {
namespace {

constexpr std::size_t most_layers = 64;

/// Each "wave" after the first begins another layer.
std::vector<Layer> read_layers(std::string_view parameters) {
    std::vector<Layer> layers;
    do {
        const std::size_t own = ('&' + std::string(parameters)).find("&wave=");
        const std::size_t next = own == std::string::npos ? own : parameters.find("&wave=", own);
        layers.emplace_back(parameters.substr(0, next));
        parameters.remove_prefix(next == std::string::npos ? parameters.size() : next + 1);
        if (layers.size() > most_layers) {
            throw Error("it has more than " + std::to_string(most_layers) + " layers");
        }
    } while (!parameters.empty());
    return layers;
}

const orr_sound* synthesise(const Load& load) {
    const std::vector<Layer> layers = read_layers(load.parameters());
    const std::span samples =
        load.allocate<float>(std::ranges::max(layers, {}, &Layer::end_frame).end_frame());
    for (std::size_t index = 0; index < layers.size(); ++index) {
        layers[index].add_to(samples, load.seed(), index);
    }
    return keep_sound(load, 1, rate, samples);
}

class Synth {
public:
    static constexpr Kind kind = Kind::presentation;
    static constexpr std::array file_types{"synth"};

    explicit Synth(Setup& setup) { setup.resources().add_loader<synthesise>("synth"); }
};

} // namespace
} // namespace orrery::synth

ORRERY_PLUGIN(orrery::synth::Synth, "synth", "1.0.0");
