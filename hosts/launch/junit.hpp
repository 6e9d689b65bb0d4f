#pragma once

#include "verification/checks.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace orrery {

/// Writes one test suite with a case for each check.
void write_junit(const std::filesystem::path& file, const std::string& suite,
                 const std::vector<CheckResult>& results);

} // namespace orrery
