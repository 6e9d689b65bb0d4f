#include "verify.hpp"

#include "gate_worker.hpp"
#include "replay_check.hpp"

#include "kernel/files.hpp"
#include "protocol/wire_value.hpp"
#include "timeline/recorder.hpp"
#include "timeline/save.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

namespace orrery {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view plain_run = "plain";
constexpr std::string_view plain_run_since_save = "plain_since_save";

struct Gate {
    GateResult result;
    std::optional<WorkerProcess> worker;
    bool tried = true;
};

Divergence from_worker_fault(const std::string& content) {
    v1::Value wire;
    wire.ParseFromString(content);
    const Value fault = from_wire(wire);
    const auto text = [&](std::string_view key) {
        const auto* found = fault.find(key)->as<std::string>();
        return found != nullptr ? *found : "";
    };
    Divergence divergence{.blame = {fault.find("tick")->unsigned_integer().value_or(0),
                                    text("module"), text("system"), text("table"), std::nullopt,
                                    text("entity"), text("field"), text("source")},
                          .note = text("message")};
    if (const std::optional<std::uint64_t> row = fault.find("row")->unsigned_integer()) {
        divergence.blame.row = static_cast<std::uint32_t>(*row);
    }
    return divergence;
}

WorldProbe probe_over(const Link& link) {
    return [&link](const v1::Question& question) {
        link.send(Signal::question, question.SerializeAsString());
        v1::Finding finding;
        finding.ParseFromString(link.receive().value_or(Envelope{}).content);
        return finding;
    };
}

/// Tells a worker to end its recording, and waits until it has.
void conclude(const Link& link) {
    do {
        link.send(Signal::conclude);
    } while (link.receive());
}

class Lockstep final : public EngineListener {
public:
    Lockstep(const EngineOptions& engine_options, const VerifyOptions& options)
        : options_(&options), home_(fs::absolute(options.recording).parent_path()) {
        add(gate::second_run, "a second process, with another heap and another date, agrees");
        add(gate::threads,
            fmt::format("{} threads, taking their work in another order, agree with one",
                        several_threads(engine_options)));
        add(gate::save_load, "a new process that goes on from a save agrees").tried = false;
        add(gate::rollback, "every tick, run ahead on wrong input and rolled back, agrees");
        add(gate::derived, "dropping derived data at every tick changes nothing");
        add(gate::access, "no system touches what it did not declare, or keeps a pointer to rows");
        add(gate::finite, "no system writes a NaN or an infinity");
    }

    Verdict run(EngineOptions engine_options) {
        options_->offer_salvage([this] { salvage(); });
        engine_options.threads = 1;
        // The others hear of a system only once every worker is through it.
        engine_options.listeners.insert(engine_options.listeners.begin(), this);
        try {
            Engine engine(std::move(engine_options));
            compare(engine, nullptr);
            play(engine);
        } catch (const Fault& fault) {
            if (fault.kind() == ORR_VIOLATION_NONE || fault.kind() == ORR_VIOLATION_STRUCTURE) {
                salvage();
                throw;
            }
            fail(named(fault.kind() == ORR_VIOLATION_NOT_FINITE ? gate::finite : gate::access),
                 {.blame = fault.blame(), .note = fault.what()}, plain_run);
        }
        return verdict();
    }

    /// The workers start only now, so that bad input is reported once and by this process.
    void starting(Engine& engine) override {
        engine.check_exact("verify");
        for (const std::string_view name :
             {gate::second_run, gate::threads, gate::rollback, gate::derived, gate::access}) {
            start_worker(named(name));
        }
    }

    void after_system(Engine& engine, const System& system) override { compare(engine, &system); }

private:
    void salvage() {
        gates_.clear();
        if (const fs::path recording = recording_of(plain_run, folder_.path());
            fs::exists(recording)) {
            replace_file(options_->recording, read_file(recording));
            fmt::print(stderr, "recorded in {}\n", options_->recording.string());
        }
        fs::remove_all(folder_.path());
    }

    Gate& add(std::string_view name, std::string claim) {
        gates_.emplace_back().result = {std::string(name), std::move(claim)};
        return gates_.back();
    }

    Gate& named(std::string_view name) {
        return *std::ranges::find(
            gates_, name, [](const Gate& gate) { return std::string_view(gate.result.name); });
    }

    void start_worker(Gate& gate) {
        std::vector<std::string> environment;
        if (gate.result.name == gate::second_run) {
            // The loader splits this at spaces, and only then puts in the program's folder.
            environment.emplace_back("LD_PRELOAD=$ORIGIN/../lib/liborrery_clock_skew.so");
        }
        gate.worker.emplace(options_->arguments,
                            WorkerTask{gate.result.name, folder_.path(), home_}, environment);
        gate.tried = true;
    }

    [[nodiscard]] bool has_workers() const {
        return std::ranges::any_of(gates_,
                                   [](const Gate& gate) { return gate.worker.has_value(); });
    }

    void play(Engine& engine) {
        Checks checks(options_->conditions, engine);
        Recorder recorder(engine, recording_of(plain_run, folder_.path()), home_);
        const Listening recording(engine, recorder);
        const std::uint64_t ticks = options_->ticks;
        for (std::uint64_t made = 0;; ++made) {
            verdict_.tick = engine.tick();
            verdict_.hash = engine.hash();
            options_->after_tick(engine);
            if (const bool holds = checks.check_tick(); !holds || made == ticks || !has_workers()) {
                verdict_.checks = checks.finish(!holds || made != ticks);
                break;
            }
            // Once early, while most things still move, and once when there is more history to
            // lose.
            if (made == ticks / 10 || made == ticks / 2) {
                hand_over_save(engine);
            }
            try {
                step(engine);
            } catch (const Fault& fault) {
                recorder.finish(engine, fault.what());
                throw;
            }
        }
        recorder.finish(engine, ending_of(checks));
    }

    void step(Engine& engine) {
        if (!since_save_) {
            engine.step();
            return;
        }
        const Listening recording(engine, *since_save_);
        engine.step();
        if (named(gate::save_load).result.divergence) {
            since_save_->finish(engine);
            since_save_.reset();
        }
    }

    /// A replay starts in a new process too, so it would agree with the worker. What shows a
    /// failure of this gate is the plain run, recorded from the save on.
    void hand_over_save(const Engine& engine) {
        Gate& gate = named(gate::save_load);
        if (!gate.result.divergence) {
            gate.worker.reset();
            write_save(engine, folder_.path() / handed_save);
            since_save_.emplace(engine, recording_of(plain_run_since_save, folder_.path()), home_);
            start_worker(gate);
            compare_one(gate, engine, nullptr);
        }
    }

    void compare(const Engine& engine, const System* system) {
        for (Gate& gate : gates_) {
            if (gate.worker) {
                compare_one(gate, engine, system);
            }
        }
    }

    void compare_one(Gate& gate, const Engine& engine, const System* system) {
        const Link& link = gate.worker->link();
        const std::optional<Envelope> report = link.receive();
        if (report && report->signal == Signal::checkpoint &&
            report->content == hash_text(engine.hash())) {
            link.send(Signal::go_on);
            return;
        }

        Divergence divergence{.blame = {.tick = engine.tick()},
                              .note = "the other process ended here, and this one did not"};
        if (report && report->signal == Signal::fault) {
            divergence = from_worker_fault(report->content);
        } else {
            if (report) {
                divergence = narrow_down(probe_of(engine), probe_over(link), engine.tick())
                                 .value_or(divergence);
            }
            divergence.blame.module = system != nullptr ? system->module : "";
            divergence.blame.system = system != nullptr ? system->name : "";
            name_source(divergence.blame, system != nullptr ? system->source : "",
                        probe_of(engine));
        }
        conclude(link);
        fail(gate, divergence,
             gate.result.name == gate::save_load ? plain_run_since_save : gate.result.name);
    }

    /// `witness` is the run whose recording shows it.
    void fail(Gate& gate, Divergence divergence, std::string_view witness) {
        gate.worker.reset();
        if (!gate.result.divergence) {
            gate.result.divergence = std::move(divergence);
        }
        if (culprit_.empty()) {
            culprit_ = gate.result.name;
            witness_ = witness;
        }
    }

    Verdict verdict() {
        for (const Gate& gate : gates_) {
            if (gate.result.name == culprit_) {
                verdict_.culprit = verdict_.gates.size();
            }
            if (gate.tried) {
                verdict_.gates.push_back(gate.result);
            }
        }
        const fs::path recording = recording_of(witness_, folder_.path());
        verdict_.recorded = (!verdict_.is_ok() || options_->always_record) && fs::exists(recording);
        if (verdict_.recorded) {
            replace_file(options_->recording, read_file(recording));
        }
        return verdict_;
    }

    const VerifyOptions* options_;
    fs::path home_;
    ScratchFolder folder_;
    std::deque<Gate> gates_;
    std::optional<Recorder> since_save_;
    std::string culprit_;
    std::string witness_{plain_run};
    Verdict verdict_;
};

} // namespace

Verdict verify(EngineOptions engine_options, const VerifyOptions& options) {
    Lockstep lockstep(engine_options, options);
    return lockstep.run(std::move(engine_options));
}

} // namespace orrery
