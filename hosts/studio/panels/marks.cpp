#include "marks.hpp"

#include "steering.hpp"

#include "editor/workbench.hpp"

#include "timeline/history.hpp"

#include <fmt/format.h>

namespace orrery::studio {
namespace {

constexpr std::size_t most_tip_lines = 6;

std::string describe(const SetValues& values) {
    if (values.assignments.empty()) {
        return {};
    }
    const auto& [path, value] = values.assignments.front();
    const std::size_t more = values.assignments.size() - 1;
    return fmt::format("{} = {:.60}{}", path, to_text(value),
                       more != 0 ? fmt::format(", and {} more", more) : "");
}

std::string describe(const Command& command) {
    if (const auto* input = std::get_if<SetAction>(&command)) {
        return fmt::format("input {} = {:.3g}{}", input->action, input->value,
                           input->player != 0 ? fmt::format(" of player {}", input->player) : "");
    }
    if (const auto* values = std::get_if<SetValues>(&command)) {
        return "set " + describe(*values);
    }
    if (const auto* call = std::get_if<CallCommand>(&command)) {
        return fmt::format("call {} {}", call->name, describe(call->arguments));
    }
    const auto* despawn = std::get_if<DespawnEntity>(&command);
    return despawn != nullptr ? "despawn " + despawn->entity : "spawn an entity";
}

} // namespace

std::span<const Journal::Entry> Marks::entries(std::size_t first) const {
    return recorded_ ? std::span(*recorded_).subspan(first)
                     : bench_->engine().journal().entries(first);
}

void Marks::start_again() {
    ticks_ = {};
    entries_read_ = 0;
}

void Marks::refresh() {
    if (std::exchange(generation_, bench_->generation()) != bench_->generation()) {
        start_again();
        hits_.clear();
        recorded_.reset();
        if (bench_->recorded_end()) {
            recorded_ = bench_->fresh_options().script;
        }
    }
    const History* history = bench_->session().kept_history();
    const std::uint64_t revision = history != nullptr ? history->revision() : 0;
    if (std::exchange(revision_, revision) != revision) {
        start_again();
    }
    if (recorded_ && !bench_->recorded_end()) {
        start_again();
        recorded_.reset();
    }

    for (const Journal::Entry& entry : entries(entries_read_)) {
        std::vector<std::uint64_t>& ticks =
            std::holds_alternative<SetAction>(entry.command) ? ticks_.inputs : ticks_.edits;
        if (ticks.empty() || ticks.back() != entry.tick) {
            ticks.push_back(entry.tick);
        }
    }
    entries_read_ = recorded_ ? recorded_->size() : bench_->engine().journal().size();
    note_hits_and_reloads(history != nullptr ? history->last_tick() : bench_->engine().tick());
}

void Marks::note_hits_and_reloads(std::uint64_t last_tick) {
    hits_.erase(hits_.upper_bound(last_tick), hits_.end());
    const std::optional<Breakpoints::Hit>& hit = bench_->session().breakpoints().hit();
    if (hit) {
        hits_.try_emplace(bench_->engine().tick(), hit->expression);
    }
    ticks_.hits.clear();
    for (const auto& [tick, expression] : hits_) {
        ticks_.hits.push_back(tick);
    }

    ticks_.reloads.clear();
    for (const Journal::Reloaded& reload : bench_->engine().journal().reloads()) {
        if (reload.tick <= last_tick) {
            ticks_.reloads.push_back(reload.tick);
        }
    }
    std::ranges::sort(ticks_.reloads);
}

std::string Marks::explain(std::uint64_t first, std::uint64_t last) const {
    std::string text;
    const auto add = [&](std::uint64_t tick, const std::string& what) {
        if (tick >= first && tick <= last) {
            text += fmt::format("{}Tick {}: {}", text.empty() ? "" : "\n", tick, what);
        }
    };
    for (const auto& [tick, expression] : hits_) {
        add(tick, "breakpoint " + expression);
    }
    for (const Journal::Reloaded& reload : bench_->engine().journal().reloads()) {
        add(reload.tick, fmt::format("reloaded {}", fmt::join(reload.names, ", ")));
    }

    const std::span<const Journal::Entry> all = entries();
    const std::span near(std::ranges::lower_bound(all, first, {}, &Journal::Entry::tick),
                         std::ranges::upper_bound(all, last, {}, &Journal::Entry::tick));
    for (const Journal::Entry& entry : near.first(std::min(near.size(), most_tip_lines))) {
        add(entry.tick, describe(entry.command));
    }
    return near.size() > most_tip_lines
               ? fmt::format("{}\nand {} more", text, near.size() - most_tip_lines)
               : text;
}

} // namespace orrery::studio
