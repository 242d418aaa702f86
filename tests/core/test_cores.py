import itertools

import pytest

from hogeye.core.cores import read_ahead, side_by_side


def test_work_side_by_side_keeps_its_order():
    with side_by_side(str, range(50)) as results:
        assert list(results) == list(map(str, range(50)))


def test_reading_ahead_goes_only_so_far():
    numbers = itertools.count()
    items = read_ahead(numbers, 5)
    assert next(items) == 0
    items.close()
    assert next(numbers) <= 6


def test_reading_ahead_gives_all_that_came_before_an_error():
    seen = []
    with pytest.raises(ZeroDivisionError):
        seen.extend(read_ahead((6 // number for number in (3, 2, 1, 0)), 10))
    assert seen == [2, 3, 6]
