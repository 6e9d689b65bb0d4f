"""Starting, reaching and stopping hosts."""

import gc
import os
import select
import signal
import subprocess
import sys

import orrery
import pytest


def is_gone(pid):
    return not os.path.exists(f"/proc/{pid}")


def test_start_passes_on_the_seed_and_the_overrides(start_host):
    values = {
        "balls.count": 3,
        "physics.sleep": False,
        "physics.gravity": [0, -1.5, 1e-7],
        "floor/velocity": {"linear": [1, 2, 3], "angular": [0, 0, 0]},
    }
    host = start_host("balls", seed=2**64 - 1, set={**values, "east_wall/name": 'a "wäll" 7'})
    assert host.get(*values).values == values
    assert 'a "wäll" 7/collider' in host
    assert host["clock.seed"] == 2**64 - 1


def test_a_host_that_cannot_start_gives_its_own_error(tmp_path):
    scene = tmp_path / "typo.toml"
    scene.write_text("[[entity]]\ncollider = { raduis = 1 }\n")
    with pytest.raises(orrery.StartFailed, match='typo.toml:2: .*did you mean "radius"') as failed:
        orrery.start(scene)
    assert failed.value.exit_status == 2


def test_the_program_is_the_argument_else_orrery_bin_else_on_path(monkeypatch, tmp_path, drop):
    program = os.environ["ORRERY_BIN"]
    monkeypatch.setenv("PATH", os.path.dirname(program))
    monkeypatch.setenv("ORRERY_BIN", str(tmp_path / "missing"))
    with pytest.raises(orrery.StartFailed, match="missing.*ORRERY_BIN"):
        orrery.start(drop)
    with orrery.start(drop, program=program) as host:
        assert host.tick == 0

    monkeypatch.delenv("ORRERY_BIN")
    with orrery.start(drop) as host:
        assert host.tick == 0


def test_a_host_stops_in_order_when_its_block_fails(drop):
    with pytest.raises(KeyError), orrery.start(drop, options=["--expect", "tick == 4"]) as host:
        host.step(3)
        raise KeyError
    assert is_gone(host.pid)
    assert host.exit_status == 1
    assert "tick == 4" in host.log
    with pytest.raises(orrery.Unreachable):
        host.status()


def test_a_host_that_is_forgotten_stops(drop):
    pid = orrery.start(drop).pid
    gc.collect()
    assert is_gone(pid)


def test_a_host_ends_with_an_interpreter_that_is_killed(drop):
    code = "import orrery, sys; h = orrery.start(sys.argv[1]); print(h.pid, flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", code, drop], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as owner:
        handle = os.pidfd_open(int(owner.stdout.readline()))
        owner.kill()
    ended, _, _ = select.select([handle], [], [], 60)
    if not ended:
        signal.pidfd_send_signal(handle, signal.SIGKILL)
    os.close(handle)
    assert ended


def test_a_client_comes_and_goes_and_can_stop_the_host(start_host, drop, tmp_path, monkeypatch):
    host = start_host(drop, listen=f"unix:{tmp_path}/socket")
    monkeypatch.setenv("ORRERY_ADDR", host.address)
    with orrery.connect() as client:
        client.step(2)
    with orrery.connect(host.address + "\n") as client:  # As --addr-file has it.
        assert client.quit().tick == 2
    host.close()
    with pytest.raises(orrery.Unreachable, match="cannot reach a host at unix:"):
        orrery.connect()
    with pytest.raises(ValueError, match="is not an address"):
        orrery.connect("7450")


def test_a_read_only_host_refuses_to_steer(start_host, drop):
    host = start_host(drop, options=["--read-only"])
    with pytest.raises(orrery.ReadOnly):
        host.step()
    assert host.tick == 0


def test_a_guarded_host_wants_its_token_and_its_certificate_trusted(start_host, drop, tmp_path):
    key, certificate, token_file = (tmp_path / name for name in ("key", "certificate", "token"))
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=orrery"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run(make.split() + names, check=True, capture_output=True)
    token = "a-long-and-secret-word"
    token_file.write_text(token)

    options = ["--tls-cert", certificate, "--tls-key", key, "--token-file", token_file]
    host = start_host(drop, options=options, token=token, tls_ca=certificate)
    with pytest.raises(orrery.Unreachable):
        orrery.connect(host.address, token=token)
    with pytest.raises(orrery.Unauthenticated):
        with orrery.connect(host.address, token="another", tls_ca=certificate) as stranger:
            stranger.step()
    assert host.step().tick == 1

    token_file.write_text(token + "\r\n", encoding="utf-16")
    certificate.write_text(certificate.read_text(), encoding="utf-16")
    with orrery.connect(host.address, token_file=token_file, tls_ca=certificate) as client:
        assert client.tick == 1
    with pytest.raises(ValueError, match="holds no PEM certificate"):
        orrery.connect(host.address, tls_ca=key)
    with pytest.raises(ValueError, match="^a token is one word of printable ASCII$"):
        orrery.connect(host.address, token="two\nlines", tls_ca=certificate)


def test_a_socket_may_have_any_name(start_host, drop, tmp_path):
    socket = tmp_path / "50%25 née #1?"
    assert start_host(drop, listen=f"unix:{socket}").tick == 0
    assert socket.is_socket()
