#include "location.hpp"

#include <dlfcn.h>
#include <link.h>

#include <array>
#include <climits>

namespace orrery {

std::filesystem::path program_file() {
    return std::filesystem::read_symlink("/proc/self/exe");
}

std::filesystem::path kernel_file() {
    Dl_info symbol{};
    void* found = nullptr;
    dladdr1(reinterpret_cast<const void*>(&kernel_file), &symbol, &found, RTLD_DL_LINKMAP);
    const std::filesystem::path name =
        found != nullptr ? static_cast<const link_map*>(found)->l_name : "";

    // The name is empty for the program. A library's may be from a working directory that has since
    // changed, where its origin is not.
    std::array<char, PATH_MAX> origin{};
    if (found == nullptr || name.empty() || dlinfo(found, RTLD_DI_ORIGIN, origin.data()) != 0) {
        return program_file();
    }
    return std::filesystem::weakly_canonical(origin.data() / name.filename());
}

} // namespace orrery
