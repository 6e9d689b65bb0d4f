import contextlib

import pytest
from desk import Desk


@pytest.fixture
def open_desk(tmp_path):
    """Opens a studio in the test's folder, with the arguments of `Desk`, and closes it afterwards."""
    with contextlib.ExitStack() as desks:
        yield lambda *arguments, **options: desks.enter_context(Desk(tmp_path, *arguments, **options))
