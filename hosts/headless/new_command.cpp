// `orrery new KIND DIR` copies the folder share/orrery/templates/KIND. In the names and the text of
// its files, "my_KIND" becomes the project's name, @PREFIX@ our prefix, @VERSION@ our version and
// @LUA_LIBRARY@ the folder of our annotations.
#include "subcommands.hpp"

#include "engine/module_search.hpp"
#include "kernel/files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <memory>

namespace orrery {
namespace {

namespace fs = std::filesystem;

struct ProjectKind {
    std::string_view name;
    std::string_view description;

    /// The commands to type next, in the project's folder.
    std::string_view first_steps;
};

constexpr std::array kinds{
    ProjectKind{"game", "A small game in Lua and scene files, which needs no compiler",
                "    orrery-studio . --watch"},
    ProjectKind{"plugin",
                "A plugin in C++ with a component, a system, a command, a scene and tests",
                "    cmake -S . -B build && cmake --build build\n"
                "    ctest --test-dir build\n"
                "    orrery-studio build/my_plugin.toml --watch"}};

/// An engine may load these unasked, and no two of its modules can share a name.
constexpr std::array<std::string_view, 8> taken_names{"animation", "audio",      "input", "physics",
                                                      "renderer",  "sound_file", "state", "synth"};

struct Options {
    std::string folder;
    std::string name;
};

using Replacements = std::map<std::string, std::string>;

/// It makes one pass, so what it puts in is never replaced again.
std::string filled_in(std::string_view text, const Replacements& replacements) {
    std::string result;
    while (!text.empty()) {
        const auto found = std::ranges::find_if(
            replacements, [&](const auto& entry) { return text.starts_with(entry.first); });
        const bool replaces = found != replacements.end();
        result += replaces ? std::string_view(found->second) : text.substr(0, 1);
        text.remove_prefix(replaces ? found->first.size() : 1);
    }
    return result;
}

bool is_letter(char c) {
    return c >= 'a' && c <= 'z';
}

/// The identifier that is most like `name`, which is `name` itself if that is one.
std::string as_identifier(std::string name) {
    for (char& c : name) {
        if (c >= 'A' && c <= 'Z') {
            c = static_cast<char>(c - 'A' + 'a');
        } else if (!is_letter(c) && (c < '0' || c > '9')) {
            c = '_';
        }
    }
    return !name.empty() && is_letter(name.front()) ? name : "my_" + name;
}

std::string project_name(const Options& options) {
    const fs::path folder = (fs::absolute(options.folder) / "").lexically_normal().parent_path();
    std::string name = options.name.empty() ? as_identifier(folder.filename()) : options.name;
    if (const std::string identifier = as_identifier(name); identifier != name) {
        throw Error(fmt::format("\"{}\" is no identifier: a name has lower-case letters, digits "
                                "and underscores, and starts with a letter; try --name {}",
                                name, identifier));
    }
    if (std::ranges::find(taken_names, name) != taken_names.end()) {
        throw Error(
            fmt::format("\"{0}\" is the name of one of Orrery's modules; try --name my_{0}", name));
    }
    return name;
}

void make_empty_folder(const fs::path& folder) {
    std::error_code problem;
    if (fs::exists(folder, problem) && !fs::is_directory(folder)) {
        throw Error(fmt::format("{} is a file; name a new or empty folder", folder.string()));
    }
    if (fs::create_directories(folder, problem); problem) {
        throw Error(fmt::format("cannot make {}: {}", folder.string(), problem.message()));
    }
    // A repository that was just made counts as empty.
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.path().filename() != ".git") {
            throw Error(
                fmt::format("{} is not empty; name a new or empty folder", folder.string()));
        }
    }
}

/// The text of each file, by its path within the project.
std::map<std::string, std::string> project_files(const fs::path& source,
                                                 const Replacements& replacements) {
    if (!fs::is_directory(source)) {
        throw Error(fmt::format("there is no folder {}; install Orrery again", source.string()));
    }
    std::map<std::string, std::string> files;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(source)) {
        if (entry.is_regular_file()) {
            files[filled_in(entry.path().lexically_relative(source).string(), replacements)] =
                filled_in(read_file(entry), replacements);
        }
    }
    return files;
}

Outcome start_project(const ProjectKind& kind, const Options& options, const Output& output) {
    if (options.folder.empty()) {
        throw Error("DIR is empty; name a new or empty folder");
    }
    const std::string name = project_name(options);
    const fs::path share = scene_folder().parent_path();
    const Replacements cmake_escapes{{"\\", "\\\\"}, {"\"", "\\\""}, {"$", "\\$"}};
    const Replacements json_escapes{{"\\", "\\\\"}, {"\"", "\\\""}};
    const Replacements replacements{
        {fmt::format("my_{}", kind.name), name},
        {"@PREFIX@", filled_in(share.parent_path().parent_path().string(), cmake_escapes)},
        {"@LUA_LIBRARY@", filled_in((share / "lua").string(), json_escapes)},
        {"@VERSION@", ORRERY_MINOR_VERSION}};
    const auto files = project_files(share / "templates" / kind.name, replacements);

    make_empty_folder(options.folder);
    Value::List written;
    for (const auto& [path, text] : files) {
        const fs::path file = fs::path(options.folder) / path;
        fs::create_directories(file.parent_path());
        replace_file(file, text);
        written.emplace_back(path);
    }
    output.print(Value::Table{{"name", name}, {"folder", options.folder}, {"files", written}},
                 fmt::format("Wrote the {} {} to {}. In that folder:\n\n{}", kind.name, name,
                             options.folder, filled_in(kind.first_steps, replacements)));
    return Outcome::success;
}

} // namespace

Subcommand add_new_command(CommandLine& program) {
    const auto options = std::make_shared<Options>();
    CommandLine line = program.subcommand("new", "Start a project that works at once");
    std::vector<CommandLine> lines;
    for (const ProjectKind& kind : kinds) {
        CommandLine& added = lines.emplace_back(
            line.subcommand(std::string(kind.name), std::string(kind.description)));
        added.required("DIR", options->folder, "A new or empty folder");
        added.option("--name", "NAME", options->name,
                     "The project's name; the folder's by default");
    }
    return {line, [options, lines](const Output& output) {
                for (std::size_t i = 0; i < kinds.size(); ++i) {
                    if (lines[i].chosen()) {
                        return start_project(kinds[i], *options, output);
                    }
                }
                throw Error("say what to start, as in: orrery new plugin DIR");
            }};
}

} // namespace orrery
