#include "sampling.hpp"

#include <fmt/core.h>

namespace orrery {

void look_away(Engine& engine, const std::function<void()>& look) {
    engine.check_exact("search history");
    engine.check_unreserved("search history");
    engine.look_away(look);
}

void replay_span(Engine& engine, History& history, std::uint64_t tick,
                 const std::function<void(const Engine&)>& visit) {
    if (tick < history.first_faithful_tick() || tick > history.last_tick()) {
        throw Error(fmt::format("history cannot make tick {} again", tick));
    }
    look_away(engine, [&] {
        history.restore_keyframe(tick);
        visit(engine);
        while (engine.tick() < tick) {
            engine.resimulate();
            visit(engine);
        }
    });
}

} // namespace orrery
