import contextlib

import pytest
from desk import Desk


@pytest.fixture
def open_desk(tmp_path):
    """Opens a studio in the test's folder, with `Desk`'s arguments, and closes it afterwards."""
    with contextlib.ExitStack() as desks:
        yield lambda *words, **options: desks.enter_context(Desk(tmp_path, *words, **options))
