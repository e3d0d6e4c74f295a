"""Gives the reason that a job or a service waits its hop and its advice."""

from collections.abc import Mapping
from dataclasses import dataclass

from raytide_cli.live.explain import advice
from raytide_cli.live.findings import Blocker

WAIT = "Nothing yet: wait."
# For each hop, the advice for each of its reasons. {name} is the name of the object, {pod} that of
# a Pod, and {setting} the chart's value. The API server has checked the first two.
ByHop = Mapping[str, Mapping[str, str]]
_TAKE_OVER = "To have Raytide run it, stop KubeRay, and then set the chart's {setting} to always."
_SHARED: ByHop = {
    "operator": {
        "Unreadable": "Read it with `kubectl get -o yaml`.",
        "JustCreated": WAIT,
        "LeftToKubeRay": _TAKE_OVER,
        "NotPickedUp": "Ask whoever runs Raytide whether its operator runs, serves this namespace "
        "and knows this kind, and whether the chart's {setting} is never.",
        "OperatorBehind": "Ask whoever runs Raytide whether its operator runs and serves this "
        "namespace.",
        "InvalidSpec": "Correct that field. `raytide render` checks a manifest.",
        "Blocked": "Correct what the message names. It is retried.",
        "Suspended": "Set spec.suspend to false.",
        "Suspending": WAIT,
    },
    "queue": {"Queued": advice.WAITS_IN_KUEUE},
    "cluster": {"ClusterStarting": "Follow the findings of its cluster."},
    "agent": {
        "AgentCannotStart": "Begin with `kubectl describe pod {pod}`.",
        "AgentSilent": "Check that the agent's Pod can reach the API server, and read its log.",
        "RayUnreachable": "Check the dashboard on the head, its token, and NetworkPolicies.",
    },
}


@dataclass(frozen=True)
class Advisor:
    """The advice for one kind, on top of that for the reasons which the kinds share."""

    # The chart's value that says whether Raytide runs the kind.
    setting: str
    by_hop: ByHop

    @property
    def take_over(self) -> str:
        return _TAKE_OVER.format(setting=self.setting)

    def blocker(
        self,
        reason: str,
        cause: str,
        *,
        name: str = "",
        pod: str = "",
        more: str = "",
        seconds: int | None = None,
    ) -> Blocker:
        """Adds the hop and the advice to a reason. `more` follows the usual advice."""
        hops = (*self.by_hop.items(), *_SHARED.items())
        known = ((hop, texts[reason]) for hop, texts in hops if reason in texts)
        hop, usual = next(known, ("operator", advice.UNKNOWN))
        if "{pod}" in usual and not pod:
            usual = "Describe the Pod that the message names, and read its log."
        text = f"{usual.format(name=name, pod=pod, setting=self.setting)} {more}".strip()
        return Blocker(hop=hop, reason=reason, cause=cause, advice=text, seconds=seconds)
