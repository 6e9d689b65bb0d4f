#include "diff_pictures.hpp"

#include "graphics/picture_difference.hpp"
#include "graphics/png.hpp"
#include "kernel/files.hpp"
#include "verification/divergence.hpp"

#include <fmt/core.h>
#include <fmt/ranges.h>

#include <fstream>

namespace orrery {
namespace {

Picture read_picture(const std::string& name) {
    const std::string bytes = read_file(name);
    if (!is_png(bytes)) {
        throw Error(name + " is no PNG file, and a picture can only be compared with another");
    }
    return about(name, [&] { return decode_png(bytes); });
}

/// It has the keys of a divergence between worlds, of which only the values and the note are known.
Value divergence_of(Value a, Value b, const std::string& note) {
    Value value = to_value(Divergence{.a = std::move(a), .b = std::move(b), .note = note});
    value.set("tick", {});
    return value;
}

Outcome report_sizes(orr_size a, orr_size b, const Output& output) {
    const std::string note =
        fmt::format("one is {}x{} and the other {}x{}", a.width, a.height, b.width, b.height);
    output.print(Value::Table{{"ok", false},
                              {"divergence", divergence_of(Value::List{a.width, a.height},
                                                           Value::List{b.width, b.height}, note)}},
                 "they differ: " + note);
    return Outcome::check_failed;
}

Value to_value(const std::array<std::uint8_t, 3>& color) {
    return Value::List{std::uint32_t{color[0]}, std::uint32_t{color[1]}, std::uint32_t{color[2]}};
}

} // namespace

bool is_picture_file(const std::string& name) {
    std::string start(4, ' ');
    return std::filesystem::is_regular_file(name) &&
           std::ifstream(name, std::ios::binary).read(start.data(), 4) && is_png(start);
}

Outcome diff_pictures(const std::array<std::string, 2>& names, double tolerance,
                      std::string destination, const Output& output) {
    if (destination.empty()) {
        destination = std::filesystem::path(names[1]).replace_extension().string() + "-diff.png";
    }
    if (same_file(destination, names[0]) || same_file(destination, names[1])) {
        throw Error(fmt::format("the difference would replace {}; name another file with --out",
                                destination));
    }
    const Picture a = read_picture(names[0]);
    const Picture b = read_picture(names[1]);
    if (a.size.width != b.size.width || a.size.height != b.size.height) {
        return report_sizes(a.size, b.size, output);
    }

    const PictureDifference found = find_difference(a, b, tolerance);
    Value object = Value::Table{{"ok", found.pixels == 0},
                                {"pixels", found.pixels},
                                {"largest", found.largest},
                                {"picture", {}},
                                {"divergence", {}}};
    if (found.pixels == 0) {
        output.print(object, found.largest == 0
                                 ? "they agree"
                                 : fmt::format("they agree to within {}", found.largest));
        return Outcome::success;
    }

    replace_file(destination, encode_png(found.picture));
    const std::string note =
        fmt::format("{} of {} pixels differ, the most at x {}, y {}: {} against {}", found.pixels,
                    a.pixels.size() / 3, found.x, found.y, found.colors[0], found.colors[1]);
    object.set("picture", destination);
    object.set("divergence",
               divergence_of(to_value(found.colors[0]), to_value(found.colors[1]), note));
    output.print(object, fmt::format("{}\n{} shows where", note, destination));
    return Outcome::check_failed;
}

} // namespace orrery
