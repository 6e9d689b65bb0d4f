#include "contents.hpp"

#include "kernel/elf_symbols.hpp"

#include <orrery/name_list.hpp>

#include <dlfcn.h>
#include <fmt/core.h>
#include <link.h>

#include <algorithm>
#include <sstream>

namespace orrery::pack {
namespace {

namespace fs = std::filesystem;

/// How the names start of the libraries that must be the player's own.
constexpr std::string_view system_libraries =
    // glibc.
    "ld-linux,libc.so,libm.so,libmvec.so,libdl.so,libpthread.so,librt.so,libresolv.so,libutil.so,"
    "libanl.so,libnsl.so,"
    // The drivers of graphics and sound, and their loaders.
    "libGL,libEGL,libOpenGL,libglapi,libgbm,libdrm,libvulkan,libasound.so,libpulse,libpipewire,"
    "libjack,"
    // The drivers link these, and an older copy of ours would keep a newer driver from loading.
    "libstdc++.so,libgcc_s.so,libz.so,libX11,libxcb,libwayland";

bool is_the_systems(std::string_view soname) {
    return std::ranges::any_of(split_names(system_libraries),
                               [&](std::string_view start) { return soname.starts_with(start); });
}

std::optional<fs::path> find_in_run_path(const std::string& soname, const std::string& run_path,
                                         const fs::path& user) {
    std::istringstream folders(run_path);
    for (std::string folder; std::getline(folders, folder, ':');) {
        for (const std::string_view origin : {"$ORIGIN", "${ORIGIN}"}) {
            if (folder.starts_with(origin)) {
                folder.replace(0, origin.size(), user.parent_path());
            }
        }
        if (std::error_code ignored; fs::is_regular_file(fs::path(folder) / soname, ignored)) {
            return fs::path(folder) / soname;
        }
    }
    return std::nullopt;
}

/// The loader knows its cache and its default folders best, so it is asked.
fs::path ask_loader(const std::string& soname, const fs::path& user) {
    void* library = dlopen(soname.c_str(), RTLD_LAZY | RTLD_NODELETE);
    const link_map* map = nullptr;
    if (library == nullptr || dlinfo(library, RTLD_DI_LINKMAP, &map) != 0) {
        throw Error(fmt::format("{} needs {}, which cannot be found ({})", user.string(), soname,
                                dlerror()));
    }
    dlclose(library);
    return map->l_name;
}

} // namespace

void add_shared_libraries(Contents& contents) {
    std::vector<fs::path> users;
    for (const auto& [place, item] : contents.items) {
        if ((item.part == Part::program || item.part == Part::modules) && !item.source.empty()) {
            users.push_back(item.source);
        }
    }
    while (!users.empty()) {
        const fs::path user = std::move(users.back());
        users.pop_back();
        const ElfNeeds needs = about(user.string(), [&] { return read_elf_needs(user); });
        for (const std::string& soname : needs.libraries) {
            if (soname.find('/') != std::string::npos) {
                throw Error(fmt::format("{} links {} by its path, which no other machine has; give "
                                        "that library a soname",
                                        user.string(), soname));
            }
            const fs::path place = contents.prefix / "lib" / soname;
            if (!is_the_systems(soname) && !contents.items.contains(place)) {
                const std::optional<fs::path> near = find_in_run_path(soname, needs.run_path, user);
                users.push_back(near ? *near : ask_loader(soname, user));
                contents.items[place] = {Part::libraries, users.back()};
            }
        }
    }
}

} // namespace orrery::pack
