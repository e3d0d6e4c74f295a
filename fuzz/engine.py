"""Runs one target under Atheris, which ends the process when it is done.

Usage: python -m fuzz.engine TARGET FOLDER [libFuzzer's flags]
"""

import sys
import time
from pathlib import Path

import atheris

from fuzz import targets

_PACKAGES = ["raytide", "raytide_agent", "raytide_autoscaler", "raytide_cli", "raytide_operator"]


def main(name: str, folder: Path, flags: list[str]) -> None:
    """Fuzzes one target, and saves its slowest inputs in the folder."""
    with atheris.instrument_imports(include=_PACKAGES):
        target = targets.load(name)
    # The first calls also build the models.
    for seed in target.seeds():
        target.check(seed)
    slowest = 0.0

    def timed(data: bytes) -> None:
        nonlocal slowest
        start = time.process_time()
        target.check(data)
        seconds = time.process_time() - start
        if seconds > min(slowest, 1):
            slowest = max(slowest, seconds)
            (folder / "slow" / f"{seconds:.9f}").write_bytes(data)

    atheris.Setup([name, *flags, str(folder / "corpus")], timed)
    atheris.Fuzz()


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3:])
