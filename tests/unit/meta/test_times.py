import pytest

from raytide.meta.times import LATEST, parse_duration


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        *(("1h30m", 5400), ("1.5h", 5400), (".5s", 0.5), ("5.s", 5), ("+5m", 300), ("0", 0)),
        *(("1ms", 1e-3), ("1us", 1e-6), ("1\u00b5s", 1e-6), ("1\u03bcs", 1e-6), ("1ns", 1e-9)),
        *(("1800", 1800), ("9" * 30 + "h", LATEST)),
    ],
)
def test_a_duration_is_one_of_gos_or_whole_seconds(text, seconds):
    assert parse_duration(text) == seconds


@pytest.mark.parametrize(
    "text", ["", "m", ".", "1d", "1H", "1m5", "1.5", "1e3s", "-5m", " 5m", "30\n", "1s" * 40]
)
def test_anything_else_is_no_duration(text):
    assert parse_duration(text) is None
