"""Works out how a template's own command uses the generated `ray start` command."""

import itertools
import re
from enum import Enum, auto

from raytide.api.raycluster.groups import GroupSpec
from raytide.api.raycluster.spec import RayCluster
from raytide.meta import keys

VARIABLE = "KUBERAY_GEN_RAY_START_CMD"

_USE = re.compile(rf"\$\{{?{VARIABLE}\b")
_START_OF_COMMAND = re.compile(r"[;&|({'\n]")
# These pass their arguments on as text, which a shell may read afterwards.
_TAKE_TEXT = frozenset({"eval", "echo", "printf"})
_BEFORE_VARIABLE = 300
_MAX_USES = 10


class CommandUse(Enum):
    """How the generated command reaches a shell, which decides how its values are quoted."""

    # A shell reads it as a command: in Raytide's own script, by eval or by `$(VARIABLE)`.
    PARSED = auto()
    # As a bare `$VARIABLE`, which a shell only splits at spaces.
    SPLIT = auto()
    # By a script that the manifest does not show, or not at all.
    UNSEEN = auto()


def starts_ray(cluster: RayCluster, group: GroupSpec) -> bool:
    """Whether the template's command starts Ray itself, and so runs as it is."""
    annotation = keys.OVERWRITE_COMMAND_ANNOTATION
    on_pod = group.pod_annotations.get(annotation, "").lower() == "true"
    in_command = "ray start" in " ".join(group.template_command)
    return cluster.has_true_annotation(annotation) or on_pod or in_command


def command_use(cluster: RayCluster, group: GroupSpec) -> CommandUse:
    """Returns how the generated `ray start` command will reach a shell in this group's Pods."""
    if not starts_ray(cluster, group):
        return CommandUse.PARSED
    scripts = [word for word in group.template_command if VARIABLE in word]
    uses = itertools.chain.from_iterable(map(_USE.finditer, scripts))
    if any(map(_is_split, itertools.islice(uses, _MAX_USES))):
        return CommandUse.SPLIT
    return CommandUse.PARSED if scripts else CommandUse.UNSEEN


def _is_split(use: re.Match[str]) -> bool:
    """Whether this use of the variable runs it unquoted, even after `exec` or `uv run`.

    Within double quotes the variable is an argument of eval or of another shell.
    """
    script, start = use.string, use.start()
    before = _START_OF_COMMAND.split(script[max(0, start - _BEFORE_VARIABLE) : start])[-1]
    begins_a_word = not before[-1:].strip()
    unquoted = script.count('"', 0, start) % 2 == 0
    return begins_a_word and unquoted and _TAKE_TEXT.isdisjoint(before.split())
