#include "junit.hpp"

#include "kernel/files.hpp"
#include "protocol/wire_value.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace orrery {
namespace {

std::string escaped(const std::string& text) {
    std::string result;
    for (const char c : as_utf8(text)) {
        if (c == '<' || c == '>' || c == '&' || c == '"' || c == '\n') {
            result += fmt::format("&#{};", int{c});
        } else {
            result += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
        }
    }
    return result;
}

} // namespace

JunitReport::JunitReport(std::string file, std::string suite)
    : file_(std::move(file)), suite_(std::move(suite)) {
    if (!file_.empty()) {
        check_writable(file_);
    }
}

void JunitReport::write(const std::vector<CheckResult>& results) const {
    if (file_.empty()) {
        return;
    }
    const auto failures = std::ranges::count_if(
        results, [](const CheckResult& result) { return !result.failure.empty(); });
    std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";
    xml += fmt::format("  <testsuite name=\"{}\" tests=\"{}\" failures=\"{}\">\n", escaped(suite_),
                       results.size(), failures);
    for (const CheckResult& result : results) {
        xml += fmt::format(R"(    <testcase classname="{}" name="{}")", escaped(suite_),
                           escaped(result.name));
        xml += result.failure.empty()
                   ? "/>\n"
                   : fmt::format(">\n      <failure message=\"{}\"/>\n    </testcase>\n",
                                 escaped(result.failure));
    }
    replace_file(file_, xml + "  </testsuite>\n</testsuites>\n");
}

} // namespace orrery
