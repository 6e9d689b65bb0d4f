#include "junit.hpp"

#include "kernel/files.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery {
namespace {

std::string escaped(const std::string& text) {
    std::string result;
    for (const char c : text) {
        if (c == '<' || c == '>' || c == '&' || c == '"' || c == '\n') {
            result += fmt::format("&#{};", int{c});
        } else {
            result += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
        }
    }
    return result;
}

} // namespace

void write_junit(const std::filesystem::path& file, const std::string& suite,
                 const std::vector<CheckResult>& results) {
    const auto failures = std::ranges::count_if(
        results, [](const CheckResult& result) { return !result.failure.empty(); });
    std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";
    xml += fmt::format("  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\">\n", escaped(suite),
                       results.size(), failures);
    for (const CheckResult& result : results) {
        xml += fmt::format(R"(    <testcase classname="{}" name="{}")", escaped(suite),
                           escaped(result.name));
        xml += result.failure.empty()
                   ? "/>\n"
                   : fmt::format(">\n      <failure message=\"{}\"/>\n    </testcase>\n",
                                 escaped(result.failure));
    }
    replace_file(file, xml + "  </testsuite>\n</testsuites>\n");
}

} // namespace orrery
