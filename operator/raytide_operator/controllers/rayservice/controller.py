"""The RayService controller: it leaves other operators' services alone, and reconciles the rest."""

from raytide.api.rayservice.status import has_our_status
from raytide.meta import keys, kinds
from raytide.meta.base import Json, pick
from raytide.meta.owners import Owner
from raytide_operator.controllers.rayservice.adopter import Adopter
from raytide_operator.controllers.rayservice.apply import Applier
from raytide_operator.controllers.rayservice.observe import Observer
from raytide_operator.controllers.rayservice.ownership import why_left_alone
from raytide_operator.controllers.rayservice.plan import agents, traffic
from raytide_operator.controllers.rayservice.reconcile import Reconciler
from raytide_operator.controllers.rayservice.state import CachedService, ServiceState
from raytide_operator.controllers.rayservice.watches import OF_A_SERVICE, Watches
from raytide_operator.controllers.shared.kuberay import BesideKubeRay, is_multikueues
from raytide_operator.runtime.controller import Context, Controller, Result
from raytide_operator.runtime.object_store import stub_of


class RayServiceController(Controller[ServiceState]):
    kind, optional = kinds.RAY_SERVICE, True
    owner_label, owned_selector = keys.ORIGIN_NAME_LABEL, OF_A_SERVICE
    owns = (*traffic.KINDS, *agents.KINDS)

    def __init__(self, context: Context) -> None:
        self._context, self._watches = context, Watches(context)
        observer, applier = Observer(context, self._watches), Applier(context, self._watches)
        self._reconciler = Reconciler(context, observer, applier, Adopter(context, self._watches))
        self._kuberay = BesideKubeRay(context, context.settings.ray_services)

    def new_state(self) -> ServiceState:
        return ServiceState()

    def postpone(self, cached: CachedService) -> Result | None:
        context, body = self._context, cached.body
        if is_multikueues(body):
            return Result()
        services = context.caches.stores[self.kind]
        others = (each for each in services if not self._watches.has_our_cluster(each))
        why = why_left_alone(body, context.settings.ray_services, others)
        return self._kuberay.postpone(cached, why, is_ours=has_our_status(body))

    async def reconcile(self, cached: CachedService) -> Result:
        return await self._reconciler.reconcile(cached)

    def stub(self, body: Json) -> Json:
        stub = stub_of(body)
        stub["metadata"] |= pick(body["metadata"], "finalizers", "deletionTimestamp")
        stub["status"] |= pick(body.get("status"), "crdRevision", "numServeEndpoints")
        spec = body.get("spec") or {}
        cluster = pick(spec.get("rayClusterConfig"), "suspend")
        return stub | {"spec": pick(spec, "managedBy") | {"rayClusterConfig": cluster}}

    def forget(self, owner: Owner) -> None:
        self._watches.follow(owner, ())
