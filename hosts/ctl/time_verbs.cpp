#include "replies.hpp"
#include "verbs.hpp"

#include "program/command_line.hpp"

namespace orrery::ctl {
namespace {

template <class Request> void plain(const Console& console, Arguments& arguments) {
    arguments.none();
    print(console, console.host.call<api::Status>(Request()));
}

void step(const Console& console, Arguments& arguments) {
    api::StepRequest request;
    for (const std::string& word : arguments.words(0, 1)) {
        request.set_ticks(parse_whole_number("the number of ticks", word));
    }
    print(console, console.host.call<api::Status>(request));
}

} // namespace

std::vector<Verb> time_verbs() {
    return {{"status", "", "Show the tick, the entity count and the hash",
             plain<api::GetStatusRequest>},
            {"pause", "", "Stop the clock", plain<api::PauseRequest>},
            {"resume", "", "Run in real time", plain<api::ResumeRequest>},
            {"step", "[N]", "Pause, and make N ticks", step},
            {"quit", "", "Stop the host", plain<api::QuitRequest>}};
}

} // namespace orrery::ctl
