// The verbs that move through time.
#include "replies.hpp"
#include "verbs.hpp"

#include "program/command_line.hpp"

#include <fmt/core.h>

namespace orrery::ctl {
namespace {

template <class Request> void plain(const Console& console, Arguments& arguments) {
    arguments.none();
    print(console, console.host.call<api::Status>(Request()));
}

void status(const Console& console, Arguments& arguments) {
    arguments.none();
    const auto reply = console.host.call<api::Status>(api::GetStatusRequest());
    print(console, reply, {},
          fmt::format("{}speed {}  history from tick {} to {}", status_text(reply), reply.speed(),
                      reply.first_tick(), reply.last_tick()));
}

/// Whoever cancels a long journey wants the world to stop, and to know where it did.
void travel(const Console& console, const Client::Message& request) {
    try {
        print(console, console.host.call<api::Status>(request));
    } catch (const Client::Cancelled&) {
        print(console, console.host.call<api::Status>(api::PauseRequest()));
        throw;
    }
}

void step(const Console& console, Arguments& arguments) {
    api::StepRequest request;
    if (const auto systems = arguments.whole_option("--systems", 1, UINT32_MAX)) {
        arguments.none();
        request.set_systems(static_cast<std::uint32_t>(*systems));
    }
    for (const std::string& word : arguments.words(0, 1)) {
        request.set_ticks(parse_whole_number("the number of ticks", word));
    }
    travel(console, request);
}

void back(const Console& console, Arguments& arguments) {
    api::SeekRequest request;
    request.set_drop_future(arguments.flag("--drop-future"));
    request.set_back(1);
    for (const std::string& word : arguments.words(0, 1)) {
        request.set_back(parse_whole_number("the number of ticks", word));
    }
    travel(console, request);
}

void seek(const Console& console, Arguments& arguments) {
    api::SeekRequest request;
    request.set_drop_future(arguments.flag("--drop-future"));
    request.set_tick(parse_whole_number("the tick", arguments.word()));
    travel(console, request);
}

void speed(const Console& console, Arguments& arguments) {
    api::SetSpeedRequest request;
    request.set_speed(parse_number("the speed", arguments.word()));
    const auto reply = console.host.call<api::Status>(request);
    print(console, reply, {}, fmt::format("speed {}", reply.speed()));
}

} // namespace

std::vector<Verb> time_verbs() {
    return {{"status", "", "Show the tick, the hash and the history", status},
            {"pause", "", "Stop the clock", plain<api::PauseRequest>},
            {"resume", "", "Run in real time", plain<api::ResumeRequest>},
            {"step", "[N | --systems N]", "Pause, and run N ticks or N systems", step},
            {"back", "[N] [--drop-future]", "Pause, and go back N ticks", back},
            {"seek", "TICK [--drop-future]", "Pause, and go to a tick", seek},
            {"speed", "X", "Run at X times real time", speed},
            {"wait", "", "Wait until the host pauses", plain<api::WaitRequest>},
            {"quit", "", "Stop the host", plain<api::QuitRequest>}};
}

} // namespace orrery::ctl
