"""Where a Pod stands with its scheduler."""

import re
from dataclasses import dataclass

from raytide.api.raycluster.gang_options import KAI, YUNIKORN
from raytide.meta import keys, names
from raytide.meta.base import Json
from raytide.meta.cause import Cause
from raytide.meta.limits import shortened
from raytide.meta.times import parse_timestamp
from raytide.pods.requests import Requests, cached_requests
from raytide.protocol.gangs import BASE

LOCK_CONTENTION = "NodeLockContention"
GATED = "SchedulingGated"
NO_CLAIM = "NoResourceClaim"
MESSAGE_LENGTH = 400
_NAME_LENGTH = 253
_VOLCANO_COUNTS = re.compile(r"\b[0-9]{1,9} \w{1,40}(, [0-9]{1,9} \w{1,40})+")


@dataclass(frozen=True, slots=True, kw_only=True)
class PodScheduling:
    scheduler: str = ""
    gang: str = ""
    pod_group: str = ""
    # Kept only for the members of a PodGroup.
    requests: Requests = ()
    bound_at: float | None = None
    deadline_from: float | None = None
    # The Pod has a place in a queue, which it would lose if it were recreated.
    queued: bool = False
    # The Pod has a scheduling gate, so no scheduler looks at it yet.
    gated: bool = False
    # HAMi has chosen the Pod's cards, and the Pod waits for its turn at the node's lock.
    awaits_lock: bool = False
    # Kubernetes has yet to make a ResourceClaim from a template, and no scheduler looks before.
    awaits_claim: bool = False


def read_scheduling(body: Json) -> PodScheduling:
    metadata, spec = body["metadata"], body["spec"]
    labels, annotations = metadata.get("labels", {}), metadata.get("annotations", {})
    volcano_group = annotations.get(keys.VOLCANO_GROUP_ANNOTATION)
    pod_group = volcano_group or labels.get(keys.COSCHEDULING_LABEL, "")
    pod_group = "" if pod_group == names.NO_POD_GROUP else shortened(pod_group, _NAME_LENGTH)
    scheduler, bound = spec.get("schedulerName", ""), bool(spec.get("nodeName"))
    problem = scheduling_problem(body)
    has_cards = keys.HAMI_NODE_ANNOTATION in annotations
    at_lock = problem.reason == LOCK_CONTENTION if problem else has_cards
    scheduled_at = _scheduled_condition(body).get("lastTransitionTime")
    from_templates = sum("resourceClaimTemplateName" in c for c in spec.get("resourceClaims", ()))
    return PodScheduling(
        scheduler=shortened(scheduler, _NAME_LENGTH),
        # KubeRay makes one PodGroup for a cluster, which counts as the base gang.
        gang=labels.get(keys.GANG_LABEL) or (BASE if pod_group else ""),
        pod_group=pod_group,
        requests=cached_requests(spec) if pod_group else (),
        bound_at=parse_timestamp(scheduled_at) if bound else None,
        deadline_from=parse_timestamp(annotations.get(keys.DEADLINE_FROM_ANNOTATION)),
        queued=bool(pod_group or spec.get("schedulingGates")) or scheduler in (KAI, YUNIKORN),
        gated=bool(spec.get("schedulingGates")),
        awaits_lock=at_lock and not bound,
        awaits_claim=from_templates > len(body.get("status", {}).get("resourceClaimStatuses", ())),
    )


def scheduling_problem(body: Json) -> Cause | None:
    """Returns why the scheduler has not placed a Pod, if its PodScheduled condition says."""
    condition = _scheduled_condition(body)
    if condition.get("status") != "False" or body["spec"].get("nodeName"):
        return None
    # Volcano shuffles its counts, and each new order would be written to our status as a change.
    text = condition.get("message", "")[: 5 * MESSAGE_LENGTH]
    message = _VOLCANO_COUNTS.sub(lambda counts: ", ".join(sorted(counts[0].split(", "))), text)
    if "node lock contention" in message:
        return Cause(LOCK_CONTENTION, "HAMi starts one Pod at a time on a node; this passes")
    # Volcano calls a member Schedulable if it would fit, were it not for the rest of its gang.
    reason = shortened(condition.get("reason", ""))
    reason = "Unschedulable" if reason in ("", "Schedulable") else reason
    return Cause(reason, message[:MESSAGE_LENGTH])


def _scheduled_condition(body: Json) -> Json:
    conditions = body.get("status", {}).get("conditions", ())
    return next((entry for entry in conditions if entry.get("type") == "PodScheduled"), {})
