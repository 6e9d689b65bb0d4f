#include "local_input.hpp"

#include <orrery/input.hpp>

#include <algorithm>

namespace orrery::netplay {

LocalInput::LocalInput(const Engine& engine, bool was_played) : input_(engine.find<orr_input>()) {
    if (was_played) {
        for (const auto& [action, bindings] : engine.scene().actions) {
            held_[action] = Input(*input_).action(action).value;
        }
    }
    // These show in the world only on the next tick, as the releases after a match do.
    for (const Journal::Entry& entry : std::ranges::equal_range(
             engine.journal().entries(), engine.tick() + 1, {}, &Journal::Entry::tick)) {
        if (const auto* input = std::get_if<SetAction>(&entry.command);
            input != nullptr && input->player == 0) {
            held_[input->action] = input->value;
        }
    }
    for (const Journal::Entry& entry : engine.lasting_script()) {
        const auto* input = std::get_if<SetAction>(&entry.command);
        if (input == nullptr) {
            throw Error("the scripted input has edits among it, and a match takes only actions");
        }
        script_.push_back({entry.tick, input->action, input->player, input->value});
        if (input->player == 0) {
            held_.erase(input->action);
        }
    }
    held_.erase(std::string(connected_action));
    held_before_ = held_;
}

void LocalInput::poll() {
    const orr_action_change* changes = nullptr;
    const std::uint32_t count = input_->poll(input_, &changes);
    for (const orr_action_change& change : std::span(changes, count)) {
        if (change.player == 0) {
            set(std::string(view(change.action)), change.value);
        }
    }
    for (const auto& [action, value] : moved_) {
        held_[action] = value;
    }
}

void LocalInput::idle() {
    held_before_ = held_;
    poll();
    moved_.clear();
}

orr_action LocalInput::read_idle(const std::string& action) const {
    const auto value_in = [&](const std::map<std::string, float>& values) {
        return values.contains(action) ? values.at(action) : 0;
    };
    return {value_in(held_), value_in(held_before_)};
}

Frame LocalInput::next(const InputLog& log, std::uint32_t player, bool hears_devices) {
    const std::uint64_t tick = log.known(player) + 1;
    if (!std::exchange(seated_, true)) {
        take_script(log, player, tick - 1);
        std::map<std::uint32_t, float> scripted;
        for (const Change change : std::exchange(queue_, {{Change::seat, 1}})) {
            scripted[change.action] = change.value;
        }
        for (const auto& [action, value] : scripted) {
            queue_.push_back({action, value});
        }
        for (const auto& [action, value] : held_) {
            if (value != 0) {
                queue(log, action, value);
            }
        }
    }
    take_script(log, player, tick);
    if (hears_devices) {
        poll();
        for (const auto& [action, value] : std::exchange(moved_, {})) {
            queue(log, action, value);
        }
    }

    const auto end =
        queue_.begin() + static_cast<std::ptrdiff_t>(std::min(queue_.size(), most_changes_a_tick));
    Frame frame(queue_.begin(), end);
    queue_.erase(queue_.begin(), end);
    return frame;
}

void LocalInput::take_script(const InputLog& log, std::uint32_t player, std::uint64_t tick) {
    for (; !script_.empty() && script_.front().tick <= tick; script_.pop_front()) {
        if (script_.front().player == player) {
            queue(log, script_.front().action, script_.front().value);
        }
    }
}

void LocalInput::queue(const InputLog& log, const std::string& action, float value) {
    if (const std::optional<std::uint32_t> number = log.number_of(action);
        number && std::isfinite(value)) {
        queue_.push_back({*number, value});
    }
}

} // namespace orrery::netplay
