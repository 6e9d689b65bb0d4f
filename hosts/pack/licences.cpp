// Finds the licences of what a pack holds, where Debian and its derivatives keep them.
#include "contents.hpp"

#include "kernel/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <fstream>

namespace orrery::pack {
namespace {

namespace fs = std::filesystem;

constexpr const char* package_lists = "/var/lib/dpkg/info";
constexpr const char* package_status = "/var/lib/dpkg/status";
constexpr const char* documents = "/usr/share/doc";
constexpr const char* common_licences = "/usr/share/common-licenses";
constexpr const char* licence_folder = "LICENCES";

constexpr const char* preface =
    R"(This game runs on Orrery, whose licence is orrery.txt. The files beside this one are the licences of
the libraries and the font that come with it, and common/ has the texts that they refer to.

These shared libraries are copied unchanged from the packages named, whose distribution has their
source. Each may be replaced by another build.

)";

/// The package that installed each of these files, for those that one did.
std::map<fs::path, std::string> find_packages(const std::vector<fs::path>& files) {
    std::map<std::string, fs::path, std::less<>> by_name;
    for (const fs::path& file : files) {
        by_name[fs::canonical(file).filename()] = file;
    }
    std::map<fs::path, std::string> packages;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(package_lists, ignored)) {
        if (entry.path().extension() != ".list") {
            continue;
        }
        std::ifstream list(entry.path());
        for (std::string line; std::getline(list, line);) {
            const auto found = by_name.find(std::string_view(line).substr(line.rfind('/') + 1));
            if (found != by_name.end() && same_file(line, found->second)) {
                const std::string package = entry.path().stem();
                packages[found->second] = package.substr(0, package.find(':'));
            }
        }
    }
    return packages;
}

std::map<std::string, std::string> package_versions() {
    std::map<std::string, std::string> versions;
    std::ifstream status(package_status);
    std::string package;
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with("Package: ")) {
            package = line.substr(line.find(' ') + 1);
        } else if (line.starts_with("Version: ")) {
            versions[package] = line.substr(line.find(' ') + 1);
        }
    }
    return versions;
}

/// Debian's files leave out the text of a common licence, and say where it lies.
void add_licence(const std::string& name, const fs::path& file, Contents& contents) {
    contents.items[fs::path(licence_folder) / name] = {Part::licences, file};
    const std::string text = read_file(file);
    std::error_code ignored;
    for (const fs::directory_entry& common : fs::directory_iterator(common_licences, ignored)) {
        if (text.find(common.path().string()) != std::string::npos) {
            contents.items[fs::path(licence_folder) / "common" / common.path().filename()] = {
                Part::licences, common.path()};
        }
    }
}

void warn_of(const std::string& subject, Contents& contents) {
    contents.warnings.push_back(
        fmt::format("no licence was found for {}; add it to {} before you pass the game on",
                    subject, licence_folder));
}

} // namespace

bool is_licence_name(const fs::path& file) {
    std::string name = file.filename();
    std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
    const std::string type = fs::path(name).extension();
    const std::string start = name.substr(0, name.find_first_of(".-_"));
    constexpr std::array starts{"license", "licence", "copying", "copyright",
                                "credits", "notice",  "ofl"};
    return type == ".license" || (std::ranges::count(starts, start) != 0 &&
                                  (type.empty() || type == ".txt" || type == ".md"));
}

void add_licences(Contents& contents) {
    for (const fs::path& file : std::set<fs::path>(
             fs::directory_iterator(scene_folder().parent_path() / "licences"), {})) {
        fs::is_empty(file) ? warn_of(file.stem(), contents)
                           : add_licence(file.filename(), file, contents);
    }

    std::vector<fs::path> libraries;
    for (const auto& [place, item] : contents.items) {
        if (item.part == Part::libraries) {
            libraries.push_back(item.source);
        }
    }
    std::map<fs::path, std::string> packages = find_packages(libraries);
    std::map<std::string, std::string> versions = package_versions();
    std::string index = preface;
    for (const fs::path& library : libraries) {
        const std::string& package = packages[library];
        const fs::path file = fs::path(documents) / package / "copyright";
        if (package.empty() || !fs::is_regular_file(file)) {
            warn_of(library.string(), contents);
            continue;
        }
        add_licence(package + ".txt", file, contents);
        index +=
            fmt::format("{:<56} {} {}\n", library.filename().string(), package, versions[package]);
    }
    contents.items[fs::path(licence_folder) / "README.txt"] = {Part::licences, {}, index};
}

} // namespace orrery::pack
