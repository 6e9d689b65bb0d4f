#include "input_log.hpp"

#include <algorithm>
#include <tuple>

namespace orrery::netplay {

InputLog::InputLog(const Scene& scene, std::uint32_t players, std::uint64_t tick)
    : tells_connected_(scene.actions.contains(std::string(connected_action))),
      seats_(players, Seat{tick}) {
    for (const auto& [name, bindings] : scene.actions) {
        if (name != connected_action) {
            actions_.push_back(name);
        }
    }
}

std::optional<std::uint32_t> InputLog::number_of(std::string_view action) const {
    const auto found = std::find(actions_.begin() + 1, actions_.end(), action);
    return found != actions_.end()
               ? std::optional(static_cast<std::uint32_t>(found - actions_.begin()))
               : std::nullopt;
}

std::uint64_t InputLog::complete() const {
    return std::ranges::min_element(seats_, {}, &Seat::known)->known;
}

std::vector<SetAction> InputLog::commands(std::uint64_t tick) const {
    std::vector<SetAction> commands;
    for (std::uint32_t player = 0; player < players(); ++player) {
        const auto frame = frames(player).find(tick);
        if (frame == frames(player).end()) {
            continue;
        }
        for (const Change change : frame->second) {
            if (change.action == Change::seat) {
                add_releases(player, change.value != 0, commands);
            } else {
                commands.push_back({actions_[change.action], player, change.value});
            }
        }
    }
    std::ranges::stable_sort(commands, {}, [](const SetAction& command) {
        return std::tie(command.action, command.player);
    });
    return commands;
}

void InputLog::add_releases(std::uint32_t player, bool taken,
                            std::vector<SetAction>& commands) const {
    if (tells_connected_) {
        commands.push_back({actions_[Change::seat], player, taken ? 1.0F : 0.0F});
    }
    for (std::size_t action = 1; action < actions_.size(); ++action) {
        commands.push_back({actions_[action], player, 0});
    }
}

void InputLog::append(std::uint32_t player, Frame frame) {
    Seat& seat = seats_[player];
    ++seat.known;
    if (!frame.empty()) {
        seat.frames.emplace(seat.known, std::move(frame));
    }
}

void InputLog::pad(std::uint32_t player, std::uint64_t tick) {
    seats_[player].known = std::max(known(player), tick);
}

bool InputLog::fits(const wire::Update::Stream& stream, std::uint64_t limit) const {
    return stream.player() < players() && stream.after() <= known(stream.player()) &&
           stream.after() + stream.count() <= limit &&
           std::all_of(
               stream.actions().begin(), stream.actions().end(),
               [this](std::uint32_t action) { return action < actions_.size(); });
}

void InputLog::take(const wire::Update::Stream& stream) {
    Seat& seat = seats_[stream.player()];
    for (int i = 0; i < stream.offsets_size(); ++i) {
        if (const std::uint64_t tick = stream.after() + 1 + stream.offsets(i); tick > seat.known) {
            seat.frames[tick].push_back({stream.actions(i), stream.values(i)});
        }
    }
    pad(stream.player(), stream.after() + stream.count());
}

void InputLog::write(std::uint32_t player, std::uint64_t after, std::uint64_t last,
                     wire::Update& update) const {
    last = std::min({last, known(player), after + most_ticks_a_stream});
    if (last <= after) {
        return;
    }
    wire::Update::Stream& stream = *update.add_streams();
    std::size_t changes = 0;
    for (auto frame = frames(player).upper_bound(after);
         frame != frames(player).end() && frame->first <= last; ++frame) {
        changes += frame->second.size();
        if (changes > most_changes_a_stream) {
            last = frame->first - 1;
            break;
        }
        for (const Change change : frame->second) {
            stream.add_offsets(static_cast<std::uint32_t>(frame->first - after - 1));
            stream.add_actions(change.action);
            stream.add_values(change.value);
        }
    }
    stream.set_player(player);
    stream.set_after(after);
    stream.set_count(static_cast<std::uint32_t>(last - after));
}

void InputLog::forget_through(std::uint64_t tick) {
    for (Seat& seat : seats_) {
        seat.frames.erase(seat.frames.begin(), seat.frames.upper_bound(tick));
    }
}

} // namespace orrery::netplay
