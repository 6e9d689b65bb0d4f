#include "services.hpp"

namespace orrery::script {

FrameEdges::Edges FrameEdges::of(std::string_view action, std::uint32_t player) {
    constexpr std::size_t most_followed = 4096;
    if (followed_.size() >= most_followed) {
        followed_.clear();
    }
    return followed_[{std::string(action), player}];
}

void FrameEdges::observe(const orr_input& input) {
    for (auto& [key, edges] : followed_) {
        const Action action = Input(input).action(key.first, key.second);
        edges.pressed = edges.pressed || action.pressed();
        edges.released = edges.released || action.released();
    }
}

void FrameEdges::end_frame() {
    for (auto& [key, edges] : followed_) {
        edges = {};
    }
}

Services::Services(Setup& setup)
    : host(setup.abi()), world(setup.world()), scene_files(setup), clock(world), scripts(world),
      local_scripts(world), signals(world), timers(world), input(setup.find<orr_input>()),
      physics(setup.find<orr_physics>()), net(setup.find<orr_net>()),
      shell(setup.find<orr_shell>()) {
    setup.system("follow_edges", Phase::observe, [this](const Tick& tick) {
        if (input != nullptr && tick.arrival == ORR_ARRIVAL_NEW) {
            edges.observe(*input);
        }
    });
    setup.system("frame_edges", Phase::present, [this] { edges.end_frame(); });
}

} // namespace orrery::script
