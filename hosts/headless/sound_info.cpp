#include "sound_info.hpp"

#include "engine/engine.hpp"
#include "reflection/outcome.hpp"

#include <orrery/sound.hpp>

#include <algorithm>
#include <cmath>

namespace orrery {
namespace {

struct Levels {
    double peak = 0;
    double squares = 0;

    void add(std::span<const float> samples) {
        for (const double sample : samples) {
            peak = std::max(peak, std::abs(sample));
            squares += sample * sample;
        }
    }
};

Levels measure(const orr_sound& sound, const Engine& engine) {
    Levels levels;
    if (sound.samples != nullptr) {
        levels.add({sound.samples, sound.frames * sound.channels});
        return levels;
    }
    const SoundStream stream(*engine.find<orr_sound_decoder>(), sound);
    std::vector<float> piece;
    for (std::uint64_t first = 0; first < sound.frames; first += piece.size() / sound.channels) {
        piece.resize(std::min<std::uint64_t>(sound.frames - first, 1U << 16U) * sound.channels);
        stream.read(first, piece);
        levels.add(piece);
    }
    return levels;
}

/// Whether the module of that name loads the file or recipe.
bool loads(const std::string& module, const std::string& name) {
    const Library library = open_module({module + ".so", "a reader of sounds"}, module_folder());
    return lists(library.descriptor().file_types, source_of(name));
}

} // namespace

bool is_sound(const std::string& name) {
    return loads("sound_file", name) || loads("synth", name);
}

Value describe_sound(const std::string& name) {
    const bool is_recipe = name.starts_with(recipe_prefix);
    const std::filesystem::path file = std::filesystem::absolute(name).lexically_normal();
    EngineOptions options{.scene = {.name = name, .folder = is_recipe ? "." : file.parent_path()},
                          .threads = 1};
    options.scene.plugins.push_back(
        {module_folder() / (is_recipe ? "synth.so" : "sound_file.so"), "a reader of sounds"});
    const Engine engine(std::move(options));

    const auto& sound = *static_cast<const orr_sound*>(
        engine.kernel()
            .resources.acquire(is_recipe ? name : file.filename().string(), ORR_SOUND_ID)
            .data);
    const Levels levels = about(name, [&] { return measure(sound, engine); });
    const auto frames = static_cast<double>(sound.frames);
    return Value::Table{
        {"kind", "sound"},
        {"channels", sound.channels},
        {"rate", sound.rate},
        {"frames", sound.frames},
        {"seconds", frames / sound.rate},
        {"streamed", sound.samples == nullptr},
        {"peak", static_cast<float>(levels.peak)},
        {"rms", static_cast<float>(std::sqrt(levels.squares / (frames * sound.channels)))}};
}

} // namespace orrery
