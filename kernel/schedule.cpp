#include "schedule.hpp"

#include "ordering.hpp"

#include <orrery/abi/random.h>
#include <orrery/error.hpp>
#include <orrery/name_list.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

namespace orrery {
namespace {

std::vector<std::string> full_names(std::string_view module, orr_str list) {
    std::vector<std::string> names;
    for (const std::string_view name : split_names(view(list))) {
        names.push_back(name.find('.') == std::string_view::npos
                            ? fmt::format("{}.{}", module, name)
                            : std::string(name));
    }
    return names;
}

std::unique_ptr<System> copy_system(std::string_view module, const orr_system& descriptor) {
    const orr_access& access = descriptor.access;
    auto system = std::make_unique<System>();
    system->module = module;
    system->name = view(descriptor.name);
    system->full_name = system->module + '.' + system->name;
    system->id = orr_random_state(0, to_abi(system->full_name), 0, 0) | 1U;
    system->reads.assign(access.reads, access.reads + access.read_count);
    system->writes.assign(access.writes, access.writes + access.write_count);
    system->before = full_names(module, descriptor.before);
    system->after = full_names(module, descriptor.after);

    system->abi = descriptor;
    system->source = view(descriptor.source);
    system->abi.name = system->abi.before = system->abi.after = system->abi.source = {};
    system->abi.access.reads = system->reads.data();
    system->abi.access.writes = system->writes.data();
    return system;
}

} // namespace

std::string_view phase_name(std::uint32_t phase) {
    constexpr std::array<std::string_view, ORR_PHASE_COUNT> names{
        "startup", "input", "logic", "animate", "physics", "react", "observe", "present"};
    return names.at(phase);
}

void Schedule::add(std::string_view module, const orr_system& descriptor) {
    if (descriptor.run == nullptr || descriptor.phase >= ORR_PHASE_COUNT ||
        descriptor.name.size == 0) {
        throw Error("a system needs its size, a name, a phase and a function");
    }
    std::unique_ptr<System> system = copy_system(module, descriptor);
    const auto place = std::ranges::find_if(systems_, [&](const auto& other) {
        return std::tie(other->module, other->name) >= std::tie(system->module, system->name);
    });
    if (place != systems_.end() && (*place)->full_name == system->full_name) {
        throw Error(fmt::format("there are two systems named {}", system->full_name));
    }
    systems_.insert(place, std::move(system));
    resolved_ = false;
}

void Schedule::remove_module(std::string_view module) {
    for (auto& phase : order_) {
        std::erase_if(phase, [&](const System* system) { return system->module == module; });
    }
    std::erase_if(systems_, [&](const auto& system) { return system->module == module; });
    resolved_ = false;
}

void Schedule::resolve() {
    if (resolved_) {
        return;
    }
    for (std::uint32_t phase = 0; phase < ORR_PHASE_COUNT; ++phase) {
        order_.at(phase) = order_phase(phase);
    }
    resolved_ = true;
}

const System* Schedule::find_target(const System& system, const std::string& full_name) const {
    bool module_is_here = false;
    for (const auto& other : systems_) {
        if (other->full_name == full_name && other->abi.phase == system.abi.phase) {
            return other.get();
        }
        module_is_here = module_is_here || full_name.starts_with(other->module + '.');
    }
    if (module_is_here) {
        throw Error(
            fmt::format("system {} is ordered against {}, but the {} phase has no such system",
                        system.full_name, full_name, phase_name(system.abi.phase)));
    }
    const std::size_t dot = full_name.find('.');
    const auto stand_in = stand_ins_.find(full_name.substr(0, dot));
    for (const auto& other : systems_) {
        if (stand_in != stand_ins_.end() && other->module == stand_in->second &&
            other->name == full_name.substr(dot + 1) && other->abi.phase == system.abi.phase) {
            return other.get();
        }
    }
    return nullptr;
}

std::vector<const System*> Schedule::order_phase(std::uint32_t phase) const {
    std::vector<const System*> members;
    for (const auto& system : systems_) {
        if (system->abi.phase == phase) {
            members.push_back(system.get());
        }
    }
    const auto index_of = [&](const System* system) {
        return static_cast<std::size_t>(std::ranges::find(members, system) - members.begin());
    };

    std::vector<std::vector<std::size_t>> waits_for(members.size());
    for (const System* system : members) {
        for (const std::string& name : system->after) {
            if (const System* target = find_target(*system, name)) {
                waits_for[index_of(system)].push_back(index_of(target));
            }
        }
        for (const std::string& name : system->before) {
            if (const System* target = find_target(*system, name)) {
                waits_for[index_of(target)].push_back(index_of(system));
            }
        }
    }

    const Ordering ordering = order_items(waits_for);
    if (!ordering.cycle.empty()) {
        std::string chain;
        for (const std::size_t index : ordering.cycle) {
            chain += (chain.empty() ? "" : " after ") + members[index]->full_name;
        }
        throw Error(fmt::format(
            "the order of systems has a cycle: {}; drop one of these constraints", chain));
    }
    std::vector<const System*> order(members.size());
    std::ranges::transform(ordering.order, order.begin(),
                           [&](std::size_t index) { return members[index]; });
    return order;
}

} // namespace orrery
