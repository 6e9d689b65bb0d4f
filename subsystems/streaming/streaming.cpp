// Worlds that are made from a seed, and brought in as they are needed.
#include "chunks/departure.hpp"
#include "chunks/prefetch.hpp"
#include "folds.hpp"
#include "generators/generators.hpp"
#include "generators/tile_levels.hpp"

#include <orrery/heightfield.hpp>
#include <orrery/model.hpp>
#include <orrery/plugin.hpp>

namespace orrery::streaming {
namespace {

/// Only this module lists these, so that a scene that names one loads this module.
ORRERY_DECLARE(Observer);
ORRERY_DECLARE(StreamingSettings);
ORRERY_DECLARE(Scatter);
ORRERY_DECLARE(ChunkScene);
ORRERY_DECLARE(ChunkMember);
ORRERY_DECLARE(Fold);
ORRERY_DECLARE(Unfolded);
ORRERY_DECLARE(FoldPart);
ORRERY_DECLARE(FoldEvent);

constexpr std::uint64_t ticks_between_prefetches = 8;

class Streaming {
public:
    using Needs = Interfaces<orr_scene>;
    static constexpr std::array file_types = generator_names;

    explicit Streaming(Setup& setup)
        : host_(setup), resources_(setup.resources()), files_(setup), tables_(setup.world()),
          folds_(setup.world(), files_), build_level_(add_tile_levels(setup)) {
        add_generators(resources_);

        // This phase comes after game logic, which may move an observer, and before physics.
        setup.system("fold", Phase::animate, [this] { folds_.fold(); }, after(""));
        setup.system("send_away", Phase::animate, [this] { send_away(tables_); }, after("fold"));
        add_arrival(setup, Phase::animate, "", "send_away");
        add_arrival(setup, Phase::startup, "_at_start", "");
        add_prefetching(setup);
    }

    void drop_derived() {
        heights_.forget();
        models_.forget();
    }

private:
    /// A chunk may hold any component.
    static SystemOptions after(std::string_view system) {
        return {.after = system, .access = {.flags = ORR_ACCESS_WRITES_ALL}};
    }

    void add_arrival(Setup& setup, Phase phase, std::string_view suffix, std::string last) {
        const auto add = [&](std::string name, auto function) {
            setup.system(name.append(suffix), phase, function, after(last));
            last = std::move(name);
        };
        add("make_chunks", [this] { make_chunks(tables_, files_, resources_); });
        add("build_chunk_levels", [this] { build_chunk_levels(tables_, build_level_); });
        add("restore_entities", [this] { restore_entities(tables_); });
        add("restore_values", [this] { restore_values(tables_, host_); });
        add("unfold", [this] { folds_.unfold(tables_.clock.get().seed); });
    }

    /// Models are asked for only while frames are drawn.
    void add_prefetching(Setup& setup) {
        const Access access = Access::of(tables_.observers, tables_.settings,
                                         static_cast<const Read<Chunk>&>(tables_.chunks));
        setup.system("prefetch", Phase::react,
                     [this](const Tick& tick) {
                         if (tick.number % ticks_between_prefetches == 0) {
                             heights_.run(tables_, resources_, tables_.settings.get().ground);
                         }
                     },
                     {.access = access});
        setup.system(
            "prefetch_models", Phase::present,
            [this] { models_.run(tables_, resources_, tables_.settings.get().ground_model); },
            {.access = access});
    }

    Host host_;
    Resources resources_;
    SceneFiles files_;
    Tables tables_;
    Folds folds_;
    BuildLevel build_level_;
    Prefetcher<orr_heightfield> heights_;
    Prefetcher<orr_model> models_;
};

} // namespace
} // namespace orrery::streaming

ORRERY_PLUGIN(orrery::streaming::Streaming, "streaming", "1.0.0");
