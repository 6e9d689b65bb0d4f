"""Works the studio's real window as a person would, and looks into its world as a client does."""

import contextlib
import os
import re
import struct
import subprocess
import time
import zlib
from pathlib import Path

import orrery

BIN = Path(os.environ["ORRERY_BIN"]).parent
PATIENCE = 120

# Without these a software driver draws several times as fast.
PLAIN = ["shadows", "ambient_occlusion", "multisampling"]


def eventually(condition, what="a condition"):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result


def png(width, height, rows):
    def chunk(kind, data):
        check = zlib.crc32(kind + data)
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", check)

    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + row for row in rows))
    chunks = chunk(b"IHDR", header) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + chunks


class Desk(contextlib.ExitStack):
    """A studio on a screen of its own. `folder` is its working directory and its user's home."""

    def __init__(
        self, folder, scene, *options, size=(1000, 620), plain=True, paused=True, tour=False
    ):
        super().__init__()
        self.folder = Path(folder)
        self.size = size
        state = self.folder / "state" / "orrery"
        if not tour:
            state.mkdir(parents=True, exist_ok=True)
            (state / "toured").touch()
        command = [BIN / "orrery-studio", scene, "--size", "x".join(map(str, size))]
        command += ["--listen", "127.0.0.1:0", *options] + ["--paused"] * paused
        command += [word for name in PLAIN * plain for word in ("--set", f"graphics.{name}=false")]
        try:
            self._start_screen()
            self._start_studio(command)
        except BaseException:
            self.close()
            raise

    def _spawn(self, command, **settings):
        process = subprocess.Popen(command, **settings)
        self.callback(process.wait)
        self.callback(process.terminate)
        return process

    def _start_screen(self):
        screen = f"{self.size[0]}x{self.size[1]}x24"
        server = self._spawn(
            ["Xvfb", "-displayfd", "1", "-screen", "0", screen, "-nolisten", "tcp", "-noreset"]
            + ["-fbdir", self.folder],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.environment = os.environ | {
            "DISPLAY": f":{int(server.stdout.readline())}",
            "ALSOFT_DRIVERS": "null",
            "XDG_STATE_HOME": str(self.folder / "state"),
            "XDG_DATA_HOME": str(self.folder / "data"),
        }

    def _start_studio(self, command):
        with open(self.folder / "studio.log", "w") as log:
            self.process = self._spawn(
                command, cwd=self.folder, env=self.environment, stdout=log, stderr=log
            )
        eventually(lambda: "listening on" in self.log or self.process.poll() is not None)
        found = re.search(r"listening on (.+)\n", self.log)
        assert found, self.log
        self.host = self.enter_context(orrery.connect(found[1]))
        self.window = self.xdotool("search", "--sync", "--name", "Orrery").split()[0]
        self.xdotool("windowmove", self.window, 0, 0, "windowfocus", "--sync", self.window)
        self.settle()

    @property
    def log(self):
        return (self.folder / "studio.log").read_text()

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(
            command, env=self.environment, check=True, capture_output=True, text=True
        ).stdout

    def locate(self, name):
        return self.host.call("studio.locate", name=name).values

    def settle(self):
        """Waits until the window has taken all its input, and shows what came of it."""
        first = self.locate("")["frame"]

        def is_settled():
            now = self.locate("")
            return now["frame"] >= first + 2 and now["quiet_frames"] >= 3

        eventually(is_settled, "the window to settle")

    def shows(self, name):
        return self.locate(name)["found"]

    def wait_for(self, name):
        eventually(lambda: self.shows(name), f'"{name}" to show')

    def place(self, target, across=0.5, down=0.5):
        """A landmark's middle, or a point at those shares of it. A point is taken as it is."""
        if not isinstance(target, str):
            return target
        self.wait_for(target)
        area = self.locate(target)
        x = area["x"] + (across - 0.5) * area["width"]
        return (x, area["y"] + (down - 0.5) * area["height"])

    def _move(self, target):
        return ["mousemove", *(round(part) for part in self.place(target))]

    def point(self, target):
        self.xdotool(*self._move(target))
        self.settle()

    def click(self, target, button=1, times=1, holding=None):
        press = ["click", "--repeat", times, "--delay", 1, button]
        if holding:
            press = ["keydown", holding, *press, "keyup", holding]
        self.xdotool(*self._move(target), *press)
        self.settle()

    def menu(self, menu, *items):
        for target in (f"{menu} menu", *items):
            self.click(target)

    def drag(self, start, end=None, by=(0, 0), button=1, release=True):
        x, y = self.place(start)
        to_x, to_y = self.place(end) if end else (x + by[0], y + by[1])
        self.xdotool(*self._move((x, y)), "mousedown", button)
        self.settle()
        for share in (0.5, 1):
            self.point((x + share * (to_x - x), y + share * (to_y - y)))
        if release:
            self.xdotool("mouseup", button)
            self.settle()

    def key(self, *keys):
        self.xdotool("key", *keys)
        self.settle()

    def type(self, text, enter=True):
        self.xdotool("type", "--delay", 1, "--", text)
        self.key("Return") if enter else self.settle()

    def screenshot(self, file):
        """The whole screen, from the X server's own memory."""
        dump = (self.folder / "Xvfb_screen0").read_bytes()
        header = struct.unpack(">20I", dump[:80])
        width, height, stride = header[4], header[5], header[12]
        start = header[0] + 12 * header[19]
        rows = []
        for y in range(height):
            line = dump[start + y * stride:start + y * stride + 4 * width]
            row = bytearray(3 * width)
            row[0::3], row[1::3], row[2::3] = line[2::4], line[1::4], line[0::4]
            rows.append(bytes(row))
        Path(file).write_bytes(png(width, height, rows))
