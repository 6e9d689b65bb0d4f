#include "module.hpp"

#include "float_mode.hpp"

#include <orrery/interface.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace orrery {

bool lists(orr_names names, std::string_view name) {
    return std::ranges::any_of(names_in(names),
                               [&](orr_str listed) { return view(listed) == name; });
}

const orr_schema* declaration_of(std::string_view table, const orr_module& module) {
    const std::span tables = tables_in(module);
    const auto found = std::ranges::find(
        tables, table, [](const orr_schema* schema) { return view(schema->name); });
    return found != tables.end() ? *found : nullptr;
}

Module::Module(Library library, Kernel& kernel)
    : library_(std::move(library)), kernel_(&kernel), host_(table_for<orr_host>(*this)),
      resources_(table_for<orr_resources>(*this)) {
    host_.find_interface = method<&Module::find_interface>;
    host_.provide = method<&Module::provide>;
    host_.add_system = method<&Module::add_system>;
    host_.log = method<&Module::log>;
    host_.begin_zone = method<&Module::begin_zone>;
    host_.end_zone = method<&Module::end_zone>;
    host_.add_command = method<&Module::add_command>;
    host_.blame = method<&Module::blame>;
    host_.user = descriptor().user;

    resources_.add_loader = method<&Module::add_loader>;
    resources_.acquire = method<&Module::acquire>;
    resources_.release = method<&Module::release>;
    resources_.prefetch = method<&Module::prefetch>;
    resources_.is_ready = method<&Module::is_ready>;

    try {
        start();
    } catch (const Error& error) {
        stop();
        throw Error(fmt::format("module \"{}\" failed to start: {}", name(), error.what()));
    }
}

Module::~Module() {
    stop();
}

void Module::start() {
    if (!library_.file().empty()) {
        kernel_->roots.add_for_module(std::string(name()),
                                      library_.file().parent_path() / "assets");
    }
    if (library_.maker() != nullptr) {
        kernel_->roots.add(library_.folder());
    }

    const FloatMode mode;
    Cause cause;
    orr_status status = ORR_FAILED;
    // A module written by hand in C++ may let an exception out, although it should not.
    guard(&cause, [&] { status = descriptor().start(&host_, &instance_, &cause); });
    started_ = status == ORR_OK;
    mode.check(name());
    if (!started_) {
        throw Error(cause.size != 0 ? message(cause) : "it gave no reason");
    }

    for (const orr_str id : names_in(descriptor().provides)) {
        if (!kernel_->interfaces.contains(view(id))) {
            throw Error(fmt::format("it lists {} but did not provide it", view(id)));
        }
    }
    kernel_->log.write(LogLevel::debug, name(), "started");
}

void Module::stop() {
    kernel_->resources.remove_loaders(name());
    kernel_->schedule.remove_module(name());
    kernel_->commands.remove_module(name());
    if (started_) {
        descriptor().stop(instance_);
        kernel_->log.write(LogLevel::debug, name(), "stopped");
    }
    std::erase_if(kernel_->interfaces,
                  [&](const auto& entry) { return entry.second.provider == name(); });
}

void Module::drop_derived() const {
    if (descriptor().drop_derived != nullptr) {
        descriptor().drop_derived(instance_);
    }
}

void Module::migrate(const orr_migration& migration) const {
    Cause cause;
    if (descriptor().migrate != nullptr &&
        descriptor().migrate(instance_, &migration, &cause) != ORR_OK) {
        throw Error(fmt::format("module \"{}\" could not migrate it: {}", name(), message(cause)));
    }
}

const void* Module::find_interface(std::string_view id) const {
    if (id == ORR_JOBS_ID) {
        return &kernel_->jobs.abi();
    }
    if (id == ORR_RESOURCES_ID) {
        return &resources_;
    }
    const auto found = kernel_->interfaces.find(id);
    const bool declared = lists(descriptor().needs, id) || lists(descriptor().can_use, id);
    return declared && found != kernel_->interfaces.end() ? found->second.table : nullptr;
}

void Module::provide(std::string_view id, const std::byte* table) {
    if (started_ || table == nullptr || !lists(descriptor().provides, id)) {
        throw Error(
            fmt::format("{} must be listed in the descriptor, and be provided during start", id));
    }
    kernel_->interfaces.insert_or_assign(std::string(id), Provided{std::string(name()), table});
}

void Module::add_system(const orr_system* system) {
    if (descriptor().kind == ORR_MODULE_PRESENTATION && system->phase < ORR_PHASE_OBSERVE) {
        throw Error(fmt::format("a presentation module cannot add \"{}\" to the {} phase",
                                view(system->name), phase_name(system->phase)));
    }
    kernel_->schedule.add(name(), *system);
}

void Module::add_command(const orr_command* command) {
    kernel_->commands.add(name(), *command);
}

void Module::log(std::uint32_t level, std::string_view text) {
    kernel_->log.write(std::min(static_cast<LogLevel>(level), LogLevel::error), name(), text);
}

void Module::begin_zone(std::string_view name) {
    kernel_->profile.begin(name);
}

void Module::end_zone() {
    kernel_->profile.end();
}

void Module::blame(orr_entity entity, std::string_view source, std::string_view details) {
    kernel_->whereabouts = {entity, std::string(source), std::string(details)};
}

void Module::add_loader(const orr_loader* loader) {
    kernel_->resources.add_loader(name(), *loader);
}

void Module::acquire(std::string_view name, std::string_view layout, orr_resource* resource) {
    *resource = kernel_->resources.acquire(name, layout, this->name());
}

void Module::release(std::uint64_t handle) {
    kernel_->resources.release(handle);
}

void Module::prefetch(std::string_view name, std::string_view layout) {
    kernel_->resources.prefetch(name, layout);
}

void Module::is_ready(std::string_view name, std::string_view layout, bool* ready) const {
    *ready = kernel_->resources.is_ready(name, layout);
}

} // namespace orrery
