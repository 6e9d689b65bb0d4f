// The verbs that move files. The files are on this side; the host only ever sees their bytes.
#include "replies.hpp"
#include "verbs.hpp"

#include "kernel/files.hpp"
#include "program/command_line.hpp"

#include <fmt/core.h>

namespace orrery::ctl {
namespace {

/// Well below the 4 MiB at which gRPC refuses a message.
constexpr std::size_t chunk_bytes = std::size_t{1} << 20U;

/// A host would refuse more.
constexpr std::uint32_t largest_save_mebibytes = 512;

/// The file is replaced only once all of it has come.
void download(const Console& console, const Client::Message& request, const std::string& file) {
    check_writable(file);
    api::Status status;
    std::string content;
    api::Chunk chunk;
    console.host.stream({&request}, chunk, [&] {
        if (chunk.has_status()) {
            status = chunk.status();
        }
        content += chunk.data();
        return true;
    });
    replace_file(file, content);
    print(console, status, {{"file", file}, {"bytes", content.size()}},
          fmt::format("wrote tick {} to {} ({})", status.tick(), file,
                      counted(content.size(), "byte")));
}

void save(const Console& console, Arguments& arguments) {
    download(console, api::SaveRequest(), arguments.word());
}

void load(const Console& console, Arguments& arguments) {
    const std::string content = read_file(arguments.word(), largest_save_mebibytes);
    std::vector<api::LoadRequest> parts(content.size() / chunk_bytes + 1);
    std::vector<const Client::Message*> requests;
    for (api::LoadRequest& part : parts) {
        part.set_data(content.substr(requests.size() * chunk_bytes, chunk_bytes));
        requests.push_back(&part);
    }
    api::Status status;
    console.host.stream(requests, status, [] { return true; });
    print(console, status);
}

void screenshot(const Console& console, Arguments& arguments) {
    api::ScreenshotRequest request;
    if (const std::optional<std::string> size = arguments.option("--size")) {
        const std::size_t cross = size->find('x');
        if (cross == std::string::npos) {
            arguments.refuse(fmt::format("--size must be like 1280x720, not \"{}\"", *size));
        }
        request.set_width(static_cast<std::uint32_t>(
            parse_whole_number("the width", size->substr(0, cross), 1, UINT32_MAX)));
        request.set_height(static_cast<std::uint32_t>(
            parse_whole_number("the height", size->substr(cross + 1), 1, UINT32_MAX)));
    }
    download(console, request, arguments.word());
}

} // namespace

std::vector<Verb> file_verbs() {
    return {
        {"save", "FILE", "Write the world to a file", save, Operand::file},
        {"load", "FILE", "Pause, and take the world of a save", load, Operand::file},
        {"screenshot", "FILE [--size WxH]", "Write a picture as PNG", screenshot, Operand::file}};
}

} // namespace orrery::ctl
