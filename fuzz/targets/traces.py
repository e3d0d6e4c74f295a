"""Fuzzes the traces that `raytide simulate` reads, and checks that every task of one runs."""

from fuzz.choices import Choices, raw_seed
from raytide.api.gpupool.spec import GpuPoolSpec
from raytide_cli.simulation.replay import Setting, replay
from raytide_cli.simulation.trace import MAX_GPUS, Columns, TraceError, read_trace

_HEADER = "time,seconds,cluster,gpus\n"
_ROWS = ("0,0,a,1\n", "0,5,b,64\n", "3,1,a,0.3\n", "1e11,1e11,c,2\n", "2024-12-03,9,b,0.0001\n")
_PIECES = (*_ROWS, *_ROWS, ",", '"', "\r", "\0", " ", "-", "nan", "1")
_POOL = Setting(gpus=MAX_GPUS, gpus_per_node=MAX_GPUS, pool=GpuPoolSpec(keep_warm_seconds=60))
_TASKS_REPLAYED = 20


def seeds() -> list[bytes]:
    return [raw_seed(_HEADER + "".join(_ROWS))]


def check(data: bytes) -> None:
    choices = Choices(data)
    raw = choices.raw()
    content = (_HEADER + choices.joined(_PIECES)).encode(errors="replace") if raw is None else raw
    try:
        tasks = read_trace(content, Columns()).tasks[:_TASKS_REPLAYED]
    except TraceError as error:
        assert 0 < len(str(error)) < 1000
        return
    waits = replay(tasks, _POOL).waits
    assert len(waits) == len(tasks) and min(waits) >= 0
