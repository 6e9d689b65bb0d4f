#include "options.hpp"

#include "reflection/outcome.hpp"
#include "timeline/opening.hpp"

#include <orrery/suggestion.hpp>

#include <fmt/core.h>

#include <span>

namespace orrery::embedding {
namespace {

namespace fs = std::filesystem;

template <class T> std::span<const T> listed(const T* first, std::uint64_t count) {
    if (first == nullptr && count != 0) {
        throw Error(fmt::format("a list of {} is null", count));
    }
    return {first, count};
}

std::vector<std::string> texts_of(orr_names names) {
    std::vector<std::string> texts;
    for (const orr_str name : listed(names.names, names.count)) {
        texts.emplace_back(view(name));
    }
    return texts;
}

EngineOptions open_scene(const std::string& name, std::string_view text,
                         const std::vector<std::string>& assets) {
    if (name.empty() || !text.empty()) {
        std::vector<fs::path> roots(assets.begin(), assets.end());
        roots.push_back(scene_folder());
        return {.scene = parse_scene(text, name.empty() ? "scene_text" : name,
                                     fs::absolute(name.empty() ? "." : name).parent_path(), roots)};
    }
    return open_start(name, assets).engine;
}

void set_values(const orr_engine_options& given, EngineOptions& options) {
    for (const std::string& assignment : texts_of(given.sets)) {
        about("sets", [&] { add_override(options, assignment); });
    }
    if (given.seed != nullptr) {
        about("seed", [&] { set_seed(options, *given.seed); });
    }
}

void choose_modules(const orr_engine_options& given, EngineOptions& options) {
    for (const std::string& use : texts_of(given.uses)) {
        about("uses", [&] { add_use(options, use, "uses"); });
    }
    for (const std::string& plugin : texts_of(given.plugins)) {
        add_plugin(options, plugin, "plugins");
    }
    for (const std::string& role : texts_of(given.roles)) {
        const std::vector<std::string_view> known{"audio", "renderer"};
        if (std::ranges::find(known, role) == known.end()) {
            throw Error(
                fmt::format("roles: \"{}\" is no presentation role{}", role, suggest(role, known)));
        }
        options.roles.push_back(role);
    }
}

void add_parts_of_program(const orr_engine_options& given, EngineOptions& options) {
    for (const orr_module* module : listed(given.modules, given.module_count)) {
        if (module == nullptr) {
            throw Error("modules: one of them is null");
        }
        options.modules.push_back(module);
    }
    for (const orr_offer& offer : listed(given.offers, given.offer_count)) {
        if (offer.table == nullptr ||
            !options.interfaces.emplace(view(offer.id), offer.table).second) {
            throw Error(fmt::format("offers: \"{}\" needs one table, and has none or several",
                                    view(offer.id)));
        }
    }
    if (given.log != nullptr) {
        options.log = [log = given.log, user = given.log_user](
                          LogLevel level, std::string_view module, std::string_view text) {
            log(user, static_cast<std::uint32_t>(level), to_abi(module), to_abi(text));
        };
    }
}

} // namespace

std::vector<Assignment> parse_assignments(orr_names texts) {
    std::vector<Assignment> assignments;
    for (const std::string& text : texts_of(texts)) {
        assignments.push_back(parse_assignment(text));
    }
    return assignments;
}

EngineOptions engine_options(const orr_engine_options& given) {
    if (given.threads > JobPool::max_threads) {
        throw Error(fmt::format("threads: there can be at most {}, not {}", JobPool::max_threads,
                                given.threads));
    }
    EngineOptions options =
        open_scene(std::string(view(given.scene)), view(given.scene_text), texts_of(given.assets));
    options.threads = given.threads;
    set_values(given, options);
    choose_modules(given, options);
    add_parts_of_program(given, options);
    for (const std::string& folder : texts_of(given.assets)) {
        about("assets", [&] { add_asset_folder(options, folder); });
    }
    return options;
}

} // namespace orrery::embedding
