#include "sound_options.hpp"

#include "engine/module_search.hpp"

#include <orrery/suggestion.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

namespace orrery {

void SoundOptions::add_to(CommandLine& line) {
    line.option("--audio", "FILE.wav", file, "Mix the run's sound into a WAV file");
    line.option("--speakers", "LAYOUT", speakers,
                "Mix for stereo (the default), headphones, mono, quad, 5.1 or 7.1");
}

Speakers SoundOptions::chosen_speakers() const {
    const std::vector<std::string_view> names{"stereo", "headphones", "mono", "quad", "5.1", "7.1"};
    const auto found = speakers.empty() ? names.begin() : std::ranges::find(names, speakers);
    if (found == names.end()) {
        throw Error(fmt::format("--speakers: there is no layout \"{}\"{}", speakers,
                                suggest(speakers, names)));
    }
    return static_cast<Speakers>(found - names.begin());
}

EngineOptions SoundOptions::laid_over(EngineOptions options) const {
    // NOLINTBEGIN(concurrency-mt-unsafe)
    if (!file.empty()) {
        setenv("ALSOFT_CONF", (scene_folder().parent_path() / "mix.conf").c_str(), 1);
    }
    // The subsystem reports a failure in its own words, once.
    setenv("ALSOFT_LOGLEVEL", "0", 0);
    // NOLINTEND(concurrency-mt-unsafe)
    options.roles.emplace_back("audio");
    return options;
}

} // namespace orrery
