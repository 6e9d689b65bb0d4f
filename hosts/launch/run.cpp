#include "run.hpp"

#include "inspection/server.hpp"
#include "kernel/files.hpp"
#include "program/stop_signal.hpp"
#include "reflection/tagged_value.hpp"
#include "timeline/history.hpp"
#include "timeline/recorder.hpp"
#include "timeline/save.hpp"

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

Run::Run(RunOptions options, EngineOptions engine_options, const Output& output, Pace pace,
         Photographer photographer)
    : options_(std::move(options)), output_(&output), crash_report_(output.json()),
      engine_(crash_report_.watching(prepared(net_offer_.in(std::move(engine_options)), pace))),
      netplay_(net_offer_, engine_, options_.net.settings()), checks_(options_.checks, engine_),
      session_(engine_,
               {.paused = options_.paused,
                .last_tick =
                    options_.ticks ? std::optional(engine_.tick() + *options_.ticks) : std::nullopt,
                .survives_faults = survives_faults(options_, pace),
                .history_budget = history_budget(options_, pace),
                .netplay = &netplay_}),
      is_one_match_(options_.net.asks_for_match() && (options_.ticks || pace == Pace::flat_out)) {
    session_.on_tick([this] {
        if (!netplay_.online()) {
            after_tick();
        }
    });
    for (const std::string& path : options_.gets) {
        if (!engine_.options().find(path)) {
            about("--get", [&] { engine_.reader().check(parse_path(path)); });
        }
    }
    if (!options_.save.empty()) {
        check_writable(options_.save);
    }
    if (same_file(options_.save, options_.record)) {
        throw Error("--save and --record name the same file");
    }
    if (!options_.checks.junit.empty()) {
        crash_report_.on_crash([this](const std::string& crash) {
            write_junit(options_.checks.junit, title_of(engine_.scene()),
                        {{"runs without a fault", crash}});
        });
    }
    // The recording is opened last, so that bad input leaves an earlier one as it was.
    listen(std::move(photographer));
    follow_matches();
    open_match();
    start_recording();
    if (server_ != nullptr) {
        if (!options_.address_file.empty()) {
            replace_file(options_.address_file, server_->address() + '\n');
        }
        engine_.kernel().log.write(LogLevel::info, "", "listening on " + server_->address());
    }
}

Run::~Run() {
    netplay_.set_recorder(nullptr);
}

void Run::start_recording() {
    if (!options_.record.empty()) {
        netplay_.set_recorder(nullptr);
        recorder_.reset();
        recorder_ = std::make_unique<Recorder>(engine_, recording_draft(options_));
        netplay_.set_recorder(recorder_.get());
    }
}

/// In a match, the checks and the recording go by confirmed ticks.
void Run::follow_matches() {
    Netplay::Events& events = netplay_.events();
    events.began = [this](std::uint64_t start_tick, bool replaced) {
        if (replaced) {
            start_recording();
        }
        if (replaced && options_.ticks) {
            session_.set_last_tick(start_tick + *options_.ticks);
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
        about("--net-host", [&] { netplay_.host(net.host, players); });
    } else if (!net.join.empty()) {
        about("--net-join", [&] { netplay_.join(net.join); });
    }
    if (!net.address_file.empty()) {
        replace_file(net.address_file, std::string(view(netplay_.status().address)) + '\n');
    }
}

void Run::match_ended(const MatchEnd& end) {
    if (!is_one_match_) {
        return;
    }
    match_end_ = end;
    if (end.outcome == Outcome::game_faulted) {
        session_.set_last_tick(engine_.tick() + 1);
    } else {
        session_.quit();
    }
}

void Run::listen(Photographer photographer) {
    const ServerOptions& server = options_.server;
    if (!server.address.empty()) {
        server_ = std::make_unique<InspectionServer>(session_, server, std::move(photographer));
    } else if (server.read_only || !(options_.address_file + server.token_file +
                                     server.certificate_file + server.key_file)
                                        .empty()) {
        throw Error("--addr-file, --read-only, --token-file and the TLS options mean nothing "
                    "without --listen");
    }
}

void Run::serve(Clock::Duration patience) {
    if (options_.watch) {
        watch_.poll();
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
        while (!session_.finished() && !stop_requested()) {
            frame();
        }
        const bool was_interrupted = stop_requested() && options_.ticks && !session_.finished();
        netplay_.leave();
        if (engine_.mid_tick()) {
            session_.step();
        }
        keep_results();
        if (was_interrupted) {
            throw Interrupted(fmt::format("interrupted at tick {}", engine_.tick()));
        }
        if (at_end) {
            at_end();
        }
    } catch (const Fault& fault) {
        netplay_.leave();
        fmt::print(stderr, "{}\n", fault.what());
        if (recorder_ != nullptr) {
            recorder_->finish(engine_, fault.what());
        }
        return report(fault);
    }
    return report(session_.fault());
}

void Run::keep_results() {
    if (!options_.save.empty()) {
        write_save(engine_, options_.save);
    }
    if (recorder_ != nullptr) {
        recorder_->finish(engine_, session_.fault() ? session_.fault()->what() : "");
    }
}

void Run::after_tick() {
    if (options_.hash_every && engine_.tick() % *options_.hash_every == 0) {
        output_->print(status(), status_line());
    }
    check_tick();
}

void Run::check_tick() {
    extra_failure_ = extra_ ? extra_->check_tick() : "";
    if (!checks_.check_tick() || !extra_failure_.empty()) {
        assertion_broken_ = true;
        session_.quit();
    }
}

Value Run::status() const {
    return Value::Table{{"tick", engine_.tick()},
                        {"entities", engine_.entity_count()},
                        {"hash", hash_text(engine_.hash())}};
}

std::string Run::status_line() const {
    return fmt::format("tick {}  entities {}  hash {}\n", engine_.tick(), engine_.entity_count(),
                       hash_text(engine_.hash()));
}

std::vector<CheckResult> Run::finish_checks(const std::optional<Fault>& fault) {
    std::vector<CheckResult> results =
        checks_.finish(fault || assertion_broken_ || (match_end_ && !match_end_->message.empty()));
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
    results.insert(results.begin(), {"runs without a fault", fault ? fault->what() : ""});
    if (!options_.checks.junit.empty()) {
        write_junit(options_.checks.junit, title_of(engine_.scene()), results);
    }
    return results;
}

Outcome Run::report(const std::optional<Fault>& fault) {
    Value::List checks;
    bool ok = true;
    for (const CheckResult& result : finish_checks(fault)) {
        const bool passed = result.failure.empty();
        checks.emplace_back(Value::Table{{"check", result.name},
                                         {"ok", passed},
                                         {"failure", passed ? Value() : Value(result.failure)}});
        ok = ok && passed;
    }

    if (const std::string draft = recording_draft(options_); draft != options_.record) {
        if (ok) {
            std::filesystem::rename(draft, options_.record);
        } else {
            fmt::print(stderr, "{} is as it was; this run is in {}\n", options_.record, draft);
        }
    }

    Value object = status();
    Value values = Value::Table{};
    const bool just_printed =
        options_.hash_every && engine_.tick() != 0 && engine_.tick() % *options_.hash_every == 0;
    std::string text = fault || just_printed ? "" : status_line();
    for (const std::string& path : fault ? std::vector<std::string>{} : options_.gets) {
        values.set(path, about("--get", [&] { return final_value(engine_, path); }));
        text += fmt::format("{} = {}\n", path, to_text(*values.find(path)));
    }
    object.set("ok", ok);
    object.set("values", values);
    object.set("checks", checks);
    if (fault) {
        object.set("error", fault->what());
        object.set("fault", to_value(fault->blame()));
    }
    if (match_end_) {
        object.set("match", to_value(*match_end_, netplay_.counts()));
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
