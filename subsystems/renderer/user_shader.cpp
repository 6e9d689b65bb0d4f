#include "user_shader.hpp"

#include <orrery/glsl.hpp>
#include <orrery/resources.hpp>

#include <algorithm>
#include <charconv>
#include <optional>

namespace orrery::renderer {
namespace {

/// The file's lines are numbered from here on. Drivers lay out their logs in different ways, and
/// some drop the number of the source, but in all a number this large can only be such a line.
constexpr int line_offset = 10000;

/// Gives "NAME:LINE: MESSAGE" for a line of a log that points into the file.
std::optional<std::string> locate(std::string_view entry, const std::string& name) {
    constexpr std::string_view digits = "0123456789";
    const std::string_view head = entry.substr(0, 24);
    for (std::size_t at = head.find_first_of(digits); at != std::string_view::npos;) {
        int number = 0;
        const char* end = std::from_chars(&entry[at], entry.data() + entry.size(), number).ptr;
        const auto after = static_cast<std::size_t>(end - entry.data());
        if (number > line_offset) {
            const std::size_t message = entry.find_first_not_of("0123456789(): ", after);
            return name + ':' + std::to_string(number - line_offset) + ": " +
                   std::string(entry.substr(std::min(message, entry.size())));
        }
        at = head.find_first_of(digits, after);
    }
    return std::nullopt;
}

} // namespace

UserShader::UserShader(Host host, std::string_view name) : host_(host), name_(name) {
    try {
        const auto file = Resources(host.get<orr_resources>()).acquire<orr_glsl>(name);
        source_ = "#line " + std::to_string(line_offset + 1) + '\n';
        source_.append(view(file->text)).push_back('\n');
    } catch (const Error& error) {
        report(error.what());
    }
}

/// Later errors mostly follow from the first, so only that one is given.
void UserShader::reject(std::string_view log) {
    for (std::string_view rest = log; !rest.empty();) {
        const std::string_view entry = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(entry.size() + 1, rest.size()));
        const std::optional<std::string> fault = locate(entry, name_);
        if (fault && entry.find("warning") == std::string_view::npos) {
            report(*fault);
            return;
        }
    }
    report(name_ + ": " + std::string(log.substr(0, log.find('\n'))) +
           "; it must define void shade(inout Surface surface, Fragment fragment)");
}

void UserShader::report(const std::string& fault) {
    broken_ = true;
    host_.warn(fault + " (what uses it is drawn magenta)");
}

} // namespace orrery::renderer
