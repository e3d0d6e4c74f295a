"""The command line of the two programs, whose settings are all variables."""

import argparse
import sys


def handle_help(program: str, description: str) -> None:
    """Handles --help and --version, and refuses any other argument."""
    if len(sys.argv) == 1:
        return
    # Imported late, since it slows the start.
    from importlib.metadata import version

    parser = argparse.ArgumentParser(prog=program, description=description)
    parser.add_argument("--version", action="version", version=version("raytide"))
    parser.parse_args()
