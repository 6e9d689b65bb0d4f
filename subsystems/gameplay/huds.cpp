// Keeps the HUD in step with objectives, timers and the phase.
#include "systems.hpp"

#include <orrery/components/overlays.hpp>

#include <algorithm>
#include <string>

namespace orrery::gameplay {
namespace {

std::string filled_in(std::string_view pattern, std::string_view mark, std::uint64_t number) {
    std::string text;
    for (std::size_t at = pattern.find(mark); at != std::string_view::npos;
         at = pattern.find(mark)) {
        text.append(pattern.substr(0, at)).append(std::to_string(number));
        pattern.remove_prefix(at + mark.size());
    }
    return text.append(pattern);
}

struct Huds {
    explicit Huds(World state)
        : world(state), clock(state), flow(state), objectives(state), timers(state), shown(state),
          huds(state) {}

    void refresh(std::uint32_t slot, Hud hud) const {
        const ShownIn* shown_in = shown.at(slot);
        if (shown_in != nullptr) {
            hud.hidden =
                std::ranges::count(world.elements(shown_in->phases), flow.get().phase) == 0;
        }
        const Objective* objective = objectives.at(slot);
        const Timer* timer = timers.at(slot);
        Text pattern = objective != nullptr ? objective->text : Text{};
        if (objective != nullptr && pattern != Text{}) {
            const bool waits =
                objective->state == ObjectiveState::waiting && objective->start != Text{};
            hud.hidden = waits || (shown_in != nullptr && hud.hidden);
        } else if (timer != nullptr) {
            pattern = timer->text;
        }
        if (pattern != Text{}) {
            hud.text = world.store(text_of(std::string(world.text(pattern)), objective, timer));
        }
        update(huds, slot, hud);
    }

    [[nodiscard]] std::string text_of(std::string text, const Objective* objective,
                                      const Timer* timer) const {
        if (objective != nullptr) {
            text =
                filled_in(filled_in(text, "{count}", objective->count), "{goal}", objective->goal);
        }
        if (timer != nullptr) {
            const std::uint64_t rate = clock.get().tick_rate;
            text = filled_in(text, "{seconds}", (timer->ticks_left + rate - 1) / rate);
        }
        return text;
    }

    World world;
    Read<WorldClock> clock;
    Read<Flow> flow;
    Read<Objective> objectives;
    Read<Timer> timers;
    Read<ShownIn> shown;
    Write<Hud> huds;
};

} // namespace

void add_huds(Setup& setup) {
    const Huds all(setup.world());
    const Access access = Access::of(all.flow, all.objectives, all.timers, all.shown, all.huds);
    const auto refresh = [all] {
        all.huds.each([&](std::uint32_t slot, const Hud& hud) { all.refresh(slot, hud); });
    };
    setup.system("huds", Phase::react, refresh, {.after = "new_timers", .access = access});
    setup.system("first_huds", Phase::startup, refresh,
                 {.after = "first_timers", .access = access});
}

} // namespace orrery::gameplay
