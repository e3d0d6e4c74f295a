"""Groups whose workers offer a fraction of a GPU."""

from fractions import Fraction

import pytest

from raytide.packing.supply import State
from tests.unit.packing.builders import gang, node, offer, planned, reasons, shape


def slices(name, size, **fields):
    return offer(f"g1-{name}", has={"GPU": size}, card_share=Fraction(str(size)), **fields)


FIFTH, QUARTER, HALF = slices("fifth", 0.2), slices("quarter", 0.25), slices("half", 0.5)
LADDER = [FIFTH, QUARTER, HALF, offer("g1")]


@pytest.mark.parametrize(
    ("gpus", "count", "launches"),
    [
        (0.2, 1, {"g1-fifth": 1}),
        (0.3, 1, {"g1-half": 1}),
        (0.1, 6, {"g1-fifth": 3}),
        (0.25, 3, {"g1-half": 1, "g1-quarter": 1}),
        (0.6, 1, {"g1": 1}),
        (1, 1, {"g1": 1}),
    ],
)
def test_the_cheapest_slices_that_hold_the_work(gpus, count, launches):
    assert planned(LADDER, {shape(GPU=gpus, CPU=1): count}).launches == launches


def test_a_whole_gpu_is_never_made_of_slices():
    idle = [node(QUARTER, f"w{n}", State.IDLE) for n in range(4)]
    result = planned([QUARTER], {shape(GPU=1): 1}, nodes=idle)
    assert reasons(result) == {"NoGroupFits": 1} and not result.workers
    assert "no group has more than 0.25" in result.waiting[0].cause.message


def test_cpu_work_starts_no_slice():
    assert planned([FIFTH, offer("c16")], {shape(CPU=1): 1}).launches == {"c16": 1}


def test_a_slice_that_counts_as_a_whole_gpu_is_only_for_what_no_fraction_holds():
    unsized = offer("g1-unsized", card_share=Fraction(1, 10))
    assert planned([unsized, HALF], {shape(GPU=0.5): 1}).launches == {"g1-half": 1}
    assert planned([unsized, HALF], {shape(GPU=0.6): 1}).launches == {"g1-unsized": 1}


def test_each_bundle_gets_a_slice_and_a_strict_pack_one_for_all():
    bundles = [shape(GPU=0.2)] * 2
    assert planned(LADDER, gangs=[gang("STRICT_SPREAD", bundles)]).launches == {"g1-fifth": 2}
    assert planned(LADDER, gangs=[gang("STRICT_PACK", bundles)]).launches == {"g1-half": 1}


def test_the_caps_count_fractions():
    busy = [node(QUARTER, "w", GPU=0)]
    result = planned([QUARTER], {shape(GPU=0.25): 5}, nodes=busy, gpu_cap=1)
    assert result.launches == {"g1-quarter": 3}
    assert reasons(result) == {"WorkersStarting": 3, "GpuCap": 2}
    asked = planned([QUARTER], requested={shape(GPU=0.25): 9}, request_gpu_cap=1)
    assert asked.launches == {"g1-quarter": 4}
    spares = planned([slices("quarter", 0.25, spare=9)], gpu_cap=1)
    assert spares.launches == {"g1-quarter": 4}
