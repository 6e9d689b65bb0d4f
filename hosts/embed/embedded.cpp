#include "embedded.hpp"

#include "timeline/recorder.hpp"
#include "timeline/save.hpp"

#include <fmt/core.h>

#include <algorithm>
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
    : engine_(std::move(options)), clock_(engine_.clock().tick_rate), script_(script_of(engine_)),
      newest_(first_snapshot_number()) {
    engine_.add_listener(*this);
}

Embedded::~Embedded() {
    try {
        end_recording();
    } catch (const std::exception& failure) {
        engine_.kernel().log.write(LogLevel::error, "", failure.what());
    }
    engine_.remove_listener(*this);
}

void Embedded::step() {
    engine_.check_between_ticks("step");
    try {
        engine_.step();
    } catch (const Error& error) {
        fault_ = error.what();
        throw;
    }
    forget_old_commands();
}

void Embedded::forget_old_commands() {
    std::size_t oldest = engine_.journal().applied();
    for (const auto& [number, moment] : moments_) {
        if (moment.in_journal) {
            oldest = std::min(oldest, moment.place.commands);
        }
    }
    engine_.forget_before({.journal_applied = oldest});
}

orr_snapshot Embedded::snapshot() {
    engine_.check_exact("take a snapshot");
    Moment moment{engine_.snapshot(), now(), script_};
    moments_.emplace(++newest_, std::move(moment));
    return newest_;
}

void Embedded::restore(orr_snapshot number) {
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
        engine_.remove_listener(*recorder_);
        recorder_.reset();
    }
}

void Embedded::record(const std::filesystem::path& file) {
    if (recorder_ != nullptr) {
        throw Error("a recording is under way; end it first");
    }
    recorder_ = std::make_unique<Recorder>(engine_, file);
    recording_start_ = now();
    engine_.add_listener(*recorder_);
}

void Embedded::end_recording() {
    if (const std::unique_ptr<Recorder> recorder = std::move(recorder_)) {
        engine_.remove_listener(*recorder);
        recorder->finish(engine_, fault_);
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
