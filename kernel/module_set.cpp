#include "module_set.hpp"

#include "module_order.hpp"

#include <orrery/error.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace orrery {

void ModuleSet::start(std::vector<Library> libraries,
                      const std::function<void(const Library&)>& prepare) {
    const std::size_t running = modules_.size();
    try {
        for (Library& library : start_order(without_repeats(std::move(libraries)), *kernel_)) {
            prepare(library);
            modules_.push_back(std::make_unique<Module>(std::move(library), *kernel_));
        }
        kernel_->schedule.resolve();
    } catch (...) {
        stop_down_to(running);
        throw;
    }
}

std::vector<Library> ModuleSet::without_repeats(std::vector<Library> libraries) const {
    std::vector<Library> fresh;
    for (Library& library : libraries) {
        const auto earlier = std::ranges::find(fresh, library.name(), &Library::name);
        const Module* running = find(library.name());
        const Library* twin = earlier != fresh.end() ? &*earlier : nullptr;
        twin = running != nullptr ? &running->library() : twin;

        if (twin == nullptr) {
            fresh.push_back(std::move(library));
        } else if (!twin->is_same_as(library)) {
            throw Error(
                fmt::format("two modules are named \"{}\": {} and {}; load only one, or put one "
                            "in place of the other with --use",
                            library.name(), twin->file().string(), library.file().string()));
        }
    }
    return fresh;
}

void ModuleSet::stop(const std::vector<Library>& libraries) {
    for (auto module = modules_.end(); module != modules_.begin();) {
        --module;
        if (std::ranges::find(libraries, (*module)->name(), &Library::name) != libraries.end()) {
            module->reset();
            module = modules_.erase(module);
        }
    }
}

const Module* ModuleSet::find(std::string_view name) const {
    const auto found = std::ranges::find(modules_, name, &Module::name);
    return found != modules_.end() ? found->get() : nullptr;
}

void ModuleSet::stop_down_to(std::size_t count) {
    while (modules_.size() > count) {
        modules_.pop_back();
    }
}

} // namespace orrery
