#include "gate_worker.hpp"

#include "probe.hpp"

#include "protocol/wire_value.hpp"
#include "timeline/recorder.hpp"
#include "timeline/save.hpp"

#include <orrery/random.hpp>

#include <malloc.h>

#include <array>

namespace orrery {
namespace {

/// Reports each barrier, and answers questions there until it is told to go on.
class Checkpoints final : public EngineListener {
public:
    explicit Checkpoints(const Link& link) : link_(&link) {}

    void after_system(Engine& engine, const System& /*system*/) override { stop(engine); }

    void stop(const Engine& engine) {
        if (concluding_) {
            return;
        }
        link_->send(Signal::checkpoint, hash_text(engine.hash()));
        std::optional<Envelope> order = link_->receive();
        for (v1::Question question; order && order->signal == Signal::question;
             order = link_->receive()) {
            question.ParseFromString(order->content);
            link_->send(Signal::finding, answer(engine, question).SerializeAsString());
        }
        concluding_ = !order || order->signal == Signal::conclude;
    }

    [[nodiscard]] bool concluding() const { return concluding_; }

private:
    const Link* link_;
    bool concluding_ = false;
};

/// Fills new memory with junk, and leaves the heap's free blocks in no order. A new process
/// otherwise hands out addresses in the same order as the first, and code that sorts by them would
/// pass.
void unsettle_heap() {
    mallopt(M_PERTURB, 0xa5);
    Random random(0, "heap", 0, 0);
    std::vector<void*> blocks(40000);
    for (void*& block : blocks) {
        // Most are small, as most of what a program allocates is.
        block = std::malloc(1 + random.below(8U << random.below(8)));
    }
    // Every other block stays, so that the freed ones cannot merge back into order.
    for (auto count = static_cast<std::uint32_t>(blocks.size() / 2); count > 0; --count) {
        std::swap(blocks[std::size_t{2} * random.below(count)],
                  blocks[std::size_t{2} * (count - 1)]);
        std::free(blocks[std::size_t{2} * (count - 1)]);
    }
}

void start_from_save(EngineOptions& options, const std::filesystem::path& file) {
    const EngineOptions saved =
        options_for_save(std::make_shared<const Save>(read_save(file)), file);
    options.saved_modules = saved.saved_modules;
    options.load = saved.load;
    options.asset_folders.insert(options.asset_folders.end(), saved.scene.assets.begin(),
                                 saved.scene.assets.end());
    options.overrides.clear();
}

/// What a rollback game does when it has guessed a remote player's input wrongly.
void run_ahead_on_wrong_input(Engine& engine) {
    const Engine::Snapshot before = engine.snapshot();
    Random random(engine.clock().seed, "wrong input", engine.tick(), 0);
    try {
        for (std::uint32_t ahead = 1 + random.below(3); ahead > 0; --ahead) {
            for (const auto& [action, bindings] : engine.scene().actions) {
                engine.submit(SetAction{action, random.below(4) / 3,
                                        std::array{0.0F, 1.0F, 1.0F, -1.0F}.at(random.below(4))});
            }
            engine.step();
        }
    } catch (const Error& error) {
        engine.kernel().log.write(LogLevel::debug, "",
                                  std::string("on wrong input, which is undone: ") + error.what());
    }
    engine.restore(before);
    engine.drop_future();
}

void report(const Link& link, const Fault& fault) {
    Value described = to_value(fault.blame());
    described.set("message", fault.what());
    v1::Value wire;
    to_wire(described, wire);
    link.send(Signal::fault, wire.SerializeAsString());
}

void run_gate(const WorkerTask& task, EngineOptions options, const Link& link) {
    Checkpoints checkpoints(link);
    options.listeners.push_back(&checkpoints);
    Engine engine(std::move(options));
    engine.remove_listener(checkpoints);
    checkpoints.stop(engine);

    Recorder recorder(engine, recording_of(task.gate, task.folder), task.home);
    while (!checkpoints.concluding()) {
        if (task.gate == gate::rollback) {
            run_ahead_on_wrong_input(engine);
        } else if (task.gate == gate::derived) {
            engine.drop_derived();
        }
        const Listening recording(engine, recorder);
        const Listening comparing(engine, checkpoints);
        try {
            engine.step();
        } catch (const Fault& fault) {
            recorder.finish(engine, fault.what());
            throw;
        }
    }
    recorder.finish(engine);
}

} // namespace

std::filesystem::path recording_of(std::string_view gate, const std::filesystem::path& folder) {
    return folder / (std::string(gate) + ".orrec");
}

std::uint32_t several_threads(const EngineOptions& options) {
    return options.threads > 1 ? options.threads : 4;
}

void serve_gate(const WorkerTask& task, EngineOptions options) {
    options.log = standard_error_sink(LogLevel::error);
    options.script_is_future = false; // A rollback must not drop it.
    options.threads = task.gate == gate::threads ? several_threads(options) : 1;
    options.scrambles_jobs = task.gate == gate::threads;
    if (task.gate == gate::second_run) {
        unsettle_heap();
    } else if (task.gate == gate::save_load) {
        start_from_save(options, task.folder / handed_save);
    } else if (task.gate == gate::access) {
        options.checks |= ORR_CHECK_POINTERS;
    }

    const Link link(task.descriptor);
    try {
        run_gate(task, std::move(options), link);
    } catch (const Fault& fault) {
        report(link, fault);
    }
}

} // namespace orrery
