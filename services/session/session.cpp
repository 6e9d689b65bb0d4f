#include "session.hpp"

#include "netplay/netplay.hpp"
#include "timeline/history.hpp"
#include "timeline/save.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace orrery {
namespace {

using WallClock = std::chrono::steady_clock;

/// How long one call of `advance` goes on making ticks.
constexpr auto slice = std::chrono::milliseconds(30);

/// One outlives a client that gave up on it.
constexpr std::size_t most_step_requests = 1024;

/// How long input from a peer may lie unread.
constexpr Clock::Duration longest_online_sleep = std::chrono::milliseconds(4);

} // namespace

Session::Session(Engine& engine, SessionOptions options)
    : engine_(&engine), options_(options), clock_(engine.clock().tick_rate) {
    clock_.set_paused(options_.paused);
    if (options_.history_budget) {
        history_ = std::make_unique<History>(engine, *options_.history_budget);
    }
}

Session::~Session() {
    end_requests(std::make_exception_ptr(Error("the host has stopped")));
}

History& Session::history() {
    if (history_ == nullptr) {
        throw Error("this run keeps no history");
    }
    return *history_;
}

bool Session::online() const {
    return options_.netplay != nullptr && options_.netplay->online();
}

void Session::set_action(const SetAction& action) {
    if (options_.netplay != nullptr) {
        options_.netplay->set_action(action);
    } else {
        engine_->submit(action);
    }
}

void Session::pause() {
    engine_->check_unreserved("pause");
    clock_.set_paused(true);
    end_requests(std::make_exception_ptr(
        Error(fmt::format("a pause ended the step at tick {}", engine_->tick()))));
}

void Session::set_speed(double speed) {
    engine_->check_unreserved("change the speed");
    clock_.set_speed(speed);
}

void Session::resume() {
    clock_.set_paused(false);
}

void Session::request_steps(std::uint64_t ticks, Done done) {
    engine_->check_unreserved("step");
    if (requests_.size() == most_step_requests) {
        throw Error(
            fmt::format("at most {} steps wait their turn; pause to end them", most_step_requests));
    }
    clock_.set_paused(true);
    requests_.push_back({ticks, std::move(done)});
}

void Session::seek(std::uint64_t tick, const Done& done) {
    engine_->check_unreserved("seek");
    const std::uint64_t last = history().last_tick();
    try {
        history().seek(std::min(tick, last));
    } catch (const Error&) {
        // A tick that was once made fails only after a reload, or in code that is not
        // deterministic.
        if (!engine_->faulted()) {
            throw;
        }
        history().restore_keyframe(engine_->tick() - std::min<std::uint64_t>(engine_->tick(), 1));
        pause();
        throw;
    }
    pause();
    fault_.reset();
    breakpoints_.world_jumped(*engine_);
    request_steps(tick - std::min(tick, last), done);
}

void Session::load(const Save& save) {
    load_save(*engine_, save);
    pause();
    fault_.reset();
    breakpoints_.world_jumped(*engine_);

    const double speed = clock_.speed();
    clock_ = Clock(engine_->clock().tick_rate);
    clock_.set_speed(speed);
    clock_.set_paused(true);
}

std::vector<std::string> Session::reload(const Reload& reload) {
    if (options_.netplay != nullptr) {
        options_.netplay->hang_up();
    }
    std::vector<std::string> restarted;
    try {
        restarted = engine_->reload(reload);
    } catch (const Error& error) {
        throw Error(fmt::format("nothing was reloaded: {}", error.what()));
    }
    fault_.reset();
    breakpoints_.world_jumped(*engine_);
    const Journal::Reloaded& mark = engine_->journal().reloads().back();
    engine_->kernel().log.write(
        LogLevel::info, "",
        fmt::format("reloaded {} at tick {}", fmt::join(mark.names, ", "), mark.tick));
    return restarted;
}

bool Session::play_online(const std::function<std::uint64_t(double pace)>& ticks_due) {
    stalled_ = false;
    Netplay* netplay = options_.netplay;
    if (netplay == nullptr) {
        return false;
    }
    netplay->serve();
    if (history_ != nullptr) {
        history_->set_least_reach(netplay->online() ? 2 * NetSettings::widest_window : 0);
    }
    if (!netplay->online()) {
        return false;
    }

    // A guest's new world may have another tick rate.
    if (netplay->status().state == ORR_NET_WAITING) {
        clock_ = Clock(engine_->clock().tick_rate);
        fault_.reset();
        end_requests(std::make_exception_ptr(Error("a match has begun")));
    }
    stalled_ = !netplay->play(ticks_due(netplay->pace()), options_.last_tick, [this] {
        for (const std::function<void()>& observer : observers_) {
            observer();
        }
    });
    // With no history, nothing else bounds the journal of a match that goes on and on.
    if (history_ == nullptr) {
        netplay->forget_commands();
    }
    std::erase_if(tasks_, [](const std::function<bool()>& task) { return task(); });
    return true;
}

void Session::advance(Clock::Duration elapsed) {
    if (play_online([&](double pace) {
            return clock_.advance(std::chrono::round<Clock::Duration>(elapsed * pace));
        })) {
        return;
    }
    const auto deadline = WallClock::now() + slice;
    // Ticks that do not fit the slice are dropped: a world too heavy for real time runs slower.
    std::uint64_t due = requests_.empty() ? clock_.advance(elapsed) : 0;
    for (; due > 0 && !paused() && !finished() && WallClock::now() < deadline; --due) {
        step();
    }
    serve_requests();
}

void Session::advance_frame(std::uint32_t frames_per_second) {
    if (play_online([&](double /*pace*/) { return clock_.advance_frame(frames_per_second); })) {
        return;
    }
    std::uint64_t due = requests_.empty() ? clock_.advance_frame(frames_per_second) : 0;
    for (; due > 0 && !paused() && !finished(); --due) {
        step();
    }
    serve_requests();
}

void Session::serve_requests() {
    std::erase_if(tasks_, [](const std::function<bool()>& task) { return task(); });

    const auto deadline = WallClock::now() + slice;
    while (!requests_.empty()) {
        if (requests_.front().remaining == 0) {
            const Done done = std::move(requests_.front().done);
            requests_.pop_front();
            if (done) {
                done(nullptr);
            }
        } else if (finished()) {
            end_requests(std::make_exception_ptr(
                Error(fmt::format("the run ended at tick {}", engine_->tick()))));
        } else if (WallClock::now() < deadline) {
            --requests_.front().remaining;
            step();
        } else {
            return;
        }
    }
}

void Session::step() {
    attempt([this] { engine_->step(); });
}

const System* Session::step_system() {
    pause();
    const System* system = nullptr;
    if (!attempt([&] { system = engine_->step_system(); })) {
        throw Fault(*fault_);
    }
    return system;
}

bool Session::attempt(const std::function<void()>& work) {
    // A tick cannot be undone if a module keeps state that a snapshot misses. A snapshot on every
    // tick would stall a device, so then history serves.
    if (!engine_->mid_tick()) {
        if (options_.netplay != nullptr) {
            options_.netplay->resume_offline();
        }
        const bool can_undo = options_.survives_faults && engine_->inexact_module() == nullptr;
        const bool by_snapshot = can_undo && !engine_->has_tables_on_device();
        before_tick_ = by_snapshot ? engine_->snapshot() : Engine::Snapshot{};
        undo_to_ =
            by_snapshot || (can_undo && history_) ? std::optional(engine_->tick()) : std::nullopt;
    }
    try {
        const Listening listening(*engine_, breakpoints_);
        work();
    } catch (const Error& error) {
        if (!undo_to_) {
            throw;
        }
        // An error that is no fault comes from a scripted command which this world cannot take.
        const auto* fault = dynamic_cast<const Fault*>(&error);
        fault_ = fault != nullptr
                     ? *fault
                     : Fault(error.what(), ORR_VIOLATION_NONE,
                             {.tick = engine_->tick() + 1, .module = std::string(journal_module)});
        if (before_tick_.world) {
            engine_->restore(before_tick_);
        } else {
            history_->restore_keyframe(*undo_to_);
            history_->seek(*undo_to_);
        }
        engine_->kernel().log.write(LogLevel::error, "",
                                    fmt::format("{}; paused with that tick undone", error.what()));
        clock_.set_paused(true);
        end_requests(std::make_exception_ptr(*fault_));
        return false;
    }
    fault_.reset();
    if (!engine_->mid_tick()) {
        tick_made();
    }
    return true;
}

void Session::tick_made() {
    before_tick_ = {};
    if (breakpoints_.hit()) {
        clock_.set_paused(true);
        end_requests(nullptr);
    }
    for (const std::function<void()>& observer : observers_) {
        observer();
    }
}

void Session::end_requests(const std::exception_ptr& reason) {
    for (const Request& request : std::exchange(requests_, {})) {
        if (request.done) {
            request.done(reason);
        }
    }
}

std::optional<Clock::Duration> Session::idle_time() const {
    if (!requests_.empty() || !tasks_.empty()) {
        return Clock::Duration{};
    }
    if (online()) {
        return std::min(clock_.until_next_tick(), longest_online_sleep);
    }
    return paused() ? std::nullopt : std::optional(clock_.until_next_tick());
}

bool Session::finished() const {
    return quit_ || (options_.last_tick && !online() && !engine_->mid_tick() &&
                     engine_->tick() >= *options_.last_tick);
}

} // namespace orrery
