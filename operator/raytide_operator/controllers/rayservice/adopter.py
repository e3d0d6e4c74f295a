"""Making a new RayService the owner of what an earlier one of its name has left."""

from functools import partial

from raytide.api.rayservice.spec import RayService
from raytide.meta import kinds
from raytide.meta.kinds import Kind
from raytide.meta.owners import Owner, controller_uid, owner_reference
from raytide_operator.controllers.rayservice.plan.orphans import orphans_to_adopt
from raytide_operator.controllers.rayservice.state import CachedService
from raytide_operator.controllers.rayservice.watches import Watches
from raytide_operator.controllers.shared.writer import ChildWriter
from raytide_operator.runtime.controller import Context

_MOST_AT_ONCE = 32


class Adopter:
    def __init__(self, context: Context, watches: Watches) -> None:
        self._context, self._watches, self._writer = context, watches, ChildWriter(context)

    async def adopt(self, cached: CachedService, service: RayService) -> bool:
        """Adopts the orphans that the caches show. Returns whether there were any."""
        watches, namespace = self._watches, cached.key.namespace
        clusters = sorted(watches.orphaned_clusters[cached.key])[:_MOST_AT_ONCE]
        orphans = orphans_to_adopt(
            service,
            {*clusters, *list(watches.clusters[cached.owner])[:_MOST_AT_ONCE]},
            self._context.caches.owned.orphans(*cached.key),
            watches.agent_pods[Owner(namespace, "")].values(),
        )
        orphans += ((kinds.RAY_CLUSTER, name) for name in clusters)
        for kind, name in orphans[:_MOST_AT_ONCE]:
            write = partial(self._set_owner, cached, kind, name)
            if await self._writer.guarded(cached, "Adopt", kind, write):
                break
        return bool(orphans)

    async def _set_owner(self, cached: CachedService, kind: Kind, name: str) -> None:
        kube, namespace = self._context.kube, cached.key.namespace
        # A patch replaces the whole list of owners, and the caches keep only the controller.
        found = await kube.get(kind, namespace, name)
        if found is None or controller_uid(metadata := found["metadata"]):
            return
        owner = owner_reference(cached.key.name, cached.uid, kinds.RAY_SERVICE.name)
        fields = {"ownerReferences": [*metadata.get("ownerReferences", ()), owner]}
        patch = {"metadata": fields | {"resourceVersion": metadata["resourceVersion"]}}
        await kube.patch(kind, namespace, name, patch)
        self._context.events.normal(cached, "AdoptedOrphan", f"Adopted {kind.name} {name}")
