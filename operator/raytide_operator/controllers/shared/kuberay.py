"""Leaving to KubeRay the objects that it runs. It may be in the same Kubernetes cluster."""

from typing import Any

from raytide.meta import names
from raytide.meta.base import Json
from raytide_operator.runtime.controller import Context, Result
from raytide_operator.runtime.object_store import CachedObject

# KubeRay starts on a new object within this time, if it watches the namespace.
KUBERAY_REACTION_SECONDS = 2.0
# What keeps an object with KubeRay can end without any change to that object.
_LEFT_ALONE = Result(60.0)


def is_multikueues(body: Json) -> bool:
    return (body.get("spec") or {}).get("managedBy") == names.MULTIKUEUE


class BesideKubeRay:
    """Postpones the objects of one kind. `run` is the operator's setting for that kind."""

    def __init__(self, context: Context, run: str) -> None:
        self._context, self._run = context, run
        # The namespaces in which an object has been Raytide's, so that KubeRay does not watch them.
        self._without_kuberay = set[str]()

    def postpone(
        self, cached: CachedObject[Any], why: str | None, *, is_ours: bool
    ) -> Result | None:
        """Returns a result if the object is left alone for `why`, or KubeRay may yet take it."""
        if why and why != cached.state.left_alone and self._run != "never":
            noun = cached.kind.name.removeprefix("Ray").lower()
            note = f"Raytide does not run this {noun}: {why}"
            self._context.events.warning(cached, "LeftToKubeRay", note)
        cached.state.left_alone = why
        if why:
            self._without_kuberay.discard(cached.key.namespace)
            return Result() if self._run == "never" else _LEFT_ALONE
        if self._run == "always" or cached.key.namespace in self._without_kuberay:
            return None
        wait = cached.first_seen + KUBERAY_REACTION_SECONDS - self._context.kube.clock.now()
        if wait > 0 and not is_ours:
            return Result(wait)
        self._without_kuberay.add(cached.key.namespace)
        return None
