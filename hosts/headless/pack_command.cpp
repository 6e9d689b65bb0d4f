#include "subcommands.hpp"

#include "graphics/offscreen_context.hpp"
#include "graphics/pictures.hpp"
#include "pack/pack.hpp"
#include "timeline/opening.hpp"

#include <fmt/core.h>

#include <array>
#include <memory>

namespace orrery {
namespace {

namespace fs = std::filesystem;

/// In the order of `pack::Part`.
constexpr std::array part_names{"game", "program", "modules", "libraries", "licences"};

struct PackRequest {
    std::string game;
    std::string out;
};

struct Size {
    std::uint64_t files = 0;
    std::uint64_t bytes = 0;

    void add(std::uint64_t file_bytes) {
        ++files;
        bytes += file_bytes;
    }

    [[nodiscard]] std::vector<std::string> row(const std::string& name) const {
        return {name, fmt::format("{:>4} file{}", files, files == 1 ? "" : "s"),
                fmt::format("{:>8.2f} MiB", static_cast<double>(bytes) / (1U << 20U))};
    }
};

void report(const pack::Contents& contents, const fs::path& launcher, const Output& output) {
    std::array<Size, part_names.size()> sizes{};
    Size total;
    for (const auto& [place, item] : contents.items) {
        const std::uint64_t bytes = fs::file_size(launcher.parent_path() / place);
        sizes.at(static_cast<std::size_t>(item.part)).add(bytes);
        total.add(bytes);
    }
    Value parts = Value::Table{};
    std::vector<std::vector<std::string>> rows;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
        parts.set(part_names.at(i),
                  Value::Table{{"files", sizes.at(i).files}, {"bytes", sizes.at(i).bytes}});
        rows.push_back(sizes.at(i).row(part_names.at(i)));
    }
    rows.push_back(total.row("in all"));
    for (const std::string& warning : contents.warnings) {
        standard_error_sink()(LogLevel::warning, "", warning);
    }
    output.print(
        Value::Table{{"ok", true},
                     {"launcher", launcher.string()},
                     {"bytes", total.bytes},
                     {"parts", parts},
                     {"warnings", Value::List(contents.warnings.begin(), contents.warnings.end())}},
        fmt::format("{}\nPlay it with {}", as_columns(rows), pack::for_shell(launcher)));
}

/// Only starting the game tells which modules it needs, and that it starts at all.
Outcome pack_game(const PackRequest& options, const Output& output) {
    EngineOptions game = open_start(options.game).engine;
    if (game.load) {
        throw Error(
            fmt::format("{} is a save or a recording; pack the game's folder", options.game));
    }
    game.roles.emplace_back("audio");
    OffscreenContext context;
    const Engine engine(with_renderer(std::move(game), context.abi()));

    const std::string name = title_of(engine.scene());
    const fs::path folder = options.out.empty() ? name + "-packed" : options.out;
    report(pack::write_pack(engine, folder), folder / name, output);
    return Outcome::success;
}

} // namespace

Subcommand add_pack_command(CommandLine& program) {
    const auto options = std::make_shared<PackRequest>();
    CommandLine line = program.subcommand(
        "pack", "Write a folder that plays a game where Orrery is not installed");
    line.required("DIR", options->game, "A game's folder, a scene file or a built-in scene");
    line.option("--out", "FOLDER", options->out, "Where to write it; NAME-packed by default");
    return {line, [options](const Output& output) { return pack_game(*options, output); }};
}

} // namespace orrery
