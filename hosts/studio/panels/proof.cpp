#include "proof.hpp"

#include "steering.hpp"

#include "editor/workbench.hpp"

#include "timeline/sampling.hpp"
#include "verification/comparison.hpp"

namespace orrery::studio {
namespace {

class OwnRun final : public SteppedRun {
public:
    explicit OwnRun(const EngineOptions& options) : engine_(options) {}

    Moment finish_tick(std::uint64_t tick) override {
        while (engine_.mid_tick() || engine_.tick() < tick) {
            engine_.step();
        }
        return moment(nullptr);
    }
    Moment step_system() override { return moment(engine_.step_system()); }
    WorldProbe probe() override { return probe_of(engine_); }

    [[nodiscard]] const Engine& engine() const { return engine_; }

private:
    /// Both runs have the same commands, so none can be to blame.
    [[nodiscard]] Moment moment(const System* system) const {
        return {.tick = engine_.tick(),
                .hash = hash_text(engine_.hash()),
                .mid_tick = engine_.mid_tick(),
                .system = system != nullptr ? system->full_name : "",
                .source = system != nullptr ? system->source : ""};
    }

    Engine engine_;
};

/// The journal, and then what the script has still to give. Local tables count for no hash, and
/// some belong to modules that only a window loads.
Script commands_of(const Engine& engine) {
    Script script(engine.journal().entries().begin(), engine.journal().entries().end());
    for (const Journal::Entry& entry : engine.lasting_script()) {
        if (entry.tick > engine.journal().horizon()) {
            script.push_back(entry);
        }
    }
    const WorldReader reader = engine.reader();
    for (Journal::Entry& entry : script) {
        if (auto* values = std::get_if<SetValues>(&entry.command)) {
            std::erase_if(values->assignments, [&](const Assignment& assignment) {
                const TableInfo table = reader.find_table(parse_path(assignment.path).table);
                return table.schema != nullptr && table.is_local();
            });
        }
    }
    return script;
}

/// Not so once a client has loaded another world, or the oldest commands are forgotten.
bool has_whole_journal(Workbench& bench) {
    const Journal& journal = bench.engine().journal();
    return (bench.scene() != nullptr || bench.open_scene().document() == nullptr) &&
           journal.entries().size() == journal.size();
}

std::optional<std::uint64_t> hash_at(Workbench& bench, std::uint64_t tick) {
    History* history = bench.session().kept_history();
    std::optional<std::uint64_t> hash;
    if (why_not_seek(bench).empty() && why_not_edit(bench).empty() &&
        tick >= history->first_faithful_tick() && tick <= history->last_tick()) {
        replay_span(bench.engine(), *history, tick, [&](const Engine& then) {
            hash = then.tick() == tick ? std::optional(then.hash()) : std::nullopt;
        });
    }
    return hash;
}

} // namespace

struct Proof::Runs {
    EngineOptions options;
    std::optional<OwnRun> first;
    std::optional<OwnRun> second;
};

Proof::Proof(Workbench& bench, std::uint64_t last_tick)
    : runs_(std::make_unique<Runs>(bench.fresh_options())), last_tick_(last_tick) {
    EngineOptions& options = runs_->options;
    options.log = [](LogLevel, std::string_view, std::string_view) {};
    options.copies_modules = true;
    options.threads = 1;
    if (has_whole_journal(bench)) {
        hash_on_screen_ = hash_at(bench, last_tick);
        // A recording that is untouched has all its commands in the options already.
        if (!bench.recorded_end()) {
            options.script = commands_of(bench.engine());
        }
    }
}

Proof::~Proof() = default;

bool Proof::advance() {
    try {
        if (is_over() || compare_next_tick()) {
            runs_.reset();
        }
        return is_over();
    } catch (const Fault& fault) {
        difference_ = {.blame = fault.blame(), .note = fault.what()};
    } catch (const Error& error) {
        difference_ = {.blame = {.tick = tick_}, .note = error.what()};
    }
    has_failed_ = true;
    runs_.reset();
    return true;
}

bool Proof::compare_next_tick() {
    auto& [options, first, second] = *runs_;
    if (!first) {
        tick_ = first.emplace(options).engine().tick();
        last_tick_ = std::max(last_tick_, tick_);
        return false;
    }
    if (!second) {
        options.threads = second_threads;
        options.scrambles_jobs = true;
        second.emplace(options);
        return false;
    }

    const std::optional<Divergence> found =
        compare_in_lockstep(*first, *second, tick_, std::min(tick_ + 1, last_tick_), {});
    tick_ = first->engine().tick();
    first_hash_ = first->engine().hash();
    second_hash_ = second->engine().hash();
    if (found) {
        difference_ = {found->blame, found->a, found->b, found->note};
    }
    return found || tick_ >= last_tick_;
}

} // namespace orrery::studio
