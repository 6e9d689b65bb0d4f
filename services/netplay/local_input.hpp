#pragma once

#include "input_log.hpp"

#include "engine/engine.hpp"

#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

namespace orrery::netplay {

/// This machine's input, for whichever seat it gets: the devices that are player 0's offline, and
/// that seat's part of the script.
class LocalInput {
public:
    /// If the engine has been played offline, what player 0 holds is taken to be held by a device.
    LocalInput(const Engine& engine, bool was_played);

    /// As a device would.
    void set(const std::string& action, float value) { moved_[action] = value; }

    /// Follows the devices while they drive no seat.
    void idle();

    /// The seat's next frame. The first takes the seat, and presses what is held by then.
    Frame next(const InputLog& log, std::uint32_t player, bool hears_devices);

    /// As of the last two calls of `idle`.
    [[nodiscard]] orr_action read_idle(const std::string& action) const;

    /// What the devices hold.
    [[nodiscard]] const std::map<std::string, float>& held() const { return held_; }

private:
    void poll();
    void take_script(const InputLog& log, std::uint32_t player, std::uint64_t tick);
    void queue(const InputLog& log, const std::string& action, float value);

    const orr_input* input_;
    std::deque<ScriptedInput> script_;
    std::map<std::string, float> held_;
    std::map<std::string, float> held_before_;
    std::map<std::string, float> moved_;
    std::deque<Change> queue_;
    bool seated_ = false;
};

} // namespace orrery::netplay
