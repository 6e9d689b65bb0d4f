#include "systems.hpp"

#include <array>
#include <optional>
#include <string>

namespace orrery::gameplay {
namespace {

constexpr std::array<std::string_view, 4> announcements{"flow.title", "flow.playing", "flow.won",
                                                        "flow.lost"};

struct Destination {
    FlowPhase phase;
    std::uint32_t level;
};

Destination after(const Flow& flow) {
    if (flow.phase != FlowPhase::won) {
        return {FlowPhase::playing, flow.level};
    }
    return flow.level + 1 < flow.levels.count ? Destination{FlowPhase::playing, flow.level + 1}
                                              : Destination{FlowPhase::title, 0};
}

/// None if the signal asks for nothing that this phase allows.
std::optional<Destination> asked_by(std::string_view signal, const Flow& flow) {
    const bool playing = flow.phase == FlowPhase::playing;
    if (playing && (signal == "flow.win" || signal == "flow.lose")) {
        return Destination{signal == "flow.win" ? FlowPhase::won : FlowPhase::lost, flow.level};
    }
    if (!playing && signal == "flow.next") {
        return after(flow);
    }
    if (signal == "flow.restart") {
        return Destination{FlowPhase::playing, flow.level};
    }
    return signal == "flow.quit" ? std::optional(Destination{FlowPhase::title, 0}) : std::nullopt;
}

class GameFlow {
public:
    explicit GameFlow(const Setup& setup)
        : world_(setup.world()), input_(setup.find<orr_input>()), files_(setup), flow_(world_),
          objectives_(world_), members_(world_), signals_(world_) {}

    [[nodiscard]] Access access() const {
        return Access::of(world_, flow_, objectives_, members_, signals_);
    }

    void begin(const Tick& tick) const {
        enter({flow_.get().phase, flow_.get().level}, tick);
        make_level(tick);
    }

    void advance(const Tick& tick) const {
        const std::optional<Destination> next = destination(flow_.get());
        if (!next) {
            return;
        }
        if (next->phase == FlowPhase::playing || next->phase == FlowPhase::title) {
            clear_level();
        }
        enter(*next, tick);
    }

    /// It is a system of its own, so that the names of the level before are free by then.
    void make_level(const Tick& tick) const {
        const Flow flow = flow_.get();
        if (flow.since != tick.number || flow.phase != FlowPhase::playing ||
            flow.levels.count == 0) {
            return;
        }
        const FlowLevel& level = *flow_.owned(&Flow::levels).at(flow.levels.first + flow.level);
        members_.attach(files_.instantiate(world_.text(level.file.name), {}, ORR_SCENE_KEEP_NAMES));
    }

private:
    /// A change of the fields comes first, then the first signal, the objectives and the action.
    [[nodiscard]] std::optional<Destination> destination(const Flow& flow) const {
        const bool playing = flow.phase == FlowPhase::playing;
        if (flow.phase != flow.entered || (playing && flow.level != flow.entered_level)) {
            return Destination{flow.phase, flow.level};
        }
        std::optional<Destination> asked;
        signals_.each([&](std::uint32_t, const Signal& signal) {
            if (!asked) {
                asked = asked_by(world_.text(signal.name), flow);
            }
        });
        if (asked) {
            return asked;
        }
        if (playing) {
            return outcome(flow);
        }
        return is_pressed(flow.action) ? std::optional(after(flow)) : std::nullopt;
    }

    [[nodiscard]] std::optional<Destination> outcome(const Flow& flow) const {
        std::uint32_t required = 0;
        std::uint32_t done = 0;
        bool failed = false;
        objectives_.each([&](std::uint32_t, const Objective& objective) {
            if (!objective.optional) {
                ++required;
                done += objective.state == ObjectiveState::done ? 1 : 0;
                failed = failed || objective.state == ObjectiveState::failed;
            }
        });
        if (failed || (required != 0 && done == required)) {
            return Destination{failed ? FlowPhase::lost : FlowPhase::won, flow.level};
        }
        return std::nullopt;
    }

    [[nodiscard]] bool is_pressed(Text action) const {
        for (std::uint32_t player = 0;
             input_ != nullptr && action != Text{} && player < ORR_MAX_PLAYERS; ++player) {
            if (Input(*input_).action(world_.text(action), player).pressed()) {
                return true;
            }
        }
        return false;
    }

    /// The objectives that outlast a level begin again with the next.
    void clear_level() const {
        members_.each([&](std::uint32_t slot, const LevelMember&) {
            world_.despawn(world_.entity_at(slot));
        });
        objectives_.edit_each([](std::uint32_t, Objective& objective) {
            objective.state = ObjectiveState::waiting;
            objective.count = 0;
        });
    }

    void enter(Destination next, const Tick& tick) const {
        Flow& flow = flow_.edit();
        if (flow.levels.count != 0 && next.level >= flow.levels.count) {
            throw Error("flow.level is " + std::to_string(next.level) + ", and flow.levels has " +
                        std::to_string(flow.levels.count) + "; levels count from 0");
        }
        if (flow.action != Text{}) {
            check_action(files_, world_.text(flow.action), "flow.action");
        }
        flow.entered = flow.phase = next.phase;
        flow.entered_level = flow.level = next.level;
        flow.since = tick.number;
        signals_.emit({.name = world_.store(announcements.at(static_cast<std::size_t>(next.phase))),
                       .data = Tagged(std::int64_t{next.level})});
    }

    Entities world_;
    const orr_input* input_;
    SceneFiles files_;
    Write<Flow> flow_;
    Write<Objective> objectives_;
    Write<LevelMember> members_;
    Write<Signal> signals_;
};

} // namespace

void add_flow(Setup& setup) {
    const GameFlow flow(setup);
    const Access everything{.flags = ORR_ACCESS_WRITES_ALL};
    setup.system("first_level", Phase::startup, [flow](const Tick& tick) { flow.begin(tick); },
                 {.before = "character.admit_scene", .access = everything});
    setup.system("flow", Phase::react, [flow](const Tick& tick) { flow.advance(tick); },
                 {.after = "objectives", .access = flow.access()});
    setup.system("level", Phase::react, [flow](const Tick& tick) { flow.make_level(tick); },
                 {.after = "flow", .access = everything});
}

} // namespace orrery::gameplay
