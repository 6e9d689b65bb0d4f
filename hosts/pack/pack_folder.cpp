#include "pack_folder.hpp"

#include "kernel/files.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <fstream>

namespace orrery::pack {
namespace {

namespace fs = std::filesystem;

constexpr const char* list_name = ".orrery-pack";
constexpr const char* draft_name = ".orrery-pack.new";

constexpr fs::perms readable =
    fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_read | fs::perms::others_read;
constexpr fs::perms runnable =
    fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec;

std::string line_for(const fs::path& place, std::string_view content) {
    return fmt::format("{:016x} {}", XXH3_64bits(content.data(), content.size()),
                       place.generic_string());
}

void check_is_ours(const fs::path& folder) {
    if (!fs::is_directory(folder)) {
        throw Error(fmt::format("{} is no folder; name another with --out", folder.string()));
    }
    std::set<std::string> written;
    std::ifstream list(folder / list_name);
    for (std::string line; std::getline(list, line);) {
        written.insert(line);
    }
    for (auto entry = fs::recursive_directory_iterator(folder); entry != end(entry); ++entry) {
        const fs::path place = entry->path().lexically_relative(folder);
        if (place == list_name || place == draft_name) {
            entry.disable_recursion_pending();
            continue;
        }
        const fs::file_type type = entry->symlink_status().type();
        const bool ours = type == fs::file_type::directory
                              ? !written.empty()
                              : type == fs::file_type::regular && !written.empty() &&
                                    written.contains(line_for(place, read_file(entry->path())));
        if (!ours) {
            throw Error(fmt::format("{} holds {}, which no pack wrote, or which has changed since; "
                                    "move it away, or name another folder with --out",
                                    folder.string(), place.string()));
        }
    }
}

} // namespace

PackFolder::PackFolder(fs::path folder)
    : folder_(std::move(folder)), existed_(fs::exists(folder_)) {
    if (existed_) {
        check_is_ours(folder_);
    }
}

PackFolder::~PackFolder() {
    std::error_code ignored;
    fs::remove_all(folder_ / draft_name, ignored);
    if (!existed_) {
        fs::remove(folder_, ignored); // Only if it is empty.
    }
}

fs::path PackFolder::write_draft(const Contents& contents) {
    fs::path draft = folder_ / draft_name;
    fs::remove_all(draft);
    for (const fs::path& place : contents.folders) {
        fs::create_directories(draft / place);
    }
    std::string list;
    for (const auto& [place, item] : contents.items) {
        const std::string content = item.source.empty() ? item.text : read_file(item.source);
        fs::create_directories((draft / place).parent_path());
        replace_file(draft / place, content);
        fs::permissions(draft / place, item.part == Part::program ? readable | runnable : readable);
        list += line_for(place, content) + '\n';
    }
    replace_file(draft / list_name, list);
    return draft;
}

void PackFolder::keep_draft() {
    const auto entries_of = [](const fs::path& folder) {
        return std::set<fs::path>(fs::directory_iterator(folder), {});
    };
    // The old list goes last and the new one comes first, so a pack that is cut short can be
    // redone.
    for (const fs::path& old : entries_of(folder_)) {
        if (old.filename() != draft_name && old.filename() != list_name) {
            fs::remove_all(old);
        }
    }
    fs::rename(folder_ / draft_name / list_name, folder_ / list_name);
    for (const fs::path& fresh : entries_of(folder_ / draft_name)) {
        fs::rename(fresh, folder_ / fresh.filename());
    }
}

} // namespace orrery::pack
