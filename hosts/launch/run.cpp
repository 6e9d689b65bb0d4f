#include "run.hpp"

#include "inspection/server.hpp"
#include "kernel/files.hpp"
#include "program/stop_signal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

namespace orrery {
namespace {

/// Rethrows the error of `body` as one of `--get`.
template <class Body> auto for_get(const Body& body) {
    try {
        return body();
    } catch (const Error& error) {
        throw Error(fmt::format("--get: {}", error.what()));
    }
}

EngineOptions after_catching_signals(EngineOptions options) {
    catch_stop_signals();
    return options;
}

} // namespace

Run::Run(RunOptions options, EngineOptions engine_options, const Output& output, Pace pace)
    : options_(std::move(options)), output_(&output),
      engine_(after_catching_signals(std::move(engine_options))), checks_(options_.checks, engine_),
      session_(engine_,
               {.paused = options_.paused,
                .last_tick =
                    options_.ticks ? std::optional(engine_.tick() + *options_.ticks) : std::nullopt,
                .survives_faults = pace == Pace::real_time && !options_.ticks,
                .after_tick = [this] { after_tick(); }}) {
    for (const std::string& path : options_.gets) {
        for_get([&] { engine_.reader().check(parse_path(path)); });
    }
    if (options_.listen.empty() && !options_.address_file.empty()) {
        throw Error("--addr-file: there is no address to write without --listen");
    }
    if (!options_.listen.empty()) {
        server_ = std::make_unique<InspectionServer>(session_, options_.listen);
        if (!options_.address_file.empty()) {
            replace_file(options_.address_file, server_->address() + '\n');
        }
        engine_.kernel().log.write(LogLevel::info, "", "listening on " + server_->address());
    }
}

Run::~Run() = default;

void Run::serve(Clock::Duration patience) {
    if (server_ != nullptr) {
        server_->serve(patience);
    } else {
        std::this_thread::sleep_for(patience);
    }
}

Outcome Run::play(const std::function<void()>& frame, const std::function<void()>& at_end) {
    try {
        assertion_broken_ = !checks_.check_tick();
        while (!session_.finished() && !assertion_broken_ && !stop_requested()) {
            frame();
        }
        if (stop_requested() && options_.ticks && !session_.finished()) {
            throw Interrupted(fmt::format("interrupted at tick {}", engine_.tick()));
        }
        if (at_end) {
            at_end();
        }
    } catch (const Fault& fault) {
        fmt::print(stderr, "{}\n", fault.what());
        return report(fault);
    }
    return report(session_.fault());
}

void Run::after_tick() {
    if (options_.hash_every && engine_.tick() % *options_.hash_every == 0) {
        output_->print(status(), status_line());
    }
    if (!checks_.check_tick()) {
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

Outcome Run::report(const std::optional<Fault>& fault) {
    const bool ended_early = fault || assertion_broken_;
    std::vector<CheckResult> results = checks_.finish(ended_early);
    Value::List checks;
    for (const CheckResult& result : results) {
        const bool passed = result.failure.empty();
        checks.emplace_back(Value::Table{{"check", result.name},
                                         {"ok", passed},
                                         {"failure", passed ? Value() : Value(result.failure)}});
        if (!passed) {
            fmt::print(stderr, "{}: {}\n", result.name, result.failure);
        }
    }
    results.insert(results.begin(), {"runs without a fault", fault ? fault->what() : ""});
    if (!options_.checks.junit.empty()) {
        write_junit(options_.checks.junit, engine_.scene().name, results);
    }
    const bool ok = std::ranges::all_of(results, &std::string::empty, &CheckResult::failure);

    Value object = status();
    Value values = Value::Table{};
    const bool just_printed =
        options_.hash_every && engine_.tick() != 0 && engine_.tick() % *options_.hash_every == 0;
    std::string text = fault || just_printed ? "" : status_line();
    for (const std::string& path : fault ? std::vector<std::string>{} : options_.gets) {
        values.set(path, for_get([&] { return engine_.get(path); }));
        text += fmt::format("{} = {}\n", path, to_text(*values.find(path)));
    }
    object.set("ok", ok);
    object.set("values", values);
    object.set("checks", checks);
    if (fault) {
        object.set("error", fault->what());
        object.set("fault", to_value(fault->blame()));
    }
    output_->print(object, text);

    if (fault) {
        return Outcome::game_faulted;
    }
    return ok ? Outcome::success : Outcome::check_failed;
}

} // namespace orrery
