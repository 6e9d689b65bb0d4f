// How a running engine takes up new builds of its modules, and new files.
#include "engine.hpp"

#include "scene_builder.hpp"

#include <orrery/input.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace orrery {

std::vector<std::string> Engine::reload(const Reload& reload) {
    check_unreserved("reload");
    check_between_ticks("reload");
    const ReloadPlan plan = plan_reload(reload, kernel_, modules_, world_, retired_);
    swap_builds(plan, reload.files);
    try {
        start_linked_modules();
    } catch (const Error& error) {
        kernel_.log.write(LogLevel::error, "", error.what());
    }

    Journal::Reloaded mark{tick(), reload.modules, plan.changes_results};
    for (const std::filesystem::path& file : reload.files) {
        mark.names.push_back(file.filename());
    }
    journal_.note(mark);
    if (plan.changes_results) {
        void_future();
    }
    tell(&EngineListener::modules_restarted, plan.new_builds);
    tell(&EngineListener::reloaded, mark);

    std::vector<std::string> restarted;
    restarted.reserve(plan.new_builds.size());
    for (const Library& build : plan.new_builds) {
        restarted.emplace_back(build.name());
    }
    return restarted;
}

void Engine::swap_builds(const ReloadPlan& plan, const ResourceCache::Files& files) {
    const Snapshot before = snapshot();
    const std::size_t retired_before = retired_.size();
    const orr_table last_table = world_.abi().table_count(&world_.abi());

    scene_instances_.drop_derived();
    modules_.stop(plan.old_builds);
    const std::function<void()> remember = kernel_.resources.forget(files, plan.rebuilt);
    try {
        for (const auto& [table, module] : plan.retirements) {
            retired_.retire(table, module);
        }
        start(plan.new_builds);
        retired_.migrate();
        resume_with(plan.new_builds);
    } catch (const Error& error) {
        const std::string cause = error.what();
        modules_.stop(plan.old_builds);
        remember();
        retired_.revert(retired_before, last_table);
        control_.restore(before.world);
        start_again(plan.old_builds);
        throw Error(cause);
    }
    retired_.clear_rows();
}

void Engine::start_again(const std::vector<Library>& stopped) {
    try {
        start(stopped);
        resume_with(stopped);
    } catch (const Error& error) {
        input_ = find<orr_input>();
        ruin_ = fmt::format("a module was stopped and could not start again: {}", error.what());
    }
    tell(&EngineListener::modules_restarted, stopped);
    check_between_ticks("go on");
}

void Engine::resume_with(const std::vector<Library>& restarted) {
    input_ = find<orr_input>();
    if (std::ranges::any_of(restarted, [](const Library& library) {
            return lists(library.descriptor().provides, ORR_INPUT_ID);
        })) {
        bind_actions(scene_, *input_);
    }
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
    write_back();
    modules_.stop(users);
    start_again(users);
}

} // namespace orrery
