#include "gates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

namespace orrery {
namespace {

struct Gate {
    GateResult result;
    std::uint32_t threads = 1;
    void (*step)(Engine&) = [](Engine& world) { world.step(); };
    std::unique_ptr<Engine> engine;
};

void step_twice_over(Engine& engine) {
    const Engine::Snapshot before = engine.snapshot();
    engine.step();
    engine.restore(before);
    engine.step();
}

void check_all_exact(const Engine& engine) {
    for (const auto& module : engine.modules().all()) {
        if (module->descriptor().kind == ORR_MODULE_INEXACT) {
            throw Error(fmt::format(
                "module \"{}\" is inexact: it keeps state outside tables, so it cannot be verified",
                module->name()));
        }
    }
}

} // namespace

Verdict verify(EngineOptions options, std::uint64_t ticks) {
    const std::uint32_t several = options.threads > 1 ? options.threads : 4;
    std::vector<Gate> gates;
    gates.push_back({{"second_run", "a second run agrees"}});
    gates.push_back({{"threads", fmt::format("{} threads agree with one", several)}, several});
    gates.push_back(
        {{"snapshot", "every tick, undone and made again, agrees"}, 1, step_twice_over});

    options.threads = 1;
    Engine reference(options);
    check_all_exact(reference);
    options.log = standard_error_sink(LogLevel::error);
    for (Gate& gate : gates) {
        options.threads = gate.threads;
        gate.engine = std::make_unique<Engine>(options);
    }

    for (std::uint64_t tick = 0; tick <= ticks; ++tick) {
        if (tick != 0) {
            reference.step();
        }
        for (Gate& gate : gates) {
            if (gate.result.divergence) {
                continue;
            }
            if (tick != 0) {
                gate.step(*gate.engine);
            }
            if (gate.engine->hash() != reference.hash()) {
                EngineProbe a(reference);
                EngineProbe b(*gate.engine);
                gate.result.divergence = narrow_down(a, b, tick);
            }
        }
    }

    Verdict verdict{reference.tick(), reference.hash()};
    std::ranges::transform(gates, std::back_inserter(verdict.gates), &Gate::result);
    return verdict;
}

} // namespace orrery
