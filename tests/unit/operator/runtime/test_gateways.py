import pytest

from raytide_operator.runtime.owned.gateways import gateway_problem

UNSEEN = "its controller has not seen it yet"


def conditions(generation=2, **statuses):
    common = {"observedGeneration": generation, "message": "no address"}
    return {"conditions": [common | {"type": k, "status": str(v)} for k, v in statuses.items()]}


@pytest.mark.parametrize(
    ("part", "status", "problem"),
    [
        ("listeners", conditions(Accepted=True, Programmed=True), ""),
        ("listeners", {}, UNSEEN),
        ("listeners", conditions(Accepted=True), UNSEEN),
        ("listeners", conditions(1, Accepted=True, Programmed=True), UNSEEN),
        (
            "listeners",
            conditions(Accepted=True, Programmed=False),
            "it is not Programmed: no address",
        ),
        ("rules", {"parents": [conditions(Accepted=True, ResolvedRefs=True)]}, ""),
        ("rules", {"parents": []}, UNSEEN),
        ("rules", {"parents": [conditions(1, Accepted=True, ResolvedRefs=True)]}, UNSEEN),
        ("rules", {"parents": [conditions(Accepted=False)]}, "it is not Accepted: no address"),
    ],
)
def test_a_gateway_or_route_is_in_effect_once_its_present_spec_is_accepted(part, status, problem):
    body = {"metadata": {"generation": 2}, "spec": {part: []}, "status": status}
    assert gateway_problem(body) == problem
