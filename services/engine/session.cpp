#include "session.hpp"

#include <fmt/core.h>

#include <utility>

namespace orrery {
namespace {

using WallClock = std::chrono::steady_clock;

/// How long one call of `advance` goes on making ticks.
constexpr auto slice = std::chrono::milliseconds(30);

} // namespace

Session::Session(Engine& engine, SessionOptions options)
    : engine_(&engine), options_(std::move(options)), clock_(engine.clock().tick_rate) {
    clock_.set_paused(options_.paused);
}

Session::~Session() {
    end_requests(std::make_exception_ptr(Error("the host has stopped")));
}

void Session::pause() {
    clock_.set_paused(true);
    end_requests(std::make_exception_ptr(
        Error(fmt::format("a pause ended the step at tick {}", engine_->tick()))));
}

void Session::resume() {
    clock_.set_paused(false);
}

void Session::request_steps(std::uint64_t ticks, Done done) {
    clock_.set_paused(true);
    requests_.push_back({ticks, std::move(done)});
}

void Session::advance(Clock::Duration elapsed) {
    const auto deadline = WallClock::now() + slice;
    // Ticks that do not fit the slice are dropped: a world too heavy for real time runs slower.
    std::uint64_t due = requests_.empty() ? clock_.advance(elapsed) : 0;
    for (; due > 0 && !paused() && !finished() && WallClock::now() < deadline; --due) {
        step();
    }
    serve_requests();
}

void Session::advance_frame(std::uint32_t frames_per_second) {
    std::uint64_t due = requests_.empty() ? clock_.advance_frame(frames_per_second) : 0;
    for (; due > 0 && !paused() && !finished(); --due) {
        step();
    }
    serve_requests();
}

void Session::serve_requests() {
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
    const Engine::Snapshot before =
        options_.survives_faults ? engine_->snapshot() : Engine::Snapshot{};
    try {
        engine_->step();
        fault_.reset();
    } catch (const Fault& fault) {
        if (!options_.survives_faults) {
            throw;
        }
        engine_->restore(before);
        engine_->kernel().log.write(LogLevel::error, "",
                                    fmt::format("{}; paused with that tick undone", fault.what()));
        fault_ = fault;
        clock_.set_paused(true);
        end_requests(std::current_exception());
        return;
    }
    if (options_.after_tick) {
        options_.after_tick();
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
    if (!requests_.empty()) {
        return Clock::Duration{};
    }
    return paused() ? std::nullopt : std::optional(clock_.until_next_tick());
}

bool Session::finished() const {
    return quit_ || (options_.last_tick && engine_->tick() >= *options_.last_tick);
}

} // namespace orrery
