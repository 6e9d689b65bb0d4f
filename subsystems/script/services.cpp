#include "services.hpp"

namespace orrery::script {

FrameEdges::Edges FrameEdges::of(std::string_view action, std::uint32_t player) {
    return followed_[{std::string(action), player}];
}

void FrameEdges::observe(const orr_input& input, const Tick& tick) {
    for (auto& [key, edges] : followed_) {
        const Action action = Input(input).action(key.first, key.second);
        const bool is_news = tick.arrival == ORR_ARRIVAL_NEW || tick.number > edges.last_tick;
        if (is_news && (action.pressed() || action.released())) {
            edges = {edges.pressed || action.pressed(), edges.released || action.released(),
                     tick.number};
        }
    }
}

void FrameEdges::end_frame() {
    for (auto& [key, edges] : followed_) {
        edges.pressed = edges.released = false;
    }
}

orr_net_status Services::net_status() const {
    orr_net_status status{};
    if (net != nullptr) {
        net->status(net, &status);
    }
    return status;
}

Services::Services(Setup& setup)
    : host(setup.abi()), world(setup.world()), scene_files(setup), clock(world), scripts(world),
      local_scripts(world), signals(world), timers(world), input(setup.find<orr_input>()),
      physics(setup.find<orr_physics>()), net(setup.find<orr_net>()),
      shell(setup.find<orr_shell>()) {
    setup.system("follow_edges", Phase::observe, [this](const Tick& tick) {
        // In a match, another player's press may come only when its tick is made again.
        if (input != nullptr &&
            (tick.arrival == ORR_ARRIVAL_NEW ||
             (tick.arrival == ORR_ARRIVAL_RESIMULATED && net_status().state != ORR_NET_OFFLINE))) {
            edges.observe(*input, tick);
        }
    });
    setup.system("frame_edges", Phase::present, [this] { edges.end_frame(); });
}

} // namespace orrery::script
