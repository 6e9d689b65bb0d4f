#pragma once

#include "kernel/files.hpp"

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace orrery::test {

class TemporaryFolder : public ScratchFolder {
public:
    [[nodiscard]] std::string operator/(std::string_view name) const { return path() / name; }

    /// Writes a file, with the folders above it, and returns its path.
    std::string write(std::string_view name, std::string_view content) const;
};

/// The public sample files, from ORRERY_SAMPLES. A test that needs them skips if there are none.
std::optional<std::filesystem::path> samples_folder();

/// The path of one of our programs, such as "orrery".
std::string program(std::string_view name);

/// The path of a module that was built into the tests' own folder.
std::string test_module(std::string_view name);

/// How many operations a property test runs: ORRERY_FUZZ_OPS, else `usual`.
std::size_t fuzz_operations(std::size_t usual);

} // namespace orrery::test
