from datetime import datetime

import pytest

from raytide.api.raycronjob.schedule import parse_schedule, parse_zone


def at(text):
    return datetime.fromisoformat(text).timestamp()


def ticks(text, start, count, zone=None):
    schedule, found = parse_schedule(text, parse_zone(zone)), [start]
    while len(found) <= count:
        tick = schedule.next_tick(found[-1], found[-1])
        assert schedule.latest_tick(found[-1], tick) == tick
        assert schedule.latest_tick(found[-1], tick - 0.1) is None
        found.append(tick)
    return found[1:]


# From Wednesday, 1 January 2025, at 00:00:30.
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("*/20 * * * *", ["01-01T00:20", "01-01T00:40", "01-01T01:00"]),
        ("50/5 0 ? * ?", ["01-01T00:50", "01-01T00:55", "01-02T00:50"]),
        (" +5,,7  1-5/4 * * * ", ["01-01T01:05", "01-01T01:07", "01-01T05:05"]),
        ("0 0 1 Mar-APR,dec *", ["03-01T00:00", "04-01T00:00", "12-01T00:00"]),
        ("0 0 * * 3/2", ["01-03T00:00", "01-08T00:00", "01-10T00:00"]),
        # Either field of days may match, unless one of them has a plain star.
        ("0 0 7 * mon", ["01-06T00:00", "01-07T00:00", "01-13T00:00"]),
        ("0 0 */10 * mon", ["01-06T00:00", "01-11T00:00", "01-13T00:00"]),
        ("0 0 7,*/1 * mon", ["01-06T00:00", "01-13T00:00", "01-20T00:00"]),
        ("0 0 1-31 * mon", ["01-02T00:00", "01-03T00:00"]),
        ("0 0 31 2 mon", ["02-03T00:00"]),
        ("@hourly", ["01-01T01:00"]),
        ("@midnight", ["01-02T00:00"]),
        ("@weekly", ["01-05T00:00"]),
        ("@monthly", ["02-01T00:00"]),
        ("@every 1h30m", ["01-01T01:30:30", "01-01T03:00:30"]),
        ("@every 1s", ["01-01T00:01:30"]),
    ],
)
def test_ticks(text, expected):
    found = ticks(text, at("2025-01-01T00:00:30Z"), len(expected))
    assert found == [at(f"2025-{time}Z") for time in expected]


@pytest.mark.parametrize(
    ("text", "start", "expected"),
    [
        ("30 2 * * *", "03-29T12:00+01", ["03-31T02:30+02"]),
        ("30 2 * * *", "10-25T12:00+02", ["10-26T02:30+02", "10-26T02:30+01", "10-27T02:30+01"]),
        ("*/30 * * * *", "10-26T02:10+02", ["10-26T02:30+02", "10-26T02:00+01", "10-26T02:30+01"]),
        ("* * * * *", "03-30T01:59+01", ["03-30T03:00+02"]),
    ],
)
def test_a_skipped_time_has_no_tick_and_a_repeated_one_has_two(text, start, expected):
    found = ticks(text, at(f"2025-{start}"), len(expected), "Europe/Paris")
    assert found == [at(f"2025-{time}") for time in expected]


@pytest.mark.parametrize("text", ["* * * * *", "@every 1m"])
def test_the_latest_tick_is_found_without_a_walk_through_a_gap(text):
    now = at("9000-01-01T00:00:30Z")
    assert parse_schedule(text).latest_tick(0, now) == now - 30


def test_a_schedule_may_have_no_tick():
    assert parse_schedule("0 0 30 2 *").next_tick(0, 0) is None
    assert parse_schedule("* * * * *").next_tick(0, at("9999-12-31T23:59:59Z")) is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has 0"),
        ("0 * * * * *", "has 6"),
        ("60 * * * *", "'60' is no valid minute"),
        ("*/0 * * * *", "minute"),
        (", * * * *", "minute"),
        ("* 5-1 * * *", "hour"),
        ("* * L * *", "day of the month"),
        ("* * * mon *", "no valid month"),
        ("* * * * 7", "from 0 to 6"),
        ("* * * * 1#2", "day of the week"),
        ("@reboot", "not one of"),
        ("@every 5", "not a duration"),
        ("@every " + "9" * 900 + "h", "not a duration"),
        ("CRON_TZ=UTC * * * * *", "set timeZone"),
        ("1," * 600 + "1 * * * *", "longer than 1024"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_schedule_is_refused_with_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_schedule(text)


@pytest.mark.parametrize("name", ["", "Europe", "europe/paris", "../UTC", "zone.tab"])
def test_a_bad_zone_is_refused(name):
    with pytest.raises(ValueError, match="not the name of a time zone"):
        parse_zone(name)
