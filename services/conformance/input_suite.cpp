#include "expect.hpp"
#include "suites.hpp"

#include <orrery/input.hpp>

#include <array>

namespace orrery::conformance {
namespace {

const std::string actions = R"(
    [actions]
    jump = ["key:space", "key:w", "key:enter,player=1"]
    steer = ["key:d", "-key:a", "pad:left_x,dead_zone=0.2"]
)";

class Desk {
public:
    explicit Desk(const OptionsFor& options_for, const std::string& more = "")
        : engine(options_for(actions + more)), input(engine.find<orr_input>()) {}

    void feed(std::string_view control, float value) const {
        input->feed(input, to_abi(control), 0, value);
    }

    [[nodiscard]] Action read(std::string_view action, std::uint32_t player = 0) const {
        return Input(*input).action(action, player);
    }

    float next(std::string_view action) {
        engine.step();
        return read(action).value;
    }

    /// A letter for each of the next ticks: "p" pressed, "h" held, "r" released, "." up.
    std::string jumps(int ticks) {
        std::string letters;
        for (int tick = 0; tick < ticks; ++tick) {
            engine.step();
            const Action jump = read("jump");
            letters += ".prh"[int{jump.down()} + 2 * int{is_down(jump.previous)}];
        }
        return letters;
    }

    Engine engine;
    const orr_input* input;
};

void scripted_input(const OptionsFor& options_for) {
    Desk desk(options_for, "[[input]]\ntick = 3\naction = 'jump'\nvalue = 1\nhold = 2");
    expect_equal(desk.jumps(6), "..phr.", "jump, tick by tick");
    expect_equal(desk.read("unheard_of").value, 0.0F, "an action that nobody has set");
}

void quick_taps(const OptionsFor& options_for) {
    Desk desk(options_for);
    for (const float value : {1.0F, 0.0F, 1.0F, 0.0F}) {
        desk.feed("key:space", value);
    }
    expect_equal(desk.jumps(5), "prpr.", "jump after two taps between ticks");
}

void held_keys(const OptionsFor& options_for) {
    Desk desk(options_for);
    desk.feed("key:space", 1);
    expect_equal(desk.jumps(2), "ph", "jump under one key");
    desk.feed("key:w", 1);
    desk.feed("key:space", 0);
    expect_equal(desk.jumps(2), "hh", "jump when a second key takes over");
    desk.input->release_all(desk.input);
    expect_equal(desk.jumps(2), "r.", "jump after release_all");
}

void axes(const OptionsFor& options_for) {
    Desk desk(options_for);
    desk.feed("pad:left_x", 0.19F);
    expect_equal(desk.next("steer"), 0.0F, "an axis in its dead zone");
    desk.feed("pad:left_x", -0.6F);
    expect_near(desk.next("steer"), -0.5, 1e-6, "an axis half way from its dead zone to its end");
    desk.feed("pad:left_x", 0);
    step(desk.engine, 2);
    desk.feed("key:a", 1);
    expect_equal(desk.next("steer"), -1.0F, "a key that is bound with a minus");
}

void players(const OptionsFor& options_for) {
    Desk desk(options_for);
    desk.feed("key:enter", 1);
    expect_equal(desk.next("jump"), 0.0F, "player 0's jump");
    expect_equal(desk.read("jump", 1).value, 1.0F, "player 1's jump");
}

void bad_binding(const OptionsFor& options_for) {
    const Desk desk(options_for);
    const std::string cause = expect_refusal(
        [&] { call(*desk.input, &orr_input::bind, to_abi("jump"), to_abi("tuba:valve")); },
        "bind a control of no known device");
    expect(cause.find("tuba") != std::string::npos, "the error names the control");
}

void rewinding(const OptionsFor& options_for) {
    Desk desk(options_for);
    desk.feed("key:space", 1);
    desk.engine.step();
    const Engine::Snapshot pressed = desk.engine.snapshot();
    desk.feed("key:space", 0);
    step(desk.engine, 3);
    const std::uint64_t hash = desk.engine.hash();

    desk.engine.restore(pressed);
    expect(desk.read("jump").pressed(), "a restore brings back the press");
    expect_equal(desk.jumps(3), "r..", "jump in the replay");
    expect_equal(desk.engine.hash(), hash, "the hash after the replay");
}

constexpr std::array input_checks{
    Case{"scripted input is seen on its tick, for as long as it holds", scripted_input},
    Case{"taps between two ticks are each seen, an edge a tick", quick_taps},
    Case{"an action is down while any of its keys is", held_keys},
    Case{"an axis rises from the edge of its dead zone", axes},
    Case{"each player has actions of their own", players},
    Case{"a binding to an unknown control is refused by name", bad_binding},
    Case{"actions rewind with the world", rewinding, true}};

} // namespace

Suite input_suite() {
    return {ORR_INPUT_ID, input_checks};
}

} // namespace orrery::conformance
