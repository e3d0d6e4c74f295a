"""What the stability contract lets through, and what it stops."""

from datetime import date

import pytest

from devtools import contract, surface

KEY, TODAY = "field spec.a", date(2027, 2, 28)


def breaches(old, new, **marks):
    now = {} if new is None else {KEY: new}
    return list(contract.breaches({KEY: {"level": "stable", **old, **marks}}, now, TODAY))


@pytest.mark.parametrize(
    ("wide", "narrow"),
    [
        ({"maximum": 9}, {"maximum": 8}),
        ({"minimum": 0}, {"minimum": 1}),
        ({}, {"maxLength": 63}),
        ({}, {"pattern": "^a"}),
        ({}, {"required": True}),
        ({}, {"enum": ["a"]}),
        ({"enum": ["a", "b"]}, {"enum": ["a"]}),
        ({"labels": ["a", "b"]}, {"labels": ["a"]}),
        ({}, {"rules": ["self > 1"]}),
        ({"open": True}, {}),
        ({}, {"closed": True}),
    ],
)
def test_a_narrowing_is_a_breach_and_a_widening_is_none(wide, narrow):
    assert len(breaches(wide, narrow)) == 1
    assert breaches(narrow, wide) == breaches(wide, wide) == []


@pytest.mark.parametrize("other", [{}, {"default": 2}])
def test_any_change_of_a_default_is_a_breach(other):
    assert breaches({"default": 1}, other) and breaches(other, {"default": 1})


def test_a_notice_covers_what_is_inside():
    baseline = {f"{KEY}{tail}": {"level": "beta"} for tail in ("[]", "[].b")}
    baseline[KEY] = {"level": "beta", "deprecated": date(2026, 1, 1)}
    assert not list(contract.breaches(baseline, {}, TODAY))


def test_a_new_type_is_a_breach():
    assert "now has type string" in breaches({"type": "integer"}, {"type": "string"})[0]


@pytest.mark.parametrize(
    ("level", "deprecated", "allowed"),
    [
        ("stable", date(2026, 8, 31), True),
        ("stable", date(2026, 9, 1), False),
        ("beta", date(2026, 11, 28), True),
        ("beta", date(2026, 12, 1), False),
        ("alpha", TODAY, True),
        ("alpha", None, False),
    ],
)
def test_a_removal_waits_for_its_notice(level, deprecated, allowed):
    assert (breaches({}, None, level=level, deprecated=deprecated) == []) == allowed


def test_only_a_new_parent_may_have_a_new_required_field():
    baseline, required = {KEY: {"level": "stable"}}, {"required": True}
    now = {KEY: {}, f"{KEY}.b": required, f"{KEY}.c": {}, f"{KEY}.c.d": required}
    assert [text.split()[1] for text in contract.breaches(baseline, now, TODAY)] == ["spec.a.b"]


def test_the_surface_has_every_kind():
    items = surface.current()
    assert items["field spec.workerGroupSpecs[].replicas"].traits["maximum"] == 10_000
    assert items["value image.pullPolicy"].traits["default"] == "IfNotPresent"
    assert items["command raytide why -o"].traits == {"enum": ["text", "json"], "default": "text"}
    assert items["output plan.unserved[].reason"].traits == {"type": "string"}
    assert "code" in items["metric raytide_operator_api_requests_total"].traits["labels"]
