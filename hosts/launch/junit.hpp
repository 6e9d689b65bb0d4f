#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace orrery {

struct CheckResult {
    std::string name;
    std::string failure; ///< Empty if it passed.
};

/// Writes one test suite with a case for each check.
void write_junit(const std::filesystem::path& file, const std::string& suite,
                 const std::vector<CheckResult>& results);

} // namespace orrery
