#pragma once

#include "history.hpp"

#include "engine/engine.hpp"

#include <cstdint>
#include <optional>
#include <string>

namespace orrery {

/// One change of a value. A side is null where the path led to nothing.
struct ValueChange {
    std::uint64_t tick = 0;
    std::string module;
    std::string system;
    Value before;
    Value after;
};

/// Looks for the last change of a value up to the present. It replays the spans between keyframes,
/// newest first, and compares after every system and command, so it also finds a value that changed
/// and changed back.
class WhySearch {
public:
    /// Throws if the path could never lead to a value.
    WhySearch(Engine& engine, History& history, Path path);

    /// Replays one span and leaves the world as it was, so the host may go on between calls.
    /// Returns true once the search is over. Throws if history was rewritten meanwhile.
    bool advance();

    /// None if the value is as it was when history began, or at the last reload.
    [[nodiscard]] const std::optional<ValueChange>& found() const { return found_; }

    /// When the search began.
    [[nodiscard]] const Value& value() const { return value_; }

private:
    class Tracker;

    void replay_span();

    Engine* engine_;
    History* history_;
    Path path_;
    Value value_;
    std::uint64_t revision_;

    /// The ticks after this one have been searched.
    std::uint64_t end_;

    /// How far the journal had come when the search began; none once those last edits are searched.
    std::optional<std::size_t> entries_;
    std::optional<ValueChange> found_;
};

} // namespace orrery
