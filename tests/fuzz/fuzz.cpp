#include "fuzz.hpp"

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <set>
#include <sstream>

namespace orrery::fuzzing {

std::vector<std::string> files_below(const std::filesystem::path& folder, std::string_view ending) {
    std::set<std::filesystem::path> files;
    std::error_code absent;
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(ORRERY_SOURCE_DIR / folder, absent)) {
        if (entry.is_regular_file() && entry.path().native().ends_with(ending)) {
            files.insert(entry.path());
        }
    }

    std::vector<std::string> contents;
    for (const std::filesystem::path& file : files) {
        std::ostringstream content;
        content << std::ifstream(file, std::ios::binary).rdbuf();
        contents.push_back(std::move(content).str());
    }
    return contents;
}

void require(bool holds, std::string_view property) {
    if (!holds) {
        std::cerr << "It is not so that " << property << '\n';
        std::abort();
    }
}

} // namespace orrery::fuzzing
