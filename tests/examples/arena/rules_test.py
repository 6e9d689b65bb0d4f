"""The rules of arena, headless."""

import pytest
from playing import COUNTDOWN_TICKS, press, winner


def begin(host):
    press(host, "start")
    host.step(COUNTDOWN_TICKS)


@pytest.fixture
def duel(start_host):
    """Two players face each other on a bare floor, and blue carries three crystals."""
    host = start_host("arena")
    host.input({"connected": 1}, player=1)
    host.step(COUNTDOWN_TICKS)
    for row in host.query("level_member"):
        host.despawn(row.entity)
    host.despawn("island")
    host.set(
        {
            "orange/transform.position.x": -1.5,
            "blue/transform.position.x": 1.5,
            "blue/robot.carried": 3,
        }
    )
    host.step()
    return host


@pytest.mark.parametrize("seed, difficulty", [(1, "easy"), (2, "fair"), (3, "fair"), (4, "hard")])
def test_an_idle_player_loses_to_the_bot(start_host, seed, difficulty):
    host = start_host("arena", seed=seed, set={"match.difficulty": difficulty})
    begin(host)
    host.add_breakpoint('flow.phase == "won"')
    host.step(60 * 180)

    assert winner(host) == "Blue"
    assert host["blue/robot.score"] >= 30
    assert host["orange/robot.score"] == 0


def test_a_rematch_starts_level_and_keeps_the_count_of_wins(start_host):
    host = start_host("arena", set={"match.target": 1})
    begin(host)
    host.step(300)
    assert winner(host) == "Blue"

    begin(host)
    assert host["flow.phase"] == "playing"
    assert (host["blue/robot.score"], host["blue/robot.wins"]) == (0, 1)
    assert len(host.query("ball")) == 2


def test_the_bot_has_the_second_seat_only_while_nobody_is_connected(duel):
    duel.set({"blue/robot.carried": 5})
    duel.step(60)
    assert duel["blue/transform.position.x"] == pytest.approx(1.5)

    duel.input({"connected": 0}, player=1)
    duel.step(240)
    assert duel["blue/robot.score"] == 7


def test_a_dash_spills_the_rivals_load(duel):
    press(duel, "dash")
    duel.step(20)

    assert duel["blue/robot.carried"] == 0
    assert len(duel.query("pickup")) == 3
    assert duel["blue/transform.position.x"] > 2.5


def test_two_dashes_parry_each_other(duel):
    duel.set({"orange/robot.carried": 3})
    duel.input({"dash": 1}, player=1)
    press(duel, "dash")
    duel.step(40)

    assert (duel["orange/robot.carried"], duel["blue/robot.carried"]) == (3, 3)
    assert duel["blue/transform.position.x"] > 1.5
    assert duel["orange/transform.position.x"] == pytest.approx(
        -duel["blue/transform.position.x"], abs=0.3
    )


def test_a_jump_clears_a_dash(duel):
    press(duel, "jump", player=1)
    duel.step(8)
    press(duel, "dash")
    duel.step(30)

    assert duel["orange/transform.position.x"] > 0.8
    assert duel["blue/robot.carried"] == 3


def test_a_shield_takes_one_blow(duel):
    duel.set({"blue/robot.shielded": True})
    press(duel, "dash")
    duel.step(20)

    assert (duel["blue/robot.carried"], duel["blue/robot.shielded"]) == (3, False)


def test_a_launched_ball_floors_the_rival_from_afar(start_host):
    host = start_host("arena")
    host.input({"connected": 1}, player=1)
    host.step(COUNTDOWN_TICKS)
    host.set({f"{host.query('ball')[0].entity}/transform.position": [-5.5, 0.75, 0]})
    host.set({"blue/transform.position.x": 5})
    press(host, "dash")
    host.step(55)

    assert host["blue/robot.stunned"] > 0
    assert host["orange/robot.stunned"] == 0


def test_a_knock_out_scores_three_and_sends_the_rival_home(duel):
    duel.set({"orange/transform.position": [0, 0.91, 3], "blue/transform.position": [0, 0.91, 6]})
    duel.set({"orange/robot.heading": [0, 0, 1]})
    press(duel, "dash")
    duel.step(200)

    assert duel["orange/robot.score"] == 3
    assert duel["blue/transform.position"] == pytest.approx([8, 0.9, 0], abs=0.05)


def test_a_cracked_tile_drops_whoever_stands_on_it_and_comes_back(duel):
    tile = duel["blue/character.ground"]
    height = duel[f"{tile}/transform.position.y"]
    duel.set({"blue/transform.position.x": 2, f"{tile}/crack.age": 0})
    duel.step(130)
    assert duel["blue/transform.position.y"] < 0

    duel.step(420)
    assert (duel["blue/robot.carried"], duel["orange/robot.score"]) == (0, 0)
    assert duel[f"{tile}/transform.position.y"] == height
    assert f"{tile}/crack" not in duel
