// A game for the tests of netplay. Each player pushes a puck, and its tally depends on the tick of
// every change of that player's input, so an input that is lost or late shows in the last hash.
#include <orrery/components.hpp>
#include <orrery/input.hpp>
#include <orrery/plugin.hpp>

#include <cstdint>
#include <cstdlib>
#include <string>

struct Puck {
    std::uint32_t player = 0;
    float push = 0;
    std::uint64_t tally = 0;
    std::uint64_t ticks_connected = 0;
};
ORRERY_COMPONENT(Puck, "puck", player, push, tally, ticks_connected);

class Tug {
public:
    using Needs = orrery::Interfaces<orr_input>;

    explicit Tug(orrery::Setup& setup) : input_(setup.input()) {
        if (const char* tick = std::getenv("TUG_MISCOUNTS_AT")) {
            miscounts_at_ = std::stoull(tick);
        }
        setup.system("push", orrery::Phase::logic,
                     [this](const orrery::Tick& tick, Puck& puck, orrery::Velocity& velocity) {
                         push(tick, puck);
                         velocity.linear.x += 10 * puck.push * tick.dt;
                     });
    }

private:
    void push(const orrery::Tick& tick, Puck& puck) const {
        puck.push = input_.action("push", puck.player).value;
        puck.tally = puck.tally * 31 + static_cast<std::uint64_t>(1000 * (puck.push + 2));
        puck.ticks_connected += input_.action("connected", puck.player).down() ? 1U : 0U;
        puck.tally += tick.number == miscounts_at_ && puck.player == 1 ? 1U : 0U;
        if (input_.action("dare").down() && !input_.action("guard", 1).down()) {
            throw orrery::Error("player 0 dared with no guard");
        }
    }

    orrery::Input input_;
    std::uint64_t miscounts_at_ = 0;
};
ORRERY_PLUGIN(Tug, "tug", "1.0.0");
