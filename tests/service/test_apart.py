import os
import time
from contextlib import closing

import pytest

from interview_qa.service.apart import Apart, OverLimitError


def test_calls_share_one_other_process():
    with closing(Apart()) as apart:
        assert apart.call(os.getpid) == apart.call(os.getpid) != os.getpid()


def test_an_error_comes_back_as_it_was_raised():
    with closing(Apart()) as apart, pytest.raises(ValueError, match="invalid literal"):
        apart.call(int, "x")


def test_printing_does_not_disturb_the_answer():
    with closing(Apart()) as apart:
        assert apart.call(print, "noise", flush=True) is None


@pytest.mark.parametrize(
    ("limit", "cause"), [({"seconds": 0.1}, "0.1 seconds"), ({"memory": 2e6}, "2 MB")]
)
def test_work_past_a_limit_is_stopped(limit, cause):
    with closing(Apart(**limit)) as apart, pytest.raises(OverLimitError, match=cause):
        apart.call(time.sleep, 600)


def test_a_process_that_dies_is_replaced():
    with closing(Apart()) as apart:
        with pytest.raises(OverLimitError, match="ended"):
            apart.call(os._exit, 1)
        assert apart.call(abs, -1) == 1
