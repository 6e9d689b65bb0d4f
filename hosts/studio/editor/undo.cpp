// How the editor's changes are kept and reversed.
#include "editing.hpp"

#include "workbench.hpp"

#include "session/revision.hpp"

#include <algorithm>

namespace orrery::studio {
namespace {

constexpr std::size_t most_steps = 500;

} // namespace

Entity Editing::submit(Command command) {
    Engine& engine = bench_->engine();
    const std::size_t number = engine.journal().applied();
    const Entity spawned = engine.submit(std::move(command));
    // An option is no part of the journal.
    if (engine.journal().applied() > number) {
        gesture_.numbers.push_back(number);
        gesture_.is_unsaved_work = true;
    }
    return spawned;
}

void Editing::in_journal(std::string label, const std::function<void()>& submit_all) {
    try {
        submit_all();
    } catch (const Error&) {
        cancel();
        throw;
    }
    finish(std::move(label));
}

void Editing::in_scene(std::string label, const std::function<void(SceneDocument&)>& edit,
                       const std::vector<std::string>& paths) {
    if (bench_->open_scene().document() == nullptr) {
        throw Error("there is no scene to change");
    }
    SceneDocument before = *bench_->open_scene().document();
    SceneDocument after = before;
    edit(after);
    const bool differs = after.text() != before.text();
    bench_->use_document(std::move(after), paths);
    if (differs) {
        keep({.label = std::move(label), .document = std::move(before)});
    }
}

void Editing::keep(Step step) {
    if (!step.document && step.numbers.empty()) {
        return;
    }
    undone_.clear();
    if (done_.size() == most_steps) {
        done_.erase(done_.begin());
    }
    done_.push_back(std::move(step));
}

void Editing::undo() {
    bench_->later([this] { move_step(done_, undone_); });
}

void Editing::redo() {
    bench_->later([this] { move_step(undone_, done_); });
}

void Editing::move_step(std::vector<Step>& from, std::vector<Step>& to) {
    if (from.empty() || !gesture_.numbers.empty()) {
        return;
    }
    Step step = from.back();
    if (step.document) {
        SceneDocument other = *bench_->open_scene().document();
        const bool same_entries = other.entry_count() == step.document->entry_count();
        bench_->use_document(*std::exchange(step.document, std::move(other)));
        if (!same_entries) {
            bench_->selection().set({});
        }
    } else if (step.entries.empty()) {
        take_out(step);
    } else {
        put_back(step);
    }
    from.pop_back();
    to.push_back(std::move(step));
}

void Editing::take_out(Step& step) {
    if (step.numbers.empty()) {
        return;
    }
    const Journal& journal = bench_->engine().journal();
    const std::span<const Journal::Entry> all = journal.entries(step.numbers.front());
    if (step.numbers.front() + all.size() != journal.size()) {
        throw Error("history no longer reaches back to that edit");
    }
    Script rest;
    Script taken;
    for (std::size_t number = step.numbers.front(); const Journal::Entry& entry : all) {
        (std::ranges::binary_search(step.numbers, number++) ? taken : rest).push_back(entry);
    }
    revise(step.numbers.front(), rest);
    step.entries = std::move(taken);
}

void Editing::put_back(Step& step) {
    const std::size_t first = step.numbers.front();
    const std::span<const Journal::Entry> rest = bench_->engine().journal().entries(first);
    Script all(rest.begin(), rest.end());
    for (std::size_t index = 0; index < step.numbers.size(); ++index) {
        all.insert(all.begin() + static_cast<std::ptrdiff_t>(step.numbers[index] - first),
                   step.entries[index]);
    }
    revise(first, all);
    step.entries.clear();
}

void Editing::revise(std::size_t first, const Script& entries) {
    is_revising_ = true;
    try {
        revise_past(bench_->session(), first, entries);
    } catch (const Error&) {
        is_revising_ = false;
        throw;
    }
    is_revising_ = false;
}

bool Editing::has_unsaved_commands() const {
    return std::ranges::any_of(done_, &Step::is_unsaved_work);
}

void Editing::note_run_saved() {
    for (Step& step : done_) {
        step.is_unsaved_work = false;
    }
}

void Editing::forget_all() {
    done_.clear();
    undone_.clear();
    gesture_ = {};
    gesture_changes_.clear();
}

void Editing::future_dropped(Engine& engine) {
    if (is_revising_) {
        return;
    }
    const auto has_gone = [size = engine.journal().size()](std::size_t number) {
        return number >= size;
    };
    std::erase_if(gesture_.numbers, has_gone);
    for (Step& step : done_) {
        std::erase_if(step.numbers, has_gone);
    }
    std::erase_if(done_, [](const Step& step) { return !step.document && step.numbers.empty(); });
    std::erase_if(undone_, [](const Step& step) { return !step.document; });
}

void Editing::world_replaced(Engine& /*engine*/) {
    for (std::vector<Step>* steps : {&done_, &undone_}) {
        std::erase_if(*steps, [](const Step& step) { return !step.document; });
    }
    gesture_ = {};
    gesture_changes_.clear();
}

} // namespace orrery::studio
