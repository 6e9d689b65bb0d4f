"""The files that a page speaks of: those that it shows, and small ones in place of the reader's."""

import base64
import json
import shutil
import struct
import wave

from pages import SOURCE, Page


def model(file):
    """A triangle with two clips."""
    data = struct.pack("<17f", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 1, 0)
    floats = {"bufferView": 0, "componentType": 5126}
    clip = {
        "samplers": [{"input": 1, "output": 2}],
        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
    }
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    document = {
        "asset": {"version": "2.0"},
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "animations": [clip | {"name": name} for name in ("Idle", "Walk")],
        "buffers": [{"byteLength": len(data), "uri": uri}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "accessors": [
            floats | {"type": "VEC3", "count": 3, "min": [0, 0, 0], "max": [1, 1, 0]},
            floats | {"type": "SCALAR", "count": 2, "byteOffset": 36, "min": [0], "max": [1]},
            floats | {"type": "VEC3", "count": 2, "byteOffset": 44},
        ],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    file.write_bytes(struct.pack("<4s3I4s", b"glTF", 2, 20 + len(text), len(text), b"JSON") + text)


def sound(file):
    with wave.open(str(file), "wb") as written:
        written.setparams((1, 2, 8000, 0, "NONE", ""))
        written.writeframes(bytes(1600))


def sky(file):
    file.write_bytes(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n" + 8 * b"\x80")


MAKERS = {
    ".glb": model,
    ".wav": sound,
    ".png": lambda file: shutil.copy(SOURCE / "docs/images/first-game.png", file),
    ".hdr": sky,
    ".toml": lambda file: file.write_text("[[entity]]\ntransform = {}\nmodel = {}\n"),
    ".lua": lambda file: file.write_text("return {}\n"),
    ".rle": lambda file: file.write_text("x = 7, y = 3\nbo$3bo$2o2b3o!\n"),
}


def furnish(folder, page, with_steps):
    """Without `with_steps`, the files that the reader writes along the way are left out."""
    for block in page.blocks:
        for other in block.noted("files of"):
            furnish(folder, Page(page.file.parent / other), with_steps=True)
        for name in " ".join(block.noted("stand-ins")).split():
            file = folder / name
            file.parent.mkdir(parents=True, exist_ok=True)
            MAKERS[file.suffix](file)
        if block.file and (with_steps or not block.is_step):
            block.write_into(folder)
