"""Prints the findings that `why` and `status` share, as text."""

from collections.abc import Sequence

from raytide.packing.result import GANG
from raytide_cli.grouping import group_by
from raytide_cli.live.diagnosis import Diagnosis
from raytide_cli.live.explain.deadlines import summarize_names
from raytide_cli.live.findings import Blocker, Deadline, Finding, KeptWorker, Notice, Wait
from raytide_cli.live.overview import Overview
from raytide_cli.terminal import format_duration, format_resource, print_labelled, print_line

_OTHER_CAUSES_SHOWN = 5


def print_finding(title: str, finding: Finding) -> None:
    print_line()
    print_line(title, bold=True)
    if isinstance(finding, Blocker):
        print_labelled("hop", finding.hop, indent=2)
    cause = ": ".join(filter(None, (finding.reason, finding.cause)))
    print_labelled("cause", cause, indent=2)
    for holder in (finding.holders or ()) if isinstance(finding, Blocker) else ():
        print_labelled("held by", holder, indent=2)
    if finding.advice:
        print_labelled("change", finding.advice, indent=2)


def print_problems(problems: Sequence[Blocker]) -> None:
    for problem in problems:
        print_finding(f"The cluster is held up{age_suffix(problem.seconds)}", problem)


def print_other_findings(cluster: Diagnosis | Overview) -> None:
    """Prints a cluster's updates, deadlines and notices."""
    for update in cluster.updates:
        where = f"group {update.group}" if update.group else "the cluster"
        print_finding(f"{update.outdated} x Pod of {where} outdated", update)
    print_deadlines_and_notices(cluster.deadlines, cluster.notices)


def print_deadlines_and_notices(deadlines: Sequence[Deadline], notices: Sequence[Notice]) -> None:
    for first, *later in group_by(deadlines, lambda d: (d.cause, d.advice)).values():
        print_finding(f"Deadline for {first.subject}{_time_suffix(first)}", first)
        for deadline in later:
            print_labelled("also", f"{deadline.subject}{_time_suffix(deadline)}", indent=2)
    for notice in notices:
        print_finding(f"{notice.subject}{age_suffix(notice.seconds)}", notice)


def print_kept_workers(workers: Sequence[KeptWorker]) -> None:
    """Prints one entry for the workers that get the same advice, with a line for each cause."""
    for alike in group_by(workers, lambda worker: (worker.reason, worker.advice)).values():
        first, *later = group_by(alike, lambda worker: worker.cause).values()
        longest = max((w.seconds for w in first if w.seconds is not None), default=None)
        print_finding(f"{_pod_names(first)} cannot leave{age_suffix(longest)}", first[0])
        for same in later[:_OTHER_CAUSES_SHOWN]:
            print_labelled("also", f"{_pod_names(same)}: {same[0].cause}", indent=2)
        if rest := [worker for same in later[_OTHER_CAUSES_SHOWN:] for worker in same]:
            print_labelled("also", f"{_pod_names(rest)}; --output=json has the causes", indent=2)


def _pod_names(workers: Sequence[KeptWorker]) -> str:
    return summarize_names([worker.pod for worker in workers])


def print_not_shown(missing: Sequence[str]) -> None:
    for text in missing:
        print_line()
        print_labelled("not shown", text)


def merge_similar_waits(waits: Sequence[Wait]) -> list[tuple[str, Wait]]:
    """Merges waits that differ only in their placement group, and gives each result a title."""
    # Tune makes a placement group for each trial.
    varying = {"placement_group", "count", "seconds"}
    alike = group_by(waits, lambda wait: wait.model_dump_json(exclude=varying))
    return [(_wait_title(_summed(members)), members[0]) for members in alike.values()]


def _summed(waits: Sequence[Wait]) -> Wait:
    """Returns one wait with the total count and the longest age of these."""
    gangs = {wait.placement_group for wait in waits}
    total = {
        "count": sum(wait.count for wait in waits),
        "seconds": max((w.seconds for w in waits if w.seconds is not None), default=None),
        "placement_group": f"{len(gangs)} placement groups" if len(gangs) > 1 else gangs.pop(),
    }
    return waits[0].model_copy(update=total)


def _wait_title(wait: Wait) -> str:
    if wait.resources is None:
        return f"{wait.count} x worker of group {wait.group} missing{age_suffix(wait.seconds)}"
    needs = [format_resource(name, amount) for name, amount in wait.resources.items()]
    needs += filter(None, [wait.label_selector])
    noun = f"bundle of {wait.placement_group}" if wait.kind == GANG else wait.kind
    work = f"{wait.count} x {noun} ({', '.join(needs) or 'no resources'})"
    maker = f", probably from {wait.maker}," if wait.maker else ""
    return f"{work}{maker} pending{age_suffix(wait.seconds)}"


def age_suffix(seconds: int | None) -> str:
    """Returns a suffix such as ", for 5m3s", or nothing if the time is unknown."""
    return "" if seconds is None else f", for {format_duration(seconds)}"


def format_time_left(seconds: int) -> str:
    duration = format_duration(abs(seconds))
    return f"in {duration}" if seconds >= 0 else f"{duration} ago"


def _time_suffix(deadline: Deadline) -> str:
    """Returns a deadline's time and how far off it is, or nothing if the time is unknown."""
    if deadline.seconds_left is None:
        return ""
    return f": {deadline.time}, {format_time_left(deadline.seconds_left)}"
