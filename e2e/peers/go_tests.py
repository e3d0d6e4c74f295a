"""Running tests of a compiled Go test program, and reading their outcomes."""

import re
import subprocess
from collections.abc import Mapping
from pathlib import Path

from e2e import commands

_OUTCOME = re.compile(r"^ *--- (PASS|FAIL|SKIP): (\S+) \(", re.MULTILINE)


def top_level(program: Path) -> list[str]:
    """Returns the names of the program's top-level tests."""
    return commands.run(program, "-test.list=^Test").split()


def run(
    program: Path, pattern: str, env: Mapping[str, str], log: Path, skip: str = ""
) -> dict[str, str]:
    """Runs the tests that match, and returns their outcomes. Raises if the program broke off."""
    options = ("-test.v", "-test.timeout=30m", f"-test.run={pattern}", f"-test.skip={skip}")
    with log.open("wb") as output:
        argv = (*commands.DIE_WITH_PARENT, program, *options)
        done = subprocess.run(argv, env=env, stdout=output, stderr=output)
    text = log.read_text(errors="replace")
    found = outcomes(text)
    if not found or bool(done.returncode) != ("FAIL" in found.values()):
        message = f"{pattern} ended with {done.returncode} and the outcomes {found}; see {log}"
        raise commands.CommandError(f"{message}:\n{commands.tail(text)}")
    return found


def outcomes(output: str) -> dict[str, str]:
    """Returns PASS, FAIL or SKIP for each test that has no subtests, by its full name."""
    found = {name: outcome for outcome, name in _OUTCOME.findall(output)}
    parents = {name.rpartition("/")[0] for name in found}
    return {name: outcome for name, outcome in found.items() if name not in parents}
