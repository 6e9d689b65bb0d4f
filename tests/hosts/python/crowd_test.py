"""Many clients, some of them ill-behaved, neither disturb a world nor see half of a tick."""

import os
import re
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import orrery

CLIENTS = 32
TICKS = 600

# Weightless balls never come to rest, so a value from any other tick shows.
SCENE = {"balls.count": 20, "physics.gravity": [0, 0, 0], "floor/hud.text": "x" * 100_000}
POSITIONS = [f"{slot}v1/transform.position" for slot in range(9, 29)]

# With the floor's text, an update is 400 KB. To keep one for each tick would take 240 MB a client.
BULKY = ["tick"] + ["0v1/hud.text"] * 4
MOST_GROWTH_BYTES = 80 << 20


def peak_bytes(pid):
    return int(re.search(r"VmHWM:\s+(\d+) kB", Path(f"/proc/{pid}/status").read_text())[1]) << 10


def watch(client, ready, _done):
    with client.watch("tick", *POSITIONS[:2], POSITIONS[-1]) as updates:
        ready.wait()
        seen, skipped = [], 0
        for update in updates:
            skipped += update.skipped
            assert update["tick"] == update.status.tick
            seen.append((update.status, update.values))
            if update.status.tick == TICKS:
                assert len(seen) + skipped == TICKS + 1
                return seen


def query(client, ready, done):
    ready.wait()
    seen = []
    while not done.wait(0.01):
        page = client.query_page("transform", where="body.kind == 'dynamic'")
        values = {f"{r.entity}/transform.position": r["transform"]["position"] for r in page.rows}
        assert list(values) == POSITIONS
        seen.append((page.status, values))
    return seen


def bulky_watcher(stack, host):
    """An orrery-ctl in a process of its own, once it has had its first update."""
    program = Path(os.environ["ORRERY_BIN"]).with_name("orrery-ctl")
    command = [program, "--connect", host.address, "watch", *BULKY]
    process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
    stack.callback(process.kill)
    assert process.stdout.readline()
    return process


def test_a_crowd_of_clients_sees_whole_ticks_and_changes_nothing(start_host, headless, monkeypatch):
    if "ASAN_OPTIONS" in os.environ:
        # The sanitizer would hold freed memory back, and that would look like growth.
        monkeypatch.setenv("ASAN_OPTIONS", os.environ["ASAN_OPTIONS"] + ":quarantine_size_mb=0")
    host = start_host("balls", set=SCENE, timeout=120)
    ready, done = threading.Barrier(CLIENTS - 1, timeout=120), threading.Event()
    with ThreadPoolExecutor(CLIENTS) as pool, ExitStack() as stack:
        clients = [stack.enter_context(orrery.connect(host.address)) for _ in range(CLIENTS - 2)]
        stack.callback(done.set)
        jobs = [pool.submit((watch, query)[i % 2], c, ready, done) for i, c in enumerate(clients)]
        stalled, doomed = bulky_watcher(stack, host), bulky_watcher(stack, host)
        stalled.send_signal(signal.SIGSTOP)
        ready.wait()

        peak_before = peak_bytes(host.pid)
        while (status := host.step(20)).tick < TICKS:
            if status.tick == 200:
                doomed.kill()
        done.set()
        replies = [reply for job in jobs for reply in job.result(timeout=120)]
        assert peak_bytes(host.pid) - peak_before < MOST_GROWTH_BYTES

    overrides = [f"--set={path}={value}" for path, value in SCENE.items()]
    unwatched = headless("balls", *overrides, "--ticks", TICKS, "--hash-every", 1)
    assert status.hash == unwatched[-1]["hash"]

    alone = start_host("balls", set=SCENE)
    truth = [alone.get("tick", *POSITIONS)]
    for line in unwatched[:TICKS]:
        assert alone.step().hash == line["hash"]
        truth.append(alone.get("tick", *POSITIONS))
    for seen, values in replies:
        assert seen.hash == truth[seen.tick].status.hash
        assert values.items() <= truth[seen.tick].values.items()
