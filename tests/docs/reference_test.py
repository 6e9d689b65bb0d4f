"""docs/components.md is what the built product and the comments of the sources say."""

import subprocess
import sys

from pages import BIN, SOURCE

sys.path.append(str(SOURCE / "tools/reference"))

from declarations import structs_in  # noqa: E402


def test_the_reference_is_current():
    command = [sys.executable, SOURCE / "tools/reference/reference.py", BIN / "orrery"]
    made = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    stored = (SOURCE / "docs/components.md").read_text()
    assert stored.splitlines() == made.splitlines(), "it is stale: run ./dev renew reference"


def test_a_comment_above_a_member_holds_until_a_blank_line(tmp_path):
    (tmp_path / "bee.hpp").write_text(
        """/// It flies
/// about.
struct Bee {
    static constexpr int legs = 6; ///< Not a field.

    /// In metres.
    float low = 0;
    Vec3 high{1, 2, 3}; ///< The top.
    Padding<4> padding;

    std::array<float, 4> wings{};

    float span() const { return low; }
};
ORRERY_COMPONENT(Bee, "acme_bee", low, high, padding, wings);
"""
    )
    (bee,) = structs_in(tmp_path / "bee.hpp")
    assert (bee.table, bee.comment) == ("acme_bee", "It flies about.")
    meanings = {name: member.meaning for name, member in bee.members.items()}
    assert meanings == {"low": "In metres.", "high": "The top. In metres.", "wings": ""}
