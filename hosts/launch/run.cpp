#include "run.hpp"

#include "inspection/server.hpp"
#include "kernel/files.hpp"
#include "program/stop_signal.hpp"
#include "reflection/tagged_value.hpp"
#include "timeline/history.hpp"
#include "timeline/recorder.hpp"
#include "timeline/save.hpp"
#include "verification/replay_check.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

namespace orrery {
namespace {

EngineOptions prepared(EngineOptions options, Run::Pace pace) {
    catch_stop_signals();
    // A run in real time may well outlast a build of one of its modules.
    options.copies_modules = pace == Run::Pace::real_time;
    return options;
}

/// Where the recording is written as the run goes.
std::string recording_draft(const RunOptions& options) {
    const bool renews = std::ranges::any_of(options.sources, [&](const std::string& source) {
        return same_file(source, options.record);
    });
    return renews ? options.record + ".new" : options.record;
}

bool survives_faults(const RunOptions& options, Run::Pace pace) {
    return pace == Run::Pace::real_time && !options.ticks;
}

/// A remote client can go back, and so must a run that undoes a fault while a table is on a device.
std::optional<std::size_t> history_budget(const RunOptions& options, Run::Pace pace) {
    if (options.server.address.empty() && !survives_faults(options, pace)) {
        return std::nullopt;
    }
    return options.history_mebibytes ? *options.history_mebibytes << 20U : History::default_budget;
}

/// Null for a script's variable that is not set.
Value final_value(const Engine& engine, const std::string& path) {
    try {
        return engine.get(path);
    } catch (const Unset&) {
        return {};
    }
}

} // namespace

Run::RunningWorld::RunningWorld(const RunOptions& options, EngineOptions engine_options, Pace pace)
    : engine(prepared(net_offer.in(std::move(engine_options)), pace)),
      netplay(net_offer, engine, options.net.settings()), checks(options.checks, engine),
      session(engine, {.paused = options.paused,
                       .last_tick = options.ticks ? std::optional(engine.tick() + *options.ticks)
                                                  : std::nullopt,
                       .survives_faults = survives_faults(options, pace),
                       .history_budget = history_budget(options, pace),
                       .netplay = &netplay}) {}

Run::Run(RunOptions options, EngineOptions engine_options, const Output& output, Pace pace,
         Photographer photographer)
    : options_(std::move(options)), output_(&output), crash_report_(output.json()),
      junit_(options_.checks.junit, title_of(engine_options.scene)), pace_(pace),
      world_(first_world(std::move(engine_options))),
      is_one_match_(options_.net.asks_for_match() && (options_.ticks || pace == Pace::flat_out)) {
    follow_world();
    for (const std::string& path : options_.gets) {
        if (!world_->engine.options().find(path)) {
            about("--get", [&] { world_->engine.reader().check(parse_path(path)); });
        }
    }
    if (!options_.save.empty()) {
        check_writable(options_.save);
    }
    if (same_file(options_.save, options_.record)) {
        throw Error("--save and --record name the same file");
    }
    // The recording is opened last, so that bad input leaves an earlier one as it was.
    listen(std::move(photographer));
    open_match();
    start_recording();
    if (server_ != nullptr) {
        if (!options_.address_file.empty()) {
            replace_file(options_.address_file, server_->address() + '\n');
        }
        world_->engine.kernel().log.write(LogLevel::info, "", "listening on " + server_->address());
    }
}

Run::~Run() {
    world_->netplay.set_recorder(nullptr);
}

/// A startup system may fail or crash too.
std::unique_ptr<Run::RunningWorld> Run::first_world(EngineOptions engine_options) {
    crash_report_.on_crash(
        [this](const std::string& crash) { junit_.write({fault_check(crash)}); });
    try {
        return std::make_unique<RunningWorld>(
            options_, crash_report_.watching(std::move(engine_options)), pace_);
    } catch (const Fault& fault) {
        junit_.write({fault_check(fault.what())});
        throw;
    }
}

void Run::start_recording() {
    if (!options_.record.empty()) {
        world_->netplay.set_recorder(nullptr);
        if (const std::unique_ptr<Recorder> earlier = std::move(recorder_)) {
            earlier->keep_aside(world_->engine.kernel().log);
        }
        recorder_ = std::make_unique<Recorder>(world_->engine, recording_draft(options_));
        world_->netplay.set_recorder(recorder_.get());
    }
}

void Run::replace(EngineOptions engine_options, const std::function<void()>& let_go) {
    world_->engine.check_unreserved("open another world");
    std::unique_ptr<RunningWorld> next;
    try {
        next = std::make_unique<RunningWorld>(
            options_, crash_report_.watching(std::move(engine_options)), pace_);
    } catch (const Error&) {
        crash_report_.starting(world_->engine);
        throw;
    }
    let_go();
    world_->netplay.leave();
    world_->netplay.set_recorder(nullptr);
    std::swap(world_, next);
    world_->session.pause();
    follow_world();
    if (server_ != nullptr) {
        server_->attach(world_->session);
    }
    has_other_world_ = true;
    try {
        start_recording();
    } catch (const std::runtime_error& error) {
        world_->engine.kernel().log.write(LogLevel::error, "",
                                          fmt::format("nothing is recorded: {}", error.what()));
    }
}

/// In a match, the checks and the recording go by confirmed ticks.
void Run::follow_world() {
    world_->session.on_tick([this] {
        if (!world_->netplay.online()) {
            after_tick();
        }
    });
    Netplay::Events& events = world_->netplay.events();
    events.began = [this](std::uint64_t start_tick, bool replaced) {
        if (replaced) {
            start_recording();
        }
        if (replaced && options_.ticks) {
            world_->session.set_last_tick(start_tick + *options_.ticks);
        }
    };
    if (options_.hash_every || !options_.checks.asserts.empty()) {
        events.confirmed = [this] {
            after_tick();
            return !assertion_broken_;
        };
    }
    events.ended = [this](const MatchEnd& end) { match_ended(end); };
}

void Run::open_match() {
    const NetOptions& net = options_.net;
    if (net.asks_for_match() && options_.paused) {
        throw Error("--paused: a match cannot be paused");
    }
    if (!net.host.empty()) {
        const auto players = static_cast<std::uint32_t>(net.players.value_or(2));
        about("--net-host", [&] { world_->netplay.host(net.host, players); });
    } else if (!net.join.empty()) {
        about("--net-join", [&] { world_->netplay.join(net.join); });
    }
    if (!net.address_file.empty()) {
        replace_file(net.address_file, std::string(view(world_->netplay.status().address)) + '\n');
    }
}

void Run::match_ended(const MatchEnd& end) {
    if (!is_one_match_) {
        return;
    }
    match_end_ = end;
    if (end.outcome == Outcome::game_faulted) {
        world_->session.set_last_tick(world_->engine.tick() + 1);
    } else {
        world_->session.quit();
    }
}

void Run::listen(Photographer photographer) {
    const ServerOptions& server = options_.server;
    if (!server.address.empty()) {
        server_ =
            std::make_unique<InspectionServer>(world_->session, server, std::move(photographer));
    } else if (server.read_only || !(options_.address_file + server.token_file +
                                     server.certificate_file + server.key_file)
                                        .empty()) {
        throw Error("--addr-file, --read-only, --token-file and the TLS options mean nothing "
                    "without --listen");
    }
}

void Run::serve(Clock::Duration patience) {
    if (options_.watch) {
        world_->watch.poll();
    }
    if (server_ != nullptr) {
        server_->serve(patience);
    } else {
        std::this_thread::sleep_for(patience);
    }
}

Outcome Run::play(const std::function<void()>& frame, const std::function<void()>& at_end) {
    try {
        check_tick();
        while (!world_->session.finished() && !stop_requested()) {
            frame();
        }
        const bool was_interrupted =
            stop_requested() && options_.ticks && !world_->session.finished();
        world_->netplay.leave();
        if (world_->engine.mid_tick()) {
            world_->session.step();
        }
        keep_results(was_interrupted);
        if (was_interrupted) {
            throw Interrupted(fmt::format("interrupted at tick {}", world_->engine.tick()));
        }
        if (at_end) {
            at_end();
        }
    } catch (const Fault& fault) {
        world_->netplay.leave();
        fmt::print(stderr, "{}\n", fault.what());
        if (recorder_ != nullptr) {
            recorder_->finish(world_->engine, fault.what());
        }
        return report(fault);
    }
    return report(world_->session.fault());
}

void Run::keep_results(bool was_interrupted) {
    if (!options_.save.empty()) {
        write_save(world_->engine, options_.save);
    }
    if (recorder_ != nullptr) {
        const std::optional<Fault>& fault = world_->session.fault();
        final_checks_ = world_->checks.finish(was_interrupted || ended_early(fault));
        fault ? recorder_->finish(world_->engine, fault->what())
              : recorder_->finish(world_->engine, ending_of(world_->checks));
    }
}

void Run::renew_recording(bool succeeded) const {
    const std::string draft = recording_draft(options_);
    if (draft == options_.record) {
        return;
    }
    if (succeeded && !has_other_world_) {
        std::filesystem::rename(draft, options_.record);
    } else {
        fmt::print(stderr, "{} is as it was; this run is in {}\n", options_.record, draft);
    }
}

void Run::after_tick() {
    if (options_.hash_every && world_->engine.tick() % *options_.hash_every == 0) {
        output_->print(status(), status_line());
    }
    check_tick();
}

void Run::check_tick() {
    extra_failure_ = extra_ ? extra_->check_tick() : "";
    if (!world_->checks.check_tick() || !extra_failure_.empty()) {
        assertion_broken_ = true;
        world_->session.quit();
    }
}

Value Run::status() const {
    return Value::Table{{"tick", world_->engine.tick()},
                        {"entities", world_->engine.entity_count()},
                        {"hash", hash_text(world_->engine.hash())}};
}

std::string Run::status_line() const {
    return fmt::format("tick {}  entities {}  hash {}\n", world_->engine.tick(),
                       world_->engine.entity_count(), hash_text(world_->engine.hash()));
}

bool Run::ended_early(const std::optional<Fault>& fault) const {
    return fault || assertion_broken_ || (match_end_ && !match_end_->message.empty());
}

std::vector<CheckResult> Run::finish_checks(const std::optional<Fault>& fault) {
    std::vector<CheckResult> results =
        final_checks_ ? *final_checks_ : world_->checks.finish(ended_early(fault));
    for (const CheckResult& result : results) {
        if (!result.failure.empty()) {
            fmt::print(stderr, "{}: {}\n", result.name, result.failure);
        }
    }
    if (extra_) {
        results.insert(results.begin(), {extra_->name, extra_failure_});
    }
    if (match_end_) {
        results.insert(results.begin(), {"plays the match to its end", match_end_->message});
    }
    results.insert(results.begin(), fault_check(fault ? fault->what() : ""));
    junit_.write(results);
    return results;
}

Outcome Run::report(const std::optional<Fault>& fault) {
    const std::vector<CheckResult> checks = finish_checks(fault);
    const bool ok = std::ranges::all_of(checks, &std::string::empty, &CheckResult::failure);
    renew_recording(ok);

    Value object = status();
    Value values = Value::Table{};
    const bool just_printed = options_.hash_every && world_->engine.tick() != 0 &&
                              world_->engine.tick() % *options_.hash_every == 0;
    std::string text = fault || just_printed ? "" : status_line();
    for (const std::string& path : fault ? std::vector<std::string>{} : options_.gets) {
        values.set(path, about("--get", [&] { return final_value(world_->engine, path); }));
        text += fmt::format("{} = {}\n", path, to_text(*values.find(path)));
    }
    object.set("ok", ok);
    object.set("values", values);
    object.set("checks", to_value(checks));
    if (fault) {
        object.set("error", fault->what());
        object.set("fault", to_value(fault->blame()));
    }
    if (match_end_) {
        object.set("match", to_value(*match_end_, world_->netplay.counts()));
    }
    if (extra_) {
        extra_->describe(object, text);
    }
    output_->print(object, text);

    if (fault) {
        return Outcome::game_faulted;
    }
    if (match_end_ && match_end_->outcome != Outcome::success) {
        return match_end_->outcome;
    }
    return ok ? Outcome::success : Outcome::check_failed;
}

} // namespace orrery
