#include "reload_plan.hpp"

#include "kernel/elf_symbols.hpp"
#include "reflection/world_reader.hpp"

#include <orrery/abi/state.h>
#include <orrery/suggestion.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace orrery {
namespace {

using Names = std::set<std::string, std::less<>>;

const Module& reloadable(const std::string& name, const ModuleSet& modules) {
    const Module* module = modules.find(name);
    if (module == nullptr) {
        std::vector<std::string_view> known;
        for (const auto& running : modules.all()) {
            known.push_back(running->name());
        }
        throw Error(fmt::format("no module \"{}\" is running{}", name, suggest(name, known)));
    }
    if (module->library().file().empty()) {
        throw Error(
            fmt::format("module \"{}\" is part of the program, and has no file to reload", name));
    }
    if (lists(module->descriptor().provides, ORR_STATE_ID)) {
        throw Error(fmt::format("module \"{}\" holds the world, and can be swapped only at start; "
                                "save, and run the save",
                                name));
    }
    return *module;
}

/// `builds` has the new build of its maker, if there is one.
Library new_build_of(const Module& module, const std::vector<Library>& builds) {
    const Library& old = module.library();
    if (const Library* maker = old.maker()) {
        const auto rebuilt = std::ranges::find(builds, maker->name(), &Library::name);
        return Library::made_by(rebuilt != builds.end() ? *rebuilt : *maker, old.file(),
                                old.folder());
    }
    Library build = Library::copy_of(old.file());
    if (build.name() != module.name()) {
        throw Error(fmt::format("{} now holds the module \"{}\", and not \"{}\"",
                                build.file().string(), build.name(), module.name()));
    }
    if (read_elf_symbols(build.file()).has_unique) {
        throw Error(fmt::format("{}: it exports unique symbols, which would bind it to the old "
                                "build; build it with orrery_add_plugin, or with -fno-gnu-unique",
                                build.file().string()));
    }
    return build;
}

/// Those that were asked for, then all that they have made.
std::vector<std::string> modules_to_build(const Reload& reload, const ModuleSet& modules) {
    Names libraries;
    Names made;
    for (const std::string& name : reload.modules) {
        (reloadable(name, modules).library().maker() != nullptr ? made : libraries).insert(name);
    }
    for (const auto& module : modules.all()) {
        if (const Library* maker = module->library().maker();
            maker != nullptr && libraries.contains(maker->name())) {
            made.emplace(module->name());
        }
    }
    std::vector<std::string> names(libraries.begin(), libraries.end());
    names.insert(names.end(), made.begin(), made.end());
    return names;
}

/// A table that the module no longer declares stays if another will.
void retire_changed_tables(const Library& build, const std::vector<Library>& builds,
                           const ModuleSet& modules, World world, const RetiredTables& retired,
                           ReloadPlan& plan) {
    for (const orr_schema* old : tables_in(modules.find(build.name())->descriptor())) {
        const std::string_view name = view(old->name);
        const auto will_declare = [&](const auto& other) {
            const auto next = std::ranges::find(builds, other->name(), &Library::name);
            return declaration_of(name, next != builds.end() ? next->descriptor()
                                                             : other->descriptor()) != nullptr;
        };
        const orr_schema* now = declaration_of(name, build.descriptor());
        const bool stays = now != nullptr ? same_declaration(*old, *now)
                                          : std::ranges::any_of(modules.all(), will_declare);
        const orr_table id = WorldReader(world).find_table(name).id;
        if (!stays &&
            std::ranges::count(plan.retirements, id, &ReloadPlan::Retirement::table) == 0) {
            for (const orr_table table : retired.family_of(name)) {
                plan.retirements.push_back({table, std::string(build.name())});
            }
        }
    }
}

/// Each of these has the number of a table that is about to be retired.
void add_users(const ReloadPlan& plan, const Kernel& kernel, const ModuleSet& modules, World world,
               Names& names) {
    const auto note = [&](const auto& user, orr_table table) {
        if (std::ranges::count(user.reads, table) + std::ranges::count(user.writes, table) != 0) {
            names.insert(user.module);
        }
    };
    for (const ReloadPlan::Retirement& retirement : plan.retirements) {
        for (std::uint32_t phase = 0; phase < ORR_PHASE_COUNT; ++phase) {
            for (const System* system : kernel.schedule.phase(phase)) {
                note(*system, retirement.table);
            }
        }
        for (const auto& [name, command] : kernel.commands.all()) {
            note(command, retirement.table);
        }
        const std::string_view table =
            view(world.abi().schema(&world.abi(), retirement.table)->name);
        for (const auto& module : modules.all()) {
            if (declaration_of(table, module->descriptor()) != nullptr) {
                names.emplace(module->name());
            }
        }
    }
}

bool simulates(const Library& library) {
    return library.descriptor().kind != ORR_MODULE_PRESENTATION;
}

bool any_simulates(const Names& names, const ModuleSet& modules) {
    return std::ranges::any_of(modules.all(), [&](const auto& module) {
        return names.contains(module->name()) && simulates(module->library());
    });
}

} // namespace

std::vector<Library> with_dependants(Names names, Names interfaces, const ModuleSet& modules) {
    for (std::size_t known = SIZE_MAX; std::exchange(known, names.size() + interfaces.size()) !=
                                       names.size() + interfaces.size();) {
        for (const auto& module : modules.all()) {
            const orr_module& descriptor = module->descriptor();
            const auto holds = [&](const std::string& id) {
                return lists(descriptor.needs, id) || lists(descriptor.can_use, id);
            };
            if (names.contains(module->name()) || std::ranges::any_of(interfaces, holds)) {
                names.emplace(module->name());
                for (const orr_str id : names_in(descriptor.provides)) {
                    interfaces.emplace(view(id));
                }
            }
        }
    }
    std::vector<Library> libraries;
    for (const auto& module : modules.all()) {
        if (names.contains(module->name())) {
            libraries.push_back(module->library());
        }
    }
    return libraries;
}

ReloadPlan plan_reload(const Reload& reload, const Kernel& kernel, const ModuleSet& modules,
                       World world, const RetiredTables& retired) {
    ReloadPlan plan;
    Names names = kernel.resources.try_again(reload.files);
    plan.changes_results = any_simulates(names, modules);

    Names interfaces;
    std::vector<Library> builds;
    for (const std::string& name : modules_to_build(reload, modules)) {
        const Module& module = reloadable(name, modules);
        const Library& build = builds.emplace_back(new_build_of(module, builds));
        for (const orr_str id : names_in(build.descriptor().provides)) {
            interfaces.emplace(view(id));
        }
        names.insert(name);
        if (!build.has_content_of(module.library())) {
            Names users = kernel.resources.users_of_loaders(name);
            plan.rebuilt.push_back(name);
            plan.changes_results |=
                simulates(build) || simulates(module.library()) || any_simulates(users, modules);
            names.merge(users);
        }
    }
    for (const Library& build : builds) {
        retire_changed_tables(build, builds, modules, world, retired, plan);
    }
    add_users(plan, kernel, modules, world, names);

    plan.old_builds = with_dependants(std::move(names), std::move(interfaces), modules);
    for (const Library& old : plan.old_builds) {
        const auto build = std::ranges::find(builds, old.name(), &Library::name);
        plan.new_builds.push_back(build != builds.end() ? *build : old);
    }
    return plan;
}

} // namespace orrery
