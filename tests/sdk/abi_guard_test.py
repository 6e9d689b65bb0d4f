"""Each case changes a small set of interfaces in one way, and asks the guard about it."""

import shutil
import sys

import pytest
from projects import SOURCE, run

sys.path.insert(0, str(SOURCE / "tools/abi"))

from baseline import appends, breaks  # noqa: E402
from c_headers import describe_c_headers  # noqa: E402
from compiler import Failure, headers_that_fail_alone  # noqa: E402
from protocols import describe_protocols  # noqa: E402
from tables import describe_tables  # noqa: E402

HEADER = """#ifndef LAMP_H
#define LAMP_H
#include <stdint.h>
#define ORR_LAMP_ID "orrery.lamp/1"
enum { ORR_LAMP_OFF, ORR_LAMP_ON };
typedef uint32_t orr_watts;
typedef struct orr_spot { float x; float y; } orr_spot;
typedef struct orr_lamp {
    uint32_t struct_size;
    int32_t (*dim)(const struct orr_lamp* self, float share);
    uint32_t last;
} orr_lamp;
static inline float orr_half(float x) { return x / 2; }
#endif
"""

PROTOCOL = """syntax = "proto3";
package lamps;
enum Mode { OFF = 0; ON = 1; }
message Lamp { uint32 watts = 1; string name = 2; }
message Empty {}
service Switch { rpc Get(Empty) returns (Lamp); rpc Set(Lamp) returns (Empty); }
"""

# One table for each case, as this takes a second to compile.
TABLE = """
enum class MoodN : std::uint32_t { calm, angry };
ORRERY_ENUM(MoodN, calm, angry);
struct WingN { float span = 2; };
ORRERY_STRUCT(WingN, span);
struct BeeN { float speed = 1; MoodN mood{}; Owned<WingN> wings; };
ORRERY_REFLECT(BeeN, "beeN", ORR_TABLE_COMPONENT, 0, speed, mood, wings);
"""

C_BREAKS = [
    ("float x; float y;", "float y; float x;", "orr_spot.x changed from `float at 0` to"),
    ("float y;", "int32_t y;", "struct orr_spot.y changed from `float at 4` to `int32_t at 4`"),
    ("float y;", "float height;", "struct orr_spot.y was removed or renamed"),
    ("float y;", "float y; float z;", "orr_spot.z was added, but only a struct that starts with"),
    ("float x;", "_Alignas(8) float x;", "struct orr_spot changed from `8 bytes, aligned to 4`"),
    ("float share)", "double share)", "struct orr_lamp.dim changed"),
    ("float share)", "float share, int32_t how)", "struct orr_lamp.dim changed"),
    ("int32_t (*dim)", "void (*dim)", "struct orr_lamp.dim changed"),
    ("uint32_t last;", "void* early; uint32_t last;", "struct orr_lamp.last changed"),
    ("struct_size;", "struct_size; uint32_t gap;", "orr_lamp.gap was added, but it lies within"),
    ("uint32_t last;", "uint32_t last; uint32_t tail;", "tail was added, but it lies within"),
    ("ORR_LAMP_ON", "ORR_LAMP_DIM, ORR_LAMP_ON", "constant ORR_LAMP_ON changed from `1` to `2`"),
    (", ORR_LAMP_ON", "", "constant ORR_LAMP_ON was removed"),
    ("lamp/1", "lamp/2", "macro ORR_LAMP_ID changed"),
    ("uint32_t orr_watts", "uint64_t orr_watts", "typedef orr_watts changed"),
    ("float orr_half", "double orr_half", "function orr_half changed"),
    ("orr_spot", "orr_place", "struct orr_spot was removed"),
]

PROTOCOL_BREAKS = [
    ("watts = 1", "watts = 3", "lamps.Lamp.watts changed from `uint32 = 1` to `uint32 = 3`"),
    ("uint32 watts", "sint32 watts", "message lamps.Lamp.watts changed"),
    ("uint32 watts", "repeated uint32 watts", "message lamps.Lamp.watts changed"),
    ("uint32 watts", "optional uint32 watts", "message lamps.Lamp.watts changed"),
    ("string name = 2;", "oneof id { string name = 2; }", "message lamps.Lamp.name changed"),
    ("watts", "power", "message lamps.Lamp.watts was removed or renamed"),
    ("string name = 2;", "reserved 2;", "message lamps.Lamp.name was removed"),
    ("ON = 1", "ON = 2", "enum lamps.Mode.ON changed"),
    ("rpc Set(Lamp) returns (Empty);", "", "service lamps.Switch.Set was removed"),
    ("returns (Lamp)", "returns (stream Lamp)", "service lamps.Switch.Get changed"),
    ("Get(Empty)", "Get(Lamp)", "service lamps.Switch.Get changed"),
    ("package lamps", "package lights", "message lamps.Lamp was removed"),
]

TABLE_BREAKS = [
    ({"speed = 1": "speed = 1.5"}, "beeN.speed changed from `f32 at 0 = 1` to `f32 at 0 = 1.5`"),
    ({"span = 2": "span = 3"}, "table beeN.wings.span changed"),
    ({"float speed": "std::int32_t speed"}, "table beeN.speed changed from `f32"),
    ({"speed": "pace"}, "table beeN.speed was removed or renamed"),
    (
        {"float speed = 1;": "", "mood{};": "mood{}; float speed{};", "speed, mood": "mood, speed"},
        "table beeN.mood changed from `enum at 4",
    ),
    ({"wings; ": "wings; float age = 0; ", "wings)": "wings, age)"}, "table beeN.age was added"),
    ({"calm, angry": "angry, calm"}, "enumerators beeN.mood.calm changed from `0` to `1`"),
    ({"ORR_TABLE_COMPONENT": "ORR_TABLE_EVENT"}, "table beeN changed from `component"),
    ({'"beeN"': '"waspN"'}, "table beeN was removed or renamed"),
]


def replaced(text, edits):
    for old, new in edits.items():
        assert old in text
        text = text.replace(old, new)
    return text


def write(folder, name, text):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(text)
    return folder


def header(folder, edits):
    return describe_c_headers(write(folder, "orrery/abi/lamp.h", replaced(HEADER, edits)))


def protocol(folder, edits):
    return describe_protocols(write(folder, "proto/lamps.proto", replaced(PROTOCOL, edits)))


def with_reflection(folder):
    for name in ("abi/base.h", "abi/schema.h", "abi/elementary.h", "reflect.hpp", "fields.hpp",
                 "interface.hpp", "error.hpp", "math.hpp"):
        (folder / "orrery/abi").mkdir(parents=True, exist_ok=True)
        shutil.copy(SOURCE / "interfaces/orrery" / name, folder / "orrery" / name)
    return folder


def write_tables(folder, edits_of_each):
    text = "".join(
        replaced(TABLE, edits).replace("MoodN", f"Mood{n}").replace("WingN", f"Wing{n}")
        .replace("eeN", f"ee{n}") for n, edits in enumerate(edits_of_each)
    )
    whole = f"#pragma once\n#include <orrery/reflect.hpp>\nnamespace orrery {{{text}}}\n"
    return write(with_reflection(folder), "orrery/bees.hpp", whole)


@pytest.fixture(scope="module")
def pinned_header(tmp_path_factory):
    return header(tmp_path_factory.mktemp("pinned"), {})


@pytest.mark.parametrize("old, new, finding", C_BREAKS)
def test_a_break_of_a_c_header_is_named(pinned_header, tmp_path, old, new, finding):
    assert finding in "\n".join(breaks(pinned_header, header(tmp_path, {old: new})))


def test_appends_to_a_c_header_pass(pinned_header, tmp_path):
    grown = header(tmp_path, {
        "uint32_t last;": "uint32_t last; void (*blink)(void);",
        "ORR_LAMP_ON": "ORR_LAMP_ON, ORR_LAMP_DIM",
        "float share": "float renamed",
        "#endif": "struct orr_shade { float size; };\n#endif",
    })
    assert breaks(pinned_header, grown) == []
    assert sorted(appends(pinned_header, grown)) == [
        "constant ORR_LAMP_DIM", "struct orr_lamp.blink", "struct orr_shade"
    ]


def test_a_bit_field_is_refused(tmp_path):
    with pytest.raises(Failure, match="orr_lamp has a bit field"):
        header(tmp_path, {"uint32_t last": "uint32_t last : 1"})


@pytest.mark.parametrize("old, new, finding", PROTOCOL_BREAKS)
def test_a_break_of_a_protocol_is_named(tmp_path, old, new, finding):
    assert finding in "\n".join(breaks(protocol(tmp_path, {}), protocol(tmp_path, {old: new})))


def test_appends_to_a_protocol_pass(tmp_path):
    pinned = protocol(tmp_path, {})
    grown = protocol(tmp_path, {
        "name = 2;": "name = 2; Mode mode = 3;",
        "ON = 1;": "ON = 1; DIM = 2;",
        "rpc Set": "rpc Blink(Empty) returns (Empty); rpc Set",
    })
    assert breaks(pinned, grown) == []
    assert len(appends(pinned, grown)) == 3


def test_each_break_of_a_table_is_named_and_a_new_enumerator_is_none(tmp_path):
    edits = [edits for edits, _ in TABLE_BREAKS] + [{"angry": "angry, asleep"}]
    pinned = describe_tables(write_tables(tmp_path, [{}] * len(edits)))
    changed = describe_tables(write_tables(tmp_path, edits))

    found = "\n".join(breaks(pinned, changed))
    for number, (_, finding) in enumerate(TABLE_BREAKS):
        assert finding.replace("beeN", f"bee{number}") in found
    last = f"bee{len(TABLE_BREAKS)}"
    assert last not in found
    assert f"enumerators {last}.mood.asleep" in appends(pinned, changed)


@pytest.mark.parametrize(
    "name, text, languages",
    [
        ("a.h", HEADER, []),
        ("a.h", replaced(HEADER, {"#include <stdint.h>": ""}), ["C11", "C++"]),
        ("a.h", replaced(HEADER, {"#define LAMP_H": ""}), ["C11", "C++"]),
        ("a.h", replaced(HEADER, {"float y": "float class"}), ["C++"]),
        ("a.h", replaced(HEADER, {"float y": "bool y"}), ["C11"]),
        ("a.hpp", "std::size_t size();", ["C++"]),
    ],
)
def test_a_header_that_fails_alone_is_named_with_the_language(tmp_path, name, text, languages):
    problems = headers_that_fail_alone(write(tmp_path, name, text))
    assert [problem.splitlines()[0] for problem in problems] == [
        f"{name} does not compile alone as {language}:" for language in languages
    ]


def test_the_command_fails_on_a_break_until_the_baseline_is_renewed(tmp_path):
    def guard(*options, status):
        script = SOURCE / "tools/abi/guard.py"
        return run(sys.executable, script, "--interfaces", tmp_path, *options, status=status)

    write(write_tables(tmp_path, [{}]), "proto/lamps.proto", PROTOCOL)
    write(tmp_path, "orrery/abi/lamp.h", HEADER)
    guard("--renew", status=0)

    write(tmp_path, "orrery/abi/lamp.h", replaced(HEADER, {"lamp/1": "lamp/2"}))
    write(tmp_path, "proto/lamps.proto", replaced(PROTOCOL, {"watts = 1": "watts = 3"}))
    write_tables(tmp_path, [{"speed = 1": "speed = 2"}])
    lines = guard(status=1).stdout.splitlines()
    assert [line.split()[2] for line in lines if line.startswith("break:")] == [
        "ORR_LAMP_ID", "lamps.Lamp.watts", "bee0.speed"
    ]
    guard("--renew", status=0)
    guard(status=0)
