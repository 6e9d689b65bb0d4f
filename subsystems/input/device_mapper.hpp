#pragma once

#include <orrery/abi/input.h>
#include <orrery/binding.hpp>

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace orrery::input {

/// Turns what devices do between ticks into changes of actions, a tick at a time. It is on the
/// outer side of the journal, so it keeps its state in no table.
class DeviceMapper {
public:
    void bind(std::string_view action, std::string_view binding);
    void feed(std::string_view control, std::uint32_t device, float value);
    void release_all();

    /// The result lives until the next call.
    std::span<const orr_action_change> poll();

private:
    /// One player's action.
    struct Channel {
        /// What each binding and device adds at present.
        std::map<std::pair<std::size_t, std::uint32_t>, float> held;

        /// The values for the next ticks. Neighbours are on different sides of an edge.
        std::deque<float> queue;
        float level = 0;
        float motion = 0;
        float reported = 0;

        void queue_level();
    };

    std::vector<std::pair<std::string, Binding>> bindings_;
    std::map<std::pair<std::string, std::uint32_t>, Channel> channels_;
    std::vector<orr_action_change> changes_;
};

} // namespace orrery::input
