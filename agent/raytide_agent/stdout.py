"""The container's standard output, which holds the driver's log and nothing else."""

import sys


def write_stdout(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()
