"""Keeping the replacement of a lost worker until Ray has noticed the loss.

Ray takes some seconds to call a node dead. Only then does its work come back as demand.
"""

from collections.abc import Collection, Sequence

from raytide_autoscaler.plan.fleet import Group, Phase


def replacements(groups: Sequence[Group], needed: Collection[str]) -> set[str]:
    """One otherwise unneeded worker for each that is lost."""
    kept = set[str]()
    for group in groups:
        if count := group.unnoticed_losses:
            names = [worker.name for worker in group.in_phase(Phase.STARTING, Phase.IDLE)]
            names += group.unborn_names
            kept.update([name for name in names if name not in needed][-count:])
    return kept
