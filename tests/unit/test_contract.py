"""What the stability contract lets through, and what it stops."""

import types
from datetime import date

import pytest

from devtools import contract, python_surface, released, surface
from raytide.api.rayservice import spec, status, strategy
from raytide.packing import demand, supply

KEY = "field spec.a"
needs_release = pytest.mark.skipif(not released.is_available(), reason=released.ABSENT)


def breaches(old, new, **marks):
    now = {} if new is None else {KEY: new}
    return list(contract.breaches({KEY: {"level": "stable", **old, **marks}}, now))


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


def test_a_new_type_is_a_breach():
    assert "now has type string" in breaches({"type": "integer"}, {"type": "string"})[0]


@pytest.mark.parametrize("level", contract.LEVELS)
@pytest.mark.parametrize("marks", [{}, {"deprecated": date(2000, 1, 1), "instead": "spec.b"}])
def test_no_level_and_no_date_allows_a_removal_or_a_narrowing(level, marks):
    assert breaches({}, None, level=level, **marks) == [f"{KEY} was removed"]
    assert breaches({}, {"maximum": 1}, level=level, **marks) == [f"{KEY} now has maximum 1"]


def test_only_a_new_parent_may_have_a_new_required_field():
    baseline, required = {KEY: {"level": "stable"}}, {"required": True}
    now = {KEY: {}, f"{KEY}.b": required, f"{KEY}.c": {}, f"{KEY}.c.d": required}
    assert [text.split()[1] for text in contract.breaches(baseline, now)] == ["spec.a.b"]


def test_the_surface_has_every_kind():
    items = surface.current()
    assert items["field spec.workerGroupSpecs[].replicas"].traits["maximum"] == 10_000
    assert items["field RayJob.spec.preRunningDeadlineSeconds"].traits["minimum"] == 1
    assert items["field RayCronJob.spec.schedule"].traits["required"]
    assert "field RayJob.spec.rayClusterSpec.headGroupSpec" not in items
    assert items["value image.pullPolicy"].traits["default"] == "IfNotPresent"
    assert items["command raytide why -o"].traits == {"enum": ["text", "json"], "default": "text"}
    assert items["output plan.unserved[].reason"].traits == {"type": "string"}
    assert "code" in items["metric raytide_operator_api_requests_total"].traits["labels"]
    assert items["python raytide.packing.supply.Offer(name)"].traits["required"]
    assert "python raytide.packing.planner.plan().waiting[].cause.reason" in items


def test_the_operators_record_of_an_upgrade_is_promised_only_at_its_top():
    items, record = surface.current(), "field RayService.status.upgrade"
    for part in ("old", "new", "budget"):
        assert [key for key in items if key.startswith(f"{record}.{part}")] == [f"{record}.{part}"]
    assert f"{record}.step" in items


def test_what_a_service_shares_with_kuberays_is_stable():
    own = (
        *(f"spec.{name}" for name in spec.EXTENSION_FIELDS),
        *(f"spec.upgradeStrategy.{name}" for name in strategy.EXTENSION_FIELDS),
        *(f"status.{name}" for name in (*status.OWN_FIELDS, "crdRevision")),
    )
    levels = {
        entry["level"]
        for key, entry in contract.read_baseline().items()
        if key.startswith(("field RayService.", "metric kuberay_service_"))
        and not key.removeprefix("field RayService.").startswith(own)
    }
    assert levels == {"stable"}


def python_breaches(before, after):
    def described(source):
        exec(source, vars(module := types.ModuleType("m")))
        return {f"python {name}": traits for name, traits in python_surface.describe_module(module)}

    return sorted(contract.breaches(described(before), described(after)))


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ("a, b=1, c=2, *, d=3", None),
        ("a=0, b=1, *more, **others", None),
        ("a", "m.f(b) was removed"),
        ("a, b=2", "m.f(b) has the default 2 for 1"),
        ("a, b", "m.f(b) now has required True"),
        ("a, *, b=1", "m.f(b) can no longer be given as argument 2"),
        ("a, c=0, b=1", "m.f(b) can no longer be given as argument 2"),
        ("a, /, b=1", "m.f(a) now has type positional argument"),
        ("a, b=1, *, c", "m.f(c) is new and required, which refuses what was valid"),
    ],
)
def test_every_call_that_worked_must_keep_working(parameters, expected):
    found = python_breaches("def f(a, b=1): ...", f"def f({parameters}): ...")
    assert f"python {expected}" in found if expected else found == []


@pytest.fixture
def check_with_edited_baseline(monkeypatch, tmp_path):
    """Runs the check after rewriting the baseline to agree with whatever the surface is now."""

    def check(*arguments):
        now = {key: item.traits for key, item in surface.current().items()}
        (file := tmp_path / "baseline.yaml").write_text(contract.as_text(contract.updated({}, now)))
        monkeypatch.setattr(contract, "BASELINE", file)
        contract.main(list(arguments))

    return check


@needs_release
def test_the_checkout_keeps_what_was_released(check_with_edited_baseline, capsys):
    check_with_edited_baseline()
    assert capsys.readouterr().out == ""


@needs_release
@pytest.mark.parametrize("arguments", [(), ("--update",)])
def test_an_edited_baseline_hides_no_break(check_with_edited_baseline, monkeypatch, arguments):
    monkeypatch.delattr(demand, "to_units")
    monkeypatch.delattr(supply.Offer, "replica_gpus")
    items = surface.current()
    removed = ["value replicas", "command raytide why -o", "output plan.unserved[].reason"]
    removed += ["field spec.suspend", "metric raytide_operator_api_requests_total"]
    for key in removed:
        del items[key]
    items["field spec.workerGroupSpecs[].replicas"].traits["maximum"] = 5
    monkeypatch.setattr(surface, "current", lambda: items)

    with pytest.raises(SystemExit) as refusal:
        check_with_edited_baseline(*arguments)
    removed += ["packing.demand.to_units", "packing.supply.Offer.replica_gpus"]
    for text in (*(f"{key} was removed" for key in removed), "replicas now has maximum 5"):
        assert f"{text} (since the release at {released.COMMIT[:7]})" in str(refusal.value)


@needs_release
def test_the_released_python_is_not_read_from_the_checkout(monkeypatch):
    extract = released.extract

    def with_one_more_function(path, folder):
        if (place := extract(path, folder)).is_dir():
            with (place / "raytide" / "packing" / "planner.py").open("a") as file:
                file.write("def only_released(): ...\n")
        else:
            place.write_text("{}")
        return place

    monkeypatch.setattr(released, "extract", with_one_more_function)
    assert "python raytide.packing.planner.only_released" in contract.released_baseline()


def test_without_the_released_commit_the_check_says_so(
    check_with_edited_baseline, monkeypatch, capsys
):
    monkeypatch.setattr(released, "COMMIT", "0" * 40)
    check_with_edited_baseline()
    assert "not with the release: git does not have" in capsys.readouterr().out
