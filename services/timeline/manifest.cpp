#include "manifest.hpp"

#include "engine/linked_files.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <fstream>
#include <memory>
#include <set>

namespace orrery {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view built_in_prefix = "built-in:";

constexpr int most_listed_modules = 1024;
constexpr int most_listed_roots = 1024;
constexpr int most_listed_assets = 100'000;
constexpr int most_listed_actions = 4096;
constexpr int most_listed_bindings = 65'536;

void check_listed(std::string_view what, int count, int limit) {
    if (count > limit) {
        throw Error(fmt::format("it lists {} {}, and the limit is {}", count, what, limit));
    }
}

/// Each costs the hash of a file.
template <class List> void check_listed_once(std::string_view what, const List& list) {
    std::set<std::string_view> names;
    for (const auto& one : list) {
        if (!names.insert(one.name()).second) {
            throw Error(fmt::format("it lists the {} \"{:.200}\" twice", what, one.name()));
        }
    }
}

/// Zero unless it is a file that can be read. A save may name one of any size, so it is never held
/// whole.
std::uint64_t content_hash(const fs::path& file) {
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored)) {
        return 0;
    }
    const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                         XXH3_freeState);
    XXH3_64bits_reset(state.get());
    std::ifstream stream(file, std::ios::binary);
    for (std::string piece(std::size_t{64} << 10U, '\0'); stream.good();) {
        stream.read(piece.data(), std::ssize(piece));
        XXH3_64bits_update(state.get(), piece.data(), static_cast<std::size_t>(stream.gcount()));
    }
    return stream.eof() ? XXH3_64bits_digest(state.get()) : 0;
}

/// Zero if it is missing.
std::uint64_t asset_hash(const Engine& engine, const std::string& name) {
    try {
        return content_hash(engine.kernel().roots.locate(name));
    } catch (const Error&) {
        return 0;
    }
}

void list_assets(const Engine& engine, stored::Manifest& manifest) {
    const LinkedFiles linked =
        follow_links(engine.kernel(), mentions_in(engine.world(), engine.modules()));
    for (const std::string& name : linked.files) {
        stored::Manifest::Asset& asset = *manifest.add_assets();
        asset.set_name(name);
        asset.set_content_hash(asset_hash(engine, name));
    }
}

/// A root is relative so that a project can move with its saves. Every engine has the built-in one.
void list_roots(const Engine& engine, const fs::path& folder, stored::Manifest& manifest) {
    for (const fs::path& root : engine.kernel().roots.folders()) {
        if (const fs::path game = root.parent_path(); game.parent_path() == scene_folder()) {
            manifest.add_asset_roots(std::string(built_in_prefix) + game.filename().string());
        } else if (game != scene_folder()) {
            manifest.add_asset_roots(
                folder.empty() ? root
                               : root.lexically_relative(fs::absolute(folder).lexically_normal()));
        }
    }
}

std::uint64_t module_hash(const Module& module) {
    std::uint64_t hash = 0;
    for (const auto& [file, stamp] : module.library().sources()) {
        hash = hash * 31 + content_hash(file);
    }
    return hash;
}

std::string processor() {
    std::ifstream details("/proc/cpuinfo");
    for (std::string line; std::getline(details, line);) {
        if (line.starts_with("model name") && line.find(": ") != std::string::npos) {
            return ORRERY_PROCESSOR ", " + line.substr(line.find(": ") + 2);
        }
    }
    return ORRERY_PROCESSOR;
}

bool can_change_results(const Module& module) {
    return module.descriptor().kind != ORR_MODULE_PRESENTATION;
}

void list_modules(const Engine& engine, stored::Manifest& manifest) {
    for (const auto& module : engine.modules().all()) {
        if (!can_change_results(*module)) {
            continue;
        }
        stored::Manifest::Module& entry = *manifest.add_modules();
        entry.set_name(std::string(module->name()));
        entry.set_version(std::string(view(module->descriptor().version)));
        entry.set_behaviour(module->descriptor().behaviour);
        entry.set_content_hash(module_hash(*module));
        if (const Library& library = module->library(); library.maker() != nullptr) {
            entry.set_file(library.file().lexically_relative(library.folder()).generic_string());
        }
        if (const auto role =
                std::ranges::find(engine.roles(), module->name(), &ModuleRole::module);
            role != engine.roles().end()) {
            entry.set_role(role->role);
        }
    }
}

void compare_module(const stored::Manifest::Module& then, const Module* now,
                    std::vector<Drift>& changes) {
    if (now == nullptr) {
        changes.push_back({"module", then.name(), "is not loaded"});
    } else if (now->descriptor().behaviour != then.behaviour()) {
        changes.push_back({"module", then.name(),
                           fmt::format("has behaviour {}, and had {}", now->descriptor().behaviour,
                                       then.behaviour())});
    } else if (view(now->descriptor().version) != then.version()) {
        changes.push_back({"module", then.name(),
                           fmt::format("has version {}, and had {}",
                                       view(now->descriptor().version), then.version()),
                           false});
    } else if (module_hash(*now) != then.content_hash()) {
        const bool made = now->library().maker() != nullptr;
        changes.push_back({"module", then.name(), made ? "has changed" : "is another build", made});
    }
}

} // namespace

stored::Manifest make_manifest(const Engine& engine, const fs::path& folder) {
    stored::Manifest manifest;
    manifest.set_scene(title_of(engine.scene()));
    manifest.set_build(ORRERY_BUILD);
    static const std::string this_processor = processor();
    manifest.set_processor(this_processor);
    list_modules(engine, manifest);
    list_assets(engine, manifest);
    list_roots(engine, folder, manifest);
    for (const auto& [name, bindings] : engine.scene().actions) {
        stored::Manifest::Action& action = *manifest.add_actions();
        action.set_name(name);
        for (const Mention& binding : bindings) {
            action.add_bindings(binding.text);
        }
    }
    about("a save of this world", [&] { check_manifest(manifest); });
    return manifest;
}

void check_manifest(const stored::Manifest& manifest) {
    check_listed("modules", manifest.modules_size(), most_listed_modules);
    check_listed("asset folders", manifest.asset_roots_size(), most_listed_roots);
    check_listed("assets", manifest.assets_size(), most_listed_assets);
    check_listed("actions", manifest.actions_size(), most_listed_actions);
    int bindings = 0;
    for (const stored::Manifest::Action& action : manifest.actions()) {
        bindings += action.bindings_size();
    }
    check_listed("bindings", bindings, most_listed_bindings);
    check_listed_once("module", manifest.modules());
    check_listed_once("asset", manifest.assets());
}

std::vector<fs::path> roots_of(const stored::Manifest& manifest, const fs::path& folder) {
    std::vector<fs::path> roots;
    for (const std::string& root : manifest.asset_roots()) {
        roots.push_back(root.starts_with(built_in_prefix)
                            ? scene_folder() / root.substr(built_in_prefix.size())
                            : folder / root);
    }
    return roots;
}

std::vector<Drift> changes_since(const stored::Manifest& manifest, const Engine& engine) {
    std::vector<Drift> changes;
    for (const stored::Manifest::Module& module : manifest.modules()) {
        compare_module(module, engine.modules().find(module.name()), changes);
    }
    for (const auto& module : engine.modules().all()) {
        const auto is_it = [&](const stored::Manifest::Module& then) {
            return then.name() == module->name();
        };
        if (can_change_results(*module) && std::ranges::none_of(manifest.modules(), is_it)) {
            changes.push_back({"module", std::string(module->name()), "is new"});
        }
    }
    for (const stored::Manifest::Asset& asset : manifest.assets()) {
        if (const std::uint64_t hash = asset_hash(engine, asset.name());
            hash != asset.content_hash()) {
            changes.push_back({"asset", asset.name(), hash == 0 ? "is missing" : "has changed"});
        }
    }
    return changes;
}

std::string describe(const Drift& change) {
    return fmt::format("{} \"{}\" {}", change.kind, change.name, change.how);
}

} // namespace orrery
