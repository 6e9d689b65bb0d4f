"""Each call of the service, through the Python client."""

import math
import os
import random
import shutil
import struct
import threading
from pathlib import Path

import orrery
import pytest

HEIGHT = "ball/transform.position.y"


def test_the_ball_lands_and_the_fall_can_be_undone(start_host):
    host = start_host("../drop.toml")
    host.step(240)
    assert host[HEIGHT] == pytest.approx(0.5, abs=0.01)
    host.seek(0)
    assert host[HEIGHT] == 5


def test_steps_give_the_hash_of_a_headless_run(host, drop, headless):
    assert host.step(90).hash == headless(drop, "--ticks", 90)[-1]["hash"]
    status = host.back(30)
    assert status.hash == headless(drop, "--ticks", 60)[-1]["hash"]
    assert (status.tick, status.first_tick, status.last_tick) == (60, 0, 90)
    assert host.step(0).tick == 60
    assert host.back(0, drop_future=True).last_tick == 60


def test_values_are_plain_and_come_back_as_they_were_set(host):
    values = {
        "ball/transform.position": [0.1, -2, 1e100],
        "ball/collider.friction": 0.3,
        "ball/body.kind": "kinematic",
        "physics.sleep": False,
        "physics.substeps": 3,
    }
    assert host.set(values).values == values
    assert host.get(*values).values == values
    assert host["physics.sleep"] is False

    host["ball/velocity"] = {"linear": (1, 2, 3)}
    assert host["ball/velocity"] == {"linear": [1, 2, 3], "angular": [0, 0, 0]}
    with pytest.raises(TypeError, match="cannot hold a complex"):
        host["ball/collider.radius"] = 1j


def test_a_float_keeps_its_bits(host):
    draws = random.Random(1)
    for bits in [1, 0x7F7FFFFF] + [draws.randrange(0x7F800000) for _ in range(200)]:
        (host["ball/velocity.linear.x"],) = struct.unpack("<f", struct.pack("<I", bits))
        assert struct.pack("<f", host["ball/velocity.linear.x"]) == struct.pack("<I", bits)


def test_a_refusal_has_a_type_and_the_hosts_words_and_changes_nothing(host):
    before = host.status()
    with pytest.raises(orrery.NotFound, match='did you mean "ball"'):
        host["bal/transform"]
    with pytest.raises(orrery.InvalidRequest, match="collider.radius must be"):
        host.set({"physics.substeps": 2, "ball/collider.radius": "wide"})
    assert host.status() == before


def test_a_fault_undoes_its_tick(start_host, drop):
    plugin = os.path.join(os.environ["ORRERY_TEST_MODULES"], "writes_nan.so")
    host = start_host(drop, plugins=[plugin], set={"ball/gauge.from_tick": 8})
    with pytest.raises(orrery.Fault, match="writes_nan.average"):
        host.step(20)
    assert host.tick == 7
    assert "tick 8" in host.status().fault

    host["ball/gauge.count"] = 2**64 - 1
    assert host["ball/gauge.count"] == 2**64 - 1


def test_spawns_despawns_and_input_are_replayed_after_a_seek(host):
    crate = host.spawn(name="crate", transform={}, body={}, collider={"shape": "box"})
    assert host[f"{crate}/collider.shape"] == "box"
    host.input({"spawn": 1}, player=1)
    assert host.step().entities == 3
    host.input({"spawn": True})
    assert host.step().entities == 13
    host.despawn("crate")
    end = host.step(20)
    assert "crate/" not in host

    host.seek(1)
    assert "crate/" in host
    assert host.step(21) == end


def test_a_query_filters_and_gathers_its_pages(start_host, drop):
    host = start_host(drop, set={"balls.count": 1500})
    assert [row.row for row in host.query("body")] == list(range(1, 1502))
    (floor,) = host.query("collider", "transform", where="collider.shape == 'box'")
    assert (floor.entity, floor.name) == ("0v1", "floor")
    assert floor["transform"]["position"] == [0, -0.5, 0]
    page = host.query_page("body", start=10, limit=5)
    assert (len(page.rows), page.next) == (5, 15)


def test_a_watch_follows_a_fall_from_the_moment_it_is_made(host):
    with host.watch(HEIGHT) as watch:
        host.step(10)
        updates = [next(watch) for _ in range(11)]
    assert [update.status.tick for update in updates] == list(range(11))
    fall = [5 - 9.81 / 2 * (tick / 120) ** 2 for tick in range(11)]
    assert [update[HEIGHT] for update in updates] == pytest.approx(fall, abs=0.002)


def test_closing_a_watch_frees_the_thread_that_reads_it(host):
    watch = host.watch("tick")
    next(watch)
    threading.Timer(0.05, watch.close).start()
    assert list(watch) == []


def test_a_watch_ends_with_its_host_after_the_last_update(host):
    watch = host.watch("tick")
    host.step(2)
    host.quit()
    assert [update["tick"] for update in watch] == [0, 1, 2]


def test_wait_returns_when_a_breakpoint_is_hit(host):
    added = host.add_breakpoint(f"{HEIGHT} < 4")
    assert host.set_speed(10).speed == 10
    host.resume()
    status = host.wait()
    assert status.tick == math.ceil(math.sqrt(2 / 9.81) * 120)
    assert (status.hit.id, status.hit.module) == (added.id, "physics")
    assert host.breakpoints() == [orrery.Breakpoint(added.id, f"{HEIGHT} < 4", hits=1)]

    host.delete_breakpoint(added.id)
    assert not host.resume().paused
    with pytest.raises(orrery.Timeout):
        host.wait(timeout=0.05)
    assert host.pause().paused


def test_a_step_that_times_out_leaves_the_host_still(host):
    with orrery.connect(host.address, timeout=1) as impatient, pytest.raises(orrery.Timeout):
        impatient.step(10**12)
    assert host.wait(timeout=60).tick > 0


def test_why_finds_the_last_change_or_none(host):
    host.step(3)
    host["floor/collider.friction"] = 0.25
    host.step(100)
    assert host.why("floor/collider.friction") == orrery.Change(4, "journal", "set", 0.5, 0.25)
    assert host.why("floor/transform") is None


def test_stepping_by_system_goes_through_the_systems_of_the_modules(host):
    status = host.step_systems()
    ran = [status.last_system]
    while status.mid_tick:
        with pytest.raises(orrery.InvalidRequest):
            host.save()
        status = host.step_systems()
        ran.append(status.last_system)

    assert sorted(ran) == sorted(
        f"{name}.{system.name}"
        for name, module in host.modules().items()
        for system in module.systems
        if system.phase not in ("startup", "observe", "present")
    )


def test_the_schema_and_the_profile_describe_the_engine(host):
    schema = host.schema("collider")
    assert schema.actions == ["spawn"]
    assert (schema.tables["collider"].kind, schema.tables["collider"].rows) == ("component", 2)
    assert schema.tables["collider"].fields["density"].default == 1000

    host.step(5)
    profile = host.profile(spans=True)
    spans = [span.nanoseconds for span in profile.spans if span.zone == "balls.spawn"]
    assert profile.zones["balls.spawn"] == orrery.Zone(5, sum(spans), max(spans))


def test_probes_narrow_a_difference_to_its_row(start_host, drop):
    a, b = (start_host(drop, set={"balls.count": 200}) for _ in range(2))
    b["150v1/collider.density"] = 7

    def differing(ours, theirs):
        return [(one, other) for one, other in zip(ours, theirs, strict=True) if one != other]

    (((table, _), _),) = differing(a.table_hashes().items(), b.table_hashes().items())
    (((block, _), _),) = differing(*(enumerate(h.block_hashes(table, 0, 4)) for h in (a, b)))
    ((_, row),) = differing(a.block_rows(table, block), b.block_rows(table, block))
    assert (row.entity, row.label, row.value["density"]) == ("150v1", "collider", 7)


def test_a_save_larger_than_a_message_travels_both_ways(start_host, drop, host):
    large = start_host(drop, set={"balls.count": 200000})
    save = large.save()
    assert len(save) > 4 << 20

    before = host.status()
    with pytest.raises(orrery.InvalidRequest):
        host.load(save[:-1])
    assert host.status() == before
    assert host.load(save).hash == large.hash


def test_a_screenshot_is_a_png(host):
    header = struct.unpack_from(">8s4x4sII", host.screenshot(96, 64))
    assert header == (b"\x89PNG\r\n\x1a\n", b"IHDR", 96, 64)


def test_a_plugins_commands_are_listed_and_called_and_it_reloads(start_host, tmp_path):
    modules = Path(os.environ["ORRERY_TEST_MODULES"])
    shutil.copy(modules / "hive_first.so", tmp_path / "hive.so")
    (tmp_path / "hive.toml").write_text('plugins = ["hive"]\n[[entity]]\nname = "maya"\nbee = {}')
    host = start_host(tmp_path / "hive.toml")
    commands = host.modules()["hive"].commands
    assert (commands["feed"].journalled, commands["count"].journalled) == (True, False)
    assert commands["feed"].arguments["amount"].default == 100

    host.call("hive.feed", bee="maya", amount=5)
    shutil.copy(modules / "hive_faster.so", tmp_path / "hive.so")
    assert host.reload("hive") == ["hive"]
    host.step(2)
    assert host.call("hive.count").values == {"remark": "all is well", "nectar": 25}
