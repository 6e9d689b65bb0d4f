#pragma once

#include "breakpoints.hpp"

#include "engine/engine.hpp"
#include "kernel/clock.hpp"

#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace orrery {

class History;
class Netplay;
struct Save;

struct SessionOptions {
    bool paused = false;

    /// The session finishes when the world comes to this tick.
    std::optional<std::uint64_t> last_tick;

    /// Whether a fault undoes its tick and pauses, so that someone can look. Otherwise it is
    /// thrown.
    bool survives_faults = false;

    /// The bytes that keyframes and the journal may take. With none, no history is kept.
    std::optional<std::size_t> history_budget;

    /// While it has a match, that makes the ticks, and the session refuses to be steered.
    Netplay* netplay = nullptr;
};

/// Decides when an engine steps: by the clock, on request, or not at all. The window and the remote
/// service steer the same one.
class Session {
public:
    /// Gets null once the request is over, or else the reason why it failed.
    using Done = std::function<void(std::exception_ptr)>;

    Session(Engine& engine, SessionOptions options);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;
    ~Session();

    Engine& engine() { return *engine_; }
    Breakpoints& breakpoints() { return breakpoints_; }
    [[nodiscard]] const Clock& clock() const { return clock_; }
    [[nodiscard]] bool paused() const { return clock_.paused(); }

    /// Whether a match is under way or being set up.
    [[nodiscard]] bool online() const;

    /// Where presentation stands between the tick before (0) and the last (1).
    [[nodiscard]] float fraction() const { return stalled_ ? 1 : clock_.fraction(); }

    /// Submits an action. In a match, it is the local player's.
    void set_action(const SetAction& action);

    void set_last_tick(std::optional<std::uint64_t> tick) { options_.last_tick = tick; }

    /// Whether a request to step is under way.
    [[nodiscard]] bool stepping() const { return !requests_.empty(); }

    /// Throws if none is kept.
    History& history();

    /// Null if none is kept.
    History* kept_history() { return history_.get(); }

    /// Also ends the requests to step that are under way.
    void pause();
    void resume();
    void set_speed(double speed);

    /// Pauses, and has the next calls of `advance` make that many ticks, or fewer if a breakpoint
    /// is hit.
    void request_steps(std::uint64_t ticks, Done done = {});

    /// Pauses, and goes to a tick: at once within history, and past its end by a request to step.
    void seek(std::uint64_t tick, const Done& done = {});

    /// Pauses, and runs the next system. Throws its fault.
    const System* step_system();

    /// Pauses, and puts the save's world in place of this one. If it throws, nothing has changed.
    void load(const Save& save);

    /// As `Engine::reload`, and logs the outcome. A session that a fault had paused stays paused.
    std::vector<std::string> reload(const Reload& reload);

    /// Calls `task` once in each `advance`, until it returns true. It is for work too long for one.
    void run_in_slices(std::function<bool()> task) { tasks_.push_back(std::move(task)); }

    /// A function to call after each tick that the session makes, and not for those that a seek
    /// makes again.
    void on_tick(std::function<void()> observer) { observers_.push_back(std::move(observer)); }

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

    /// Runs `work`, which is all or part of a tick. Returns false if a fault undid the tick.
    bool attempt(const std::function<void()>& work);
    void tick_made();

    /// Returns false if there is no match, so that the session makes its own ticks.
    bool play_online(const std::function<std::uint64_t(double pace)>& ticks_due);
    void serve_requests();
    void end_requests(const std::exception_ptr& reason);

    Engine* engine_;
    SessionOptions options_;
    Clock clock_;
    std::unique_ptr<History> history_;
    Breakpoints breakpoints_;
    std::deque<Request> requests_;
    std::vector<std::function<bool()>> tasks_;
    std::vector<std::function<void()>> observers_;
    Engine::Snapshot before_tick_;
    std::optional<std::uint64_t> undo_to_; ///< The tick that a fault goes back to, if it can.
    std::optional<Fault> fault_;
    bool quit_ = false;
    bool stalled_ = false; ///< A tick is due, and the match waits for a peer.
};

} // namespace orrery
