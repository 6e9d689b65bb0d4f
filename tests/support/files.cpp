#include "files.hpp"

#include "kernel/location.hpp"

#include <cstdlib>
#include <fstream>

namespace orrery::test {

namespace fs = std::filesystem;

std::string TemporaryFolder::write(std::string_view name, std::string_view content) const {
    const fs::path file = path() / name;
    fs::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << content;
    return file;
}

std::optional<fs::path> samples_folder() {
    const char* chosen = std::getenv("ORRERY_SAMPLES");
    const fs::path folder = chosen != nullptr ? chosen : ORRERY_DEFAULT_SAMPLES;
    return fs::is_directory(folder) ? std::optional(fs::canonical(folder)) : std::nullopt;
}

std::string program(std::string_view name) {
    return program_file().parent_path() / name;
}

std::string test_module(std::string_view name) {
    return program_file().parent_path().parent_path() / "tests" / "modules" /
           (std::string(name) + ".so");
}

std::size_t fuzz_operations(std::size_t usual) {
    const char* chosen = std::getenv("ORRERY_FUZZ_OPS");
    return chosen != nullptr ? std::stoull(chosen) : usual;
}

} // namespace orrery::test
