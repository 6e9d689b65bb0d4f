#include "module_order.hpp"

#include "module.hpp"
#include "ordering.hpp"

#include <orrery/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace orrery {
namespace {

using Providers = std::map<std::string_view, std::size_t>;

bool is_available(std::string_view id, const Kernel& kernel) {
    return id == ORR_JOBS_ID || id == ORR_RESOURCES_ID || kernel.interfaces.contains(id);
}

Providers find_providers(const std::vector<Library>& libraries, const Kernel& kernel) {
    Providers providers;
    for (std::size_t i = 0; i < libraries.size(); ++i) {
        for (const orr_str id : names_in(libraries[i].descriptor().provides)) {
            const auto [first, added] = providers.emplace(view(id), i);
            if (!added) {
                throw Error(
                    fmt::format("modules \"{}\" and \"{}\" both provide {}; load only one, or "
                                "put one in place of the other with --use",
                                libraries[first->second].name(), libraries[i].name(), view(id)));
            }
            if (is_available(view(id), kernel)) {
                throw Error(fmt::format("module \"{}\" provides {}, which the engine already has",
                                        libraries[i].name(), view(id)));
            }
        }
    }
    return providers;
}

std::vector<std::size_t> dependencies(const Library& library, const Providers& providers,
                                      const Kernel& kernel) {
    std::vector<std::size_t> found;
    for (const orr_str id : names_in(library.descriptor().needs)) {
        if (providers.contains(view(id))) {
            found.push_back(providers.at(view(id)));
        } else if (!is_available(view(id), kernel)) {
            throw Error(fmt::format(
                "module \"{}\" needs {}, and nothing provides it; add a plugin that does",
                library.name(), view(id)));
        }
    }
    for (const orr_str id : names_in(library.descriptor().can_use)) {
        if (providers.contains(view(id))) {
            found.push_back(providers.at(view(id)));
        }
    }
    return found;
}

} // namespace

std::vector<Library> start_order(std::vector<Library> libraries, const Kernel& kernel) {
    std::ranges::sort(libraries, {}, &Library::name);
    const Providers providers = find_providers(libraries, kernel);
    std::vector<std::vector<std::size_t>> waits_for;
    waits_for.reserve(libraries.size());
    for (const Library& library : libraries) {
        waits_for.push_back(dependencies(library, providers, kernel));
    }

    const Ordering ordering = order_items(waits_for);
    if (!ordering.cycle.empty()) {
        std::string chain;
        for (const std::size_t index : ordering.cycle) {
            chain +=
                fmt::format("{}\"{}\"", chain.empty() ? "" : " needs ", libraries[index].name());
        }
        throw Error(fmt::format(
            "the modules have a dependency cycle: {}; one of them must do without", chain));
    }

    std::vector<Library> ordered;
    ordered.reserve(libraries.size());
    for (const std::size_t index : ordering.order) {
        ordered.push_back(libraries[index]);
    }
    return ordered;
}

} // namespace orrery
