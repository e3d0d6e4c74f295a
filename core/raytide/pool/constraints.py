"""The nodes that a Pod accepts, whatever room they have."""

from dataclasses import dataclass

from raytide.meta.base import Json, copy_without_nulls, pick
from raytide.meta.limits import value_limit_error
from raytide.pool.cards import ANY_CARD, CardFilter, read_card_filter
from raytide.pool.nodes import Node
from raytide.pool.selectors import Selector, Toleration, read_selector, read_toleration, selects

# In a Pod's selector, affinity and tolerations together. Each is compared with every node.
MAX_CONSTRAINT_VALUES = 2_000
_REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
_NAME_FIELD = "metadata.name"

TAINTED = "on nodes that are cordoned, or have a taint that it does not tolerate"
NOT_SELECTED = "on nodes that its nodeSelector or node affinity excludes"
WRONG_CARD = "on cards of a kind that it does not ask for"


@dataclass(frozen=True, slots=True, kw_only=True)
class Constraints:
    node_selector: Selector = ()
    # Required node affinity: one of these has to hold, for the labels and for the fields.
    terms: tuple[tuple[Selector, Selector], ...] | None = None
    tolerations: tuple[Toleration, ...] = ()
    cards: CardFilter = ANY_CARD
    # It has Pod affinity or a spread rule, so other Pods decide which nodes it accepts.
    depends_on_pods: bool = False

    def obstacle(self, node: Node) -> str | None:
        """Returns why the Pod cannot go to the node, or None if it can."""
        if self.node_selector and not selects(self.node_selector, node.labels):
            return NOT_SELECTED
        if self.terms is not None and not any(
            selects(labels, node.labels) and selects(fields, {_NAME_FIELD: node.name})
            for labels, fields in self.terms
        ):
            return NOT_SELECTED
        for taint in node.taints:
            is_hard = taint.effect != "PreferNoSchedule"
            if is_hard and not any(each.tolerates(taint) for each in self.tolerations):
                return TAINTED
        if node.cards and not any(map(self.cards.accepts, node.cards.values())):
            return WRONG_CARD
        return None


ANY_NODE = Constraints()


def read_constraints(pod: Json) -> Constraints:
    """Reads a Pod or a Pod template. One that is malformed, or past the limit, accepts no node."""
    try:
        return _read(copy_without_nulls(_placement_fields(pod)))
    except (KeyError, TypeError, AttributeError):
        return Constraints(terms=())


def _placement_fields(pod: Json) -> Json:
    fields = ("affinity", "tolerations", "nodeSelector", "topologySpreadConstraints")
    return {
        "metadata": pick(pod.get("metadata"), "annotations"),
        "spec": pick(pod["spec"], *fields),
    }


def _read(pod: Json) -> Constraints:
    spec, annotations = pod["spec"], pod.get("metadata", {}).get("annotations") or {}
    affinity, tolerations = spec.get("affinity") or {}, spec.get("tolerations") or []
    required = (affinity.get("nodeAffinity") or {}).get(_REQUIRED)
    labels = spec.get("nodeSelector") or {}
    if value_limit_error("", [labels, required, tolerations], most=MAX_CONSTRAINT_VALUES):
        return Constraints(terms=())
    terms = [
        tuple(read_selector({}, term.get(p) or ()) for p in ("matchExpressions", "matchFields"))
        for term in (required or {}).get("nodeSelectorTerms") or ()
    ]
    rules = spec.get("topologySpreadConstraints") or ()
    spreads = any(rule.get("whenUnsatisfiable") == "DoNotSchedule" for rule in rules)
    affine = any((affinity.get(k) or {}).get(_REQUIRED) for k in ("podAffinity", "podAntiAffinity"))
    return Constraints(
        node_selector=read_selector(labels),
        # An empty term matches no node.
        terms=tuple((ls, fs) for ls, fs in terms if ls or fs) if required else None,
        tolerations=tuple(map(read_toleration, tolerations)),
        cards=read_card_filter(annotations),
        depends_on_pods=spreads or affine,
    )
