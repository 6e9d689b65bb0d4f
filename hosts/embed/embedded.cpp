#include "embedded.hpp"

#include "timeline/recorder.hpp"
#include "timeline/save.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

namespace orrery::embedding {
namespace {

std::shared_ptr<const Script> script_of(const Engine& engine) {
    const auto entries = engine.lasting_script();
    return std::make_shared<const Script>(entries.begin(), entries.end());
}

/// Each engine numbers its snapshots from a place of its own, so that it refuses another's.
orr_snapshot first_snapshot_number() {
    return orr_snapshot{std::random_device()()} << 31U;
}

} // namespace

Embedded::Embedded(EngineOptions options)
    : engine_(net_offer_.in(std::move(options))), netplay_(net_offer_, engine_, {}),
      clock_(engine_.clock().tick_rate), script_(script_of(engine_)),
      newest_(first_snapshot_number()) {
    engine_.add_listener(*this);
    netplay_.events().began = [this](std::uint64_t /*start_tick*/, bool replaced) {
        if (replaced && recorder_ != nullptr) {
            netplay_.set_recorder(nullptr);
            std::exchange(recorder_, nullptr)->keep_aside(engine_.kernel().log);
            record(recording_file_);
        }
    };
    netplay_.events().ended = [this](const MatchEnd& end) {
        last_tick_of_match_.reset();
        match_faulted_ = end.outcome == Outcome::game_faulted;
    };
}

Embedded::~Embedded() {
    try {
        netplay_.leave();
        end_recording();
    } catch (const std::exception& failure) {
        engine_.kernel().log.write(LogLevel::error, "", failure.what());
    }
    engine_.remove_listener(*this);
}

void Embedded::step() {
    engine_.check_unreserved("step");
    engine_.check_between_ticks("step");
    netplay_.resume_offline();
    try {
        engine_.step();
    } catch (const Error& error) {
        fault_ = error.what();
        throw;
    }
    forget_old_commands();
}

std::uint64_t Embedded::begin_frame(Clock::Duration elapsed) {
    engine_.check_between_ticks("step");
    netplay_.serve();
    stalled_ = false;
    return clock_.advance(std::chrono::round<Clock::Duration>(elapsed * netplay_.pace()));
}

std::uint32_t Embedded::play(std::uint64_t ticks_due) {
    std::uint32_t made = 0;
    stalled_ = !netplay_.play(ticks_due, last_tick_of_match_, [&] { ++made; });
    if (std::exchange(match_faulted_, false)) {
        step();
    }
    forget_old_commands();
    return made;
}

void Embedded::start_match(const orr_match_options& options, bool hosts) {
    if (std::isnan(options.timeout_seconds) || options.timeout_seconds < 0 ||
        options.timeout_seconds > 60) {
        throw Error(fmt::format("a timeout is up to 60 seconds, not {}", options.timeout_seconds));
    }
    NetSettings settings{.window = options.rollback_window,
                         .watches = options.spectates != 0,
                         .sim = netplay::parse_net_sim(view(options.sim)),
                         .report_folder = view(options.report_folder)};
    if (options.input_delay != nullptr) {
        settings.input_delay = *options.input_delay;
    }
    if (options.timeout_seconds != 0) {
        settings.timeout = std::chrono::round<Clock::Duration>(
            std::chrono::duration<double>(options.timeout_seconds));
    }
    netplay_.settings() = settings;

    const std::string address(view(options.address));
    hosts ? netplay_.host(address, options.players != 0 ? options.players : 2)
          : netplay_.join(address);
    last_tick_of_match_ = options.last_tick != 0 ? std::optional(options.last_tick) : std::nullopt;
}

/// It looks at every snapshot, so it waits for as many steps as there are of those.
void Embedded::forget_old_commands() {
    if (++steps_since_forgetting_ < moments_.size()) {
        return;
    }
    steps_since_forgetting_ = 0;
    std::size_t oldest = SIZE_MAX;
    for (const auto& [number, moment] : moments_) {
        if (moment.in_journal) {
            oldest = std::min(oldest, moment.place.commands);
        }
    }
    netplay_.forget_commands(oldest);
}

orr_snapshot Embedded::snapshot() {
    engine_.check_unreserved("take a snapshot");
    engine_.check_exact("take a snapshot");
    Moment moment{engine_.snapshot(), now(), script_};
    moments_.emplace(++newest_, std::move(moment));
    return newest_;
}

void Embedded::restore(orr_snapshot number) {
    engine_.check_unreserved("restore a snapshot");
    const auto found = moments_.find(number);
    if (found == moments_.end()) {
        throw Error("the snapshot was released, or is not one of this engine's");
    }
    Moment& moment = found->second;
    if (!moment.in_journal || moment.place < recording_start_) {
        end_recording_with_warning();
    }

    engine_.restore(moment.snapshot);
    fault_.clear();
    if (!moment.in_journal) {
        engine_.replace_world([](Engine&) {}, *moment.script);
        moment = {engine_.snapshot(), now(), script_};
    }
}

void Embedded::load(const Save& save) {
    load_save(engine_, save);

    // The recorder has ended its file, and logged any failure.
    if (recorder_ != nullptr) {
        netplay_.set_recorder(nullptr);
        recorder_.reset();
    }
}

void Embedded::record(const std::filesystem::path& file) {
    if (recorder_ != nullptr) {
        throw Error("a recording is under way; end it first");
    }
    netplay_.at_confirmed([&] {
        recorder_ = std::make_unique<Recorder>(engine_, file);
        recording_start_ = now();
    });
    recording_file_ = file;
    netplay_.set_recorder(recorder_.get());
}

void Embedded::end_recording() {
    if (const std::unique_ptr<Recorder> recorder = std::move(recorder_)) {
        netplay_.set_recorder(nullptr);
        netplay_.at_confirmed([&] { recorder->finish(engine_, fault_); });
    }
}

void Embedded::end_recording_with_warning() {
    if (recorder_ != nullptr) {
        Log& log = engine_.kernel().log;
        log.write(LogLevel::warning, "",
                  fmt::format("the recording ends at tick {}, because the world goes to a moment "
                              "that it does not hold",
                              engine_.tick()));
        try {
            end_recording();
        } catch (const Error& failure) {
            log.write(LogLevel::error, "", failure.what());
        }
    }
}

void Embedded::future_dropped(Engine& /*engine*/) {
    for (auto& [number, moment] : moments_) {
        moment.in_journal = moment.in_journal && moment.place <= now();
    }
}

void Embedded::world_replaced(Engine& /*engine*/) {
    for (auto& [number, moment] : moments_) {
        moment.in_journal = false;
    }
    script_ = script_of(engine_);
    clock_ = Clock(engine_.clock().tick_rate);
}

} // namespace orrery::embedding
