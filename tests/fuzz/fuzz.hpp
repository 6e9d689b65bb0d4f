// What a fuzzer defines, and what it may use. The suite runs each on its seeds and its findings;
// `./dev fuzz` links it with libFuzzer instead.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::fuzzing {

/// Gives one input to a reader. It catches the reader's refusals; whatever escapes is a finding.
void fuzz(std::string_view input);

/// Good inputs to start from.
std::vector<std::string> seeds();

/// The contents of the files below a folder whose names have that ending, in order of name. A
/// relative folder is one of the project's. One that does not exist has none.
std::vector<std::string> files_below(const std::filesystem::path& folder, std::string_view ending);

/// Makes a finding of a property that does not hold.
void require(bool holds, std::string_view property);

} // namespace orrery::fuzzing
