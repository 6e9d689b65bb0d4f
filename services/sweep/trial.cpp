#include "trial.hpp"

#include "world_process.hpp"

#include "timeline/recorder.hpp"
#include "verification/replay_check.hpp"

namespace orrery::sweep {
namespace {

/// Records a run whose end is known. A tick that crashes cannot finish the file, so that is done
/// once the tick's commands are in it, and the tick is tried afterwards.
class Witness final : public EngineListener {
public:
    Witness(Engine& engine, const Plan& plan, const Trial& trial)
        : plan_(&plan), expected_(trial.expected),
          recorder_(engine, trial.recording, std::filesystem::absolute(plan.folder)),
          recording_(engine, recorder_), listening_(engine, *this) {}

    void before_tick(Engine& engine) override {
        if (expected_->kind != kind::assertion && engine.tick() + 1 == expected_->tick) {
            stored::End end;
            end.set_fault(expected_->message);
            if (expected_->kind == kind::hang) {
                end.set_tick_limit_ms(static_cast<std::uint32_t>(plan_->tick_limit.count()));
            }
            recorder_.finish(engine, end);
        }
    }

    /// After the last tick, if that is whole.
    void finish(Engine& engine, const Checks& checks) {
        recorder_.finish(engine, ending_of(checks));
    }

private:
    const Plan* plan_;
    const Mishap* expected_;
    Recorder recorder_;
    Listening recording_;
    Listening listening_;
};

/// Steps the world until it ends or breaks a check. `tick` follows the one that is being made.
Verdict play(const Plan& plan, const Trial& trial, Engine& engine, Warden& warden,
             std::uint64_t& tick) {
    Checks checks(plan.conditions, engine);
    std::optional<Witness> witness;
    if (trial.expected != nullptr) {
        witness.emplace(engine, plan, trial);
    }

    bool holds = checks.check_tick();
    while (holds && tick < trial.last_tick) {
        warden.before_tick(++tick);
        engine.step();
        holds = checks.check_tick();
    }

    Verdict verdict{trial.seed, engine.hash()};
    if (!holds || tick == plan.last_tick()) {
        for (const CheckResult& result : checks.finish(!holds)) {
            if (!verdict.mishap && !result.failure.empty()) {
                verdict.mishap = Mishap::of_check(result, tick);
            }
        }
    }
    if (witness) {
        witness->finish(engine, checks);
    }
    return verdict;
}

[[noreturn]] void live(const Plan& plan, const Trial& trial, Warden& warden) {
    std::optional<Engine> engine;
    std::uint64_t tick = plan.start.first_tick;
    Verdict verdict{trial.seed};
    try {
        engine.emplace(warden.watching(plan.engine_options(trial.seed, trial.input)));
        verdict = play(plan, trial, *engine, warden, tick);
    } catch (const Fault& fault) {
        verdict.mishap = Mishap::of_fault(fault);
    } catch (const std::exception& error) {
        verdict.mishap = Mishap::of_error(error.what(), tick);
    }
    warden.answer(encode(Finding(std::vector{verdict})));
}

} // namespace

Verdict run_trial(const Plan& plan, const Trial& trial) {
    const std::variant<std::string, Mishap> answer =
        in_own_process(trial.tick_limit, [&](Warden& warden) { live(plan, trial, warden); });
    if (const auto* mishap = std::get_if<Mishap>(&answer)) {
        return {trial.seed, std::nullopt, *mishap};
    }
    return std::get<std::vector<Verdict>>(decode_finding(std::get<std::string>(answer))).front();
}

} // namespace orrery::sweep
