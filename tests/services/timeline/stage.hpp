// An engine that a fuzzer uses for input after input.
#pragma once

#include "engine/engine.hpp"

#include <optional>
#include <utility>

namespace orrery::test {

class Stage {
public:
    explicit Stage(EngineOptions options) : options_(std::move(options)) {
        options_.threads = 1;
        options_.log = [](LogLevel, std::string_view, std::string_view) {};
    }

    /// At tick 0, with an empty journal. It starts anew only if the last input left it with more
    /// modules or actions.
    Engine& fresh() {
        if (!engine_ || outfit() != first_outfit_) {
            start_ = {};
            engine_.emplace(options_);
            start_ = engine_->snapshot();
            first_outfit_ = outfit();
        }
        engine_->restore(start_);
        engine_->replace_world([](Engine&) {}, {});
        return *engine_;
    }

private:
    [[nodiscard]] std::size_t outfit() const {
        return engine_->modules().all().size() + engine_->scene().actions.size();
    }

    EngineOptions options_;
    std::optional<Engine> engine_;
    Engine::Snapshot start_;
    std::size_t first_outfit_ = 0;
};

} // namespace orrery::test
