#include "device_mapper.hpp"

#include <orrery/input.hpp>

#include <algorithm>
#include <cmath>

namespace orrery::input {
namespace {

/// Edges pile up while no tick runs, as in a pause. Past this many, whole presses are dropped.
constexpr std::size_t longest_queue = 64;

int side_of(float value) {
    if (!is_down(value)) {
        return 0;
    }
    return value > 0 ? 1 : -1;
}

} // namespace

void DeviceMapper::bind(std::string_view action, std::string_view binding) {
    bindings_.emplace_back(action, parse_binding(binding));
}

void DeviceMapper::feed(std::string_view control, std::uint32_t device, float value) {
    for (std::size_t i = 0; i < bindings_.size(); ++i) {
        const auto& [action, binding] = bindings_[i];
        const std::uint32_t player = binding.player.value_or(device);
        if (binding.control != control || player >= ORR_MAX_PLAYERS || !std::isfinite(value)) {
            continue;
        }
        Channel& channel = channels_[{action, player}];
        if (binding.kind == ControlKind::motion) {
            channel.motion += binding.contribution(value);
        } else {
            channel.held[{i, device}] = binding.contribution(value);
            channel.queue_level();
        }
    }
}

void DeviceMapper::Channel::queue_level() {
    // Two keys for one action give what one does, and opposite keys cancel.
    float highest = 0;
    float lowest = 0;
    for (const auto& [source, value] : held) {
        highest = std::max(highest, value);
        lowest = std::min(lowest, value);
    }
    const float value = highest + lowest;

    // A value that is no edge takes the place of the one before it, and does not delay an edge.
    const bool last_is_no_edge = queue.size() == 1 && side_of(queue.back()) == side_of(level);
    if (!queue.empty() && (side_of(queue.back()) == side_of(value) || last_is_no_edge ||
                           queue.size() == longest_queue)) {
        queue.back() = value;
    } else {
        queue.push_back(value);
    }
}

void DeviceMapper::release_all() {
    for (auto& [key, channel] : channels_) {
        channel.held.clear();
        channel.queue_level();
    }
}

std::span<const orr_action_change> DeviceMapper::poll() {
    changes_.clear();
    for (auto& [key, channel] : channels_) {
        if (!channel.queue.empty()) {
            channel.level = channel.queue.front();
            channel.queue.pop_front();
        }
        const float value = channel.level + std::exchange(channel.motion, 0.0F);
        if (std::exchange(channel.reported, value) != value) {
            changes_.push_back({to_abi(key.first), key.second, value});
        }
    }
    return changes_;
}

} // namespace orrery::input
