#include "contents.hpp"

#include "engine/linked_files.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery::pack {
namespace {

namespace fs = std::filesystem;

/// Absolute, and with no slash at its end.
fs::path tidy(const fs::path& path) {
    return (fs::absolute(path / ".") / "").lexically_normal().parent_path();
}

bool holds(const fs::path& folder, const fs::path& path) {
    return *path.lexically_relative(folder).begin() != "..";
}

/// Says where in the pack each file goes. The game's keep their places relative to each other.
class Layout {
public:
    Layout(const Engine& engine, fs::path prefix) : prefix_(std::move(prefix)) {
        const fs::path modules = prefix_ / "lib" / "orrery";
        moves_ = {{tidy(module_folder()), modules},
                  {tidy(scene_folder()), prefix_ / "share" / "orrery" / "scenes"}};

        // The player has no ORRERY_PLUGIN_PATH, so what was found there goes among our modules.
        const Scene& scene = engine.scene();
        std::vector<Mention> mentions = scene.plugins;
        for (const auto& [role, module] : scene.uses) {
            mentions.push_back(module);
        }
        for (const auto& module : engine.modules().all()) {
            const fs::path file = tidy(module->library().file());
            const bool by_name =
                std::ranges::count(mentions, file.stem().string(), &Mention::text) != 0;
            if (by_name && file.parent_path() != tidy(scene.folder)) {
                moves_[file] = modules / file.filename();
                moves_[file.parent_path() / "assets"] = modules / "assets";
                if (module->library().maker() != nullptr) {
                    moves_[file.parent_path()] = modules;
                }
            }
        }
        // The scene's folder keeps its name, which is the game's.
        base_ = tidy(scene.folder).parent_path();
    }

    /// Call it for every path before the first `place_of`.
    void make_room_for(const fs::path& path) {
        while (!moved(path) && !holds(base_, path)) {
            base_ = base_.parent_path();
        }
    }

    [[nodiscard]] fs::path place_of(const fs::path& path) const {
        return moved(path)
            .value_or(prefix_ / "game" / path.lexically_relative(base_))
            .lexically_normal();
    }

private:
    [[nodiscard]] std::optional<fs::path> moved(const fs::path& path) const {
        std::optional<fs::path> place;
        for (const auto& [from, to] : moves_) { // A folder sorts before those inside it, which win.
            if (holds(from, path)) {
                place = from == path ? to : to / path.lexically_relative(from);
            }
        }
        return place;
    }

    fs::path prefix_;
    fs::path base_;
    std::map<fs::path, fs::path> moves_;
};

std::set<fs::path> used_files(const Engine& engine, std::vector<std::string>& warnings) {
    const Kernel& kernel = engine.kernel();
    const fs::path scene = tidy(engine.scene().name);

    // A startup system may have used up rows that name files, so the scene's own text counts too.
    Mentions mentions = mentions_in(engine.world(), engine.modules());
    mentions.resources.insert(scene.filename());
    const LinkedFiles linked = follow_links(kernel, mentions);
    warnings.insert(warnings.end(), linked.problems.begin(), linked.problems.end());

    std::set<fs::path> files{scene};
    for (const std::string& name : linked.files) {
        if (const std::optional<fs::path> file = kernel.roots.find(name)) {
            files.insert(tidy(*file));
        } else {
            warnings.push_back(fmt::format("the game names \"{}\", and no root holds it", name));
        }
    }
    for (const fs::path& file : engine.scene().files) {
        files.insert(tidy(file));
    }
    for (const auto& [file, stamp] : kernel.resources.files()) {
        files.insert(tidy(file));
    }
    return files;
}

/// Those beside a file, and in the folders above it as far as the roots reach.
std::set<fs::path> licences_of(const fs::path& file, const Roots& roots) {
    std::set<fs::path> found;
    for (fs::path folder = file.parent_path();
         folder.has_relative_path() && roots.contains(folder / "-");
         folder = folder.parent_path()) {
        for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
            if (is_licence_name(entry.path()) && entry.is_regular_file()) {
                found.insert(entry.path());
            }
        }
    }
    return found;
}

void add_licences_of(std::set<fs::path>& files, const Roots& roots,
                     std::vector<std::string>& warnings) {
    std::map<fs::path, std::set<fs::path>> by_folder;
    for (const fs::path& file : files) {
        const auto [known, is_new] = by_folder.try_emplace(file.parent_path());
        if (is_new) {
            known->second = licences_of(file, roots);
        }
        if (const std::string type = source_of(file.string());
            known->second.empty() && (type == ".ttf" || type == ".otf")) {
            warnings.push_back(fmt::format(
                "the font {} has no licence; put it beside the font, as LICENSE or OFL.txt",
                file.string()));
        }
    }
    for (auto& [folder, licences] : by_folder) {
        files.merge(licences);
    }
}

} // namespace

void add_game_files(const Engine& engine, Contents& contents) {
    std::set<fs::path> files = used_files(engine, contents.warnings);
    add_licences_of(files, engine.kernel().roots, contents.warnings);
    std::map<fs::path, Part> parts;
    for (const fs::path& file : files) {
        parts[file] = Part::game;
    }
    for (const auto& module : engine.modules().all()) {
        for (const auto& [file, stamp] : module->library().sources()) {
            parts[tidy(file)] = module->library().maker() != nullptr ? Part::game : Part::modules;
        }
    }

    Layout layout(engine, contents.prefix);
    for (const auto& [file, part] : parts) {
        layout.make_room_for(file);
    }
    for (const fs::path& root : engine.scene().assets) {
        layout.make_room_for(tidy(root));
    }

    for (const auto& [file, part] : parts) {
        const auto [item, added] =
            contents.items.try_emplace(layout.place_of(file), Item{part, file});
        if (!added) {
            throw Error(fmt::format("{} and {} would be one file in the pack; rename one",
                                    item->second.source.string(), file.string()));
        }
    }
    for (const fs::path& root : engine.scene().assets) {
        contents.folders.insert(layout.place_of(tidy(root)));
    }
    contents.scene = layout.place_of(tidy(engine.scene().name));
}

} // namespace orrery::pack
