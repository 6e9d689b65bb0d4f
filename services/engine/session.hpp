#pragma once

#include "engine.hpp"

#include "kernel/clock.hpp"

#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <optional>

namespace orrery {

struct SessionOptions {
    bool paused = false;

    /// The session finishes when the world comes to this tick.
    std::optional<std::uint64_t> last_tick;

    /// Whether a fault undoes its tick and pauses, so that someone can look. Otherwise it is
    /// thrown.
    bool survives_faults = false;

    /// Called after each tick.
    std::function<void()> after_tick;
};

/// Decides when an engine steps: by the clock, on request, or not at all. The window and the remote
/// service steer the same one.
class Session {
public:
    /// Gets null once the ticks are made, or else the reason why they will not be.
    using Done = std::function<void(std::exception_ptr)>;

    Session(Engine& engine, SessionOptions options);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();

    Engine& engine() { return *engine_; }
    [[nodiscard]] const Clock& clock() const { return clock_; }
    [[nodiscard]] bool paused() const { return clock_.paused(); }

    /// Also ends the requests to step that are under way.
    void pause();
    void resume();
    void set_speed(double speed) { clock_.set_speed(speed); }

    /// Pauses, and has the next calls of `advance` make that many ticks.
    void request_steps(std::uint64_t ticks, Done done = {});

    /// Makes the ticks that are due after `elapsed` of wall time, and some of those requested. It
    /// returns within a few hundredths of a second and one tick, so that the host stays responsive.
    void advance(Clock::Duration elapsed);

    /// The same for a frame of exactly 1/`frames_per_second` s, which makes all that is due.
    void advance_frame(std::uint32_t frames_per_second);

    /// Makes one tick, paused or not.
    void step();

    /// How long the host may sleep before `advance` has work; none while it is paused with no
    /// request.
    [[nodiscard]] std::optional<Clock::Duration> idle_time() const;

    void quit() { quit_ = true; }
    [[nodiscard]] bool finished() const;

    /// The fault that undid the last tick tried, if one did.
    [[nodiscard]] const std::optional<Fault>& fault() const { return fault_; }

private:
    struct Request {
        std::uint64_t remaining;
        Done done;
    };

    void serve_requests();
    void end_requests(const std::exception_ptr& reason);

    Engine* engine_;
    SessionOptions options_;
    Clock clock_;
    std::deque<Request> requests_;
    std::optional<Fault> fault_;
    bool quit_ = false;
};

} // namespace orrery
