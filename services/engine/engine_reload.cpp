// How a running engine takes up new builds of its modules, and new files.
#include "engine.hpp"

#include "scene_builder.hpp"

#include <orrery/input.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace orrery {

std::vector<std::string> Engine::reload(const Reload& reload) {
    check_between_ticks("reload");
    const ReloadPlan plan = plan_reload(reload, kernel_, modules_, world_, retired_);
    const StateControl::Snapshot before = control_.snapshot();
    const std::size_t retired_before = retired_.size();
    const orr_table last_table = world_.abi().table_count(&world_.abi());

    const auto stop = [&] {
        modules_.stop(plan.old_builds);
        kernel_.resources.forget(reload.files, plan.rebuilt);
    };
    try {
        stop();
        for (const auto& [table, module] : plan.retirements) {
            retired_.retire(table, module);
        }
        start(plan.new_builds);
        retired_.migrate();
        observe(ORR_ARRIVAL_JUMP);
    } catch (const Error& error) {
        const std::string cause = error.what();
        stop();
        retired_.revert(retired_before, last_table);
        control_.restore(before);
        start(plan.old_builds);
        resume_with(plan.old_builds);
        throw Error(cause);
    }
    retired_.clear_rows();
    resume_with(plan.new_builds);

    Journal::Reloaded mark{tick(), reload.modules, plan.changes_results};
    for (const std::filesystem::path& file : reload.files) {
        mark.names.push_back(file.filename());
    }
    journal_.note(mark);
    if (plan.changes_results) {
        void_future();
    }
    tell(&EngineListener::reloaded, mark);

    std::vector<std::string> restarted;
    restarted.reserve(plan.new_builds.size());
    for (const Library& build : plan.new_builds) {
        restarted.emplace_back(build.name());
    }
    return restarted;
}

void Engine::resume_with(const std::vector<Library>& restarted) {
    input_ = find<orr_input>();
    if (std::ranges::any_of(restarted, [](const Library& library) {
            return lists(library.descriptor().provides, ORR_INPUT_ID);
        })) {
        bind_actions(scene_, *input_);
    }
    tell(&EngineListener::modules_restarted, restarted);
    observe(ORR_ARRIVAL_JUMP);
}

void Engine::void_future() {
    tell(&EngineListener::future_voided);
}

void Engine::add_role(const std::string& role) {
    if (std::ranges::find(roles_, role, &ModuleRole::role) != roles_.end()) {
        return;
    }
    const std::optional<Library> library = module_for_role(scene_, role);
    if (!library) {
        return;
    }
    start({*library});
    roles_.push_back({std::string(library->name()), role});

    // Those that can use it start again, to find it. One that is inexact would lose its state.
    std::set<std::string, std::less<>> interfaces;
    for (const orr_str id : names_in(library->descriptor().provides)) {
        interfaces.emplace(view(id));
    }
    std::vector<Library> users = with_dependants({}, std::move(interfaces), modules_);
    if (inexact_module() != nullptr) {
        users.clear();
    }
    modules_.stop(users);
    start(users);
    resume_with(users);
}

} // namespace orrery
