#include "why.hpp"

#include "sampling.hpp"

namespace orrery {

/// Notes the newest change that it hears of.
class WhySearch::Tracker final : public EngineListener {
public:
    Tracker(const Engine& engine, const Path& path, std::optional<ValueChange>& found)
        : path_(&path), found_(&found), value_(engine.reader().find(path)) {}

    void after_command(Engine& engine, const Command& command) override {
        compare(engine, engine.tick() + 1, journal_module, name_of(command));
    }

    void after_system(Engine& engine, const System& system) override {
        compare(engine, engine.tick(), system.module, system.name);
    }

    /// Between the commands and the first system only the clock moves, and after the last only
    /// events end.
    void after_tick(Engine& engine) override { compare(engine, engine.tick(), "", ""); }

private:
    void compare(const Engine& engine, std::uint64_t tick, std::string_view module,
                 std::string_view system) {
        const Value now = engine.reader().find(*path_);
        if (!identical(now, value_)) {
            *found_ = {tick, std::string(module), std::string(system), std::exchange(value_, now),
                       now};
        }
    }

    const Path* path_;
    std::optional<ValueChange>* found_;
    Value value_;
};

WhySearch::WhySearch(Engine& engine, History& history, Path path)
    : engine_(&engine), history_(&history), path_(std::move(path)), revision_(history.revision()),
      end_(engine.tick()), entries_(engine.journal().applied()) {
    engine.check_exact("search history");
    engine.check_between_ticks("search history");
    engine.reader().check(path_);
    if (path_.text == "tick" || path_.table == "clock") {
        throw Error("the clock is kept by the engine, and no system changes it");
    }
    if (history.first_faithful_tick() > engine.tick()) {
        throw Error("history has no keyframe since the last reload; step on, and ask again");
    }
    value_ = engine.reader().find(path_);
}

bool WhySearch::advance() {
    if (history_->revision() != revision_) {
        throw Error("history was rewritten during the search; ask again");
    }
    look_away(*engine_, [this] { replay_span(); });
    return found_ || end_ <= history_->first_faithful_tick();
}

void WhySearch::replay_span() {
    const std::uint64_t start = history_->restore_keyframe(
        std::max(end_ - std::min<std::uint64_t>(end_, 1), history_->first_faithful_tick()));
    Tracker tracker(*engine_, path_, found_);
    const Listening listening(*engine_, tracker);
    while (engine_->tick() < end_) {
        engine_->resimulate();
    }
    if (const std::optional<std::size_t> entries = std::exchange(entries_, std::nullopt)) {
        engine_->replay_commands(*entries);
    }
    end_ = start;
}

} // namespace orrery
