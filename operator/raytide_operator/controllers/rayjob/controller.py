"""The RayJob controller: it leaves other operators' jobs alone, and reconciles the rest."""

from raytide.meta import keys, kinds
from raytide.meta.base import Json, pick
from raytide.meta.owners import Owner
from raytide_operator.controllers.rayjob import ownership
from raytide_operator.controllers.rayjob.apply import Applier
from raytide_operator.controllers.rayjob.observe import Observer
from raytide_operator.controllers.rayjob.reconcile import Reconciler
from raytide_operator.controllers.rayjob.state import CachedJob, JobState
from raytide_operator.controllers.rayjob.watches import OF_A_JOB, Watches
from raytide_operator.controllers.shared.kuberay import BesideKubeRay, is_multikueues
from raytide_operator.runtime.controller import Context, Controller, Result
from raytide_operator.runtime.object_store import stub_of

_STUB_STATUS = ("jobDeploymentStatus", "jobStatus", "rayClusterName", "startTime", "endTime")


class RayJobController(Controller[JobState]):
    kind, optional = kinds.RAY_JOB, True
    owner_label, owned_selector = keys.ORIGIN_NAME_LABEL, OF_A_JOB
    owns = (
        *(kinds.SERVICE, kinds.CONFIG_MAP, kinds.SECRET),
        *(kinds.SERVICE_ACCOUNT, kinds.ROLE, kinds.ROLE_BINDING),
    )

    def __init__(self, context: Context) -> None:
        self._context, self._watches = context, Watches(context)
        observer, applier = Observer(context, self._watches), Applier(context, self._watches)
        self._reconciler = Reconciler(context, observer, applier)
        self._kuberay = BesideKubeRay(context, context.settings.ray_jobs)

    def new_state(self) -> JobState:
        return JobState()

    def postpone(self, cached: CachedJob) -> Result | None:
        context, body = self._context, cached.body
        if is_multikueues(body):
            return Result()
        run, jobs = context.settings.ray_jobs, context.caches.stores[self.kind]
        why = ownership.why_left_alone(body, run, jobs)
        return self._kuberay.postpone(cached, why, is_ours=ownership.has_our_status(body))

    async def reconcile(self, cached: CachedJob) -> Result:
        return await self._reconciler.reconcile(cached)

    def stub(self, body: Json) -> Json:
        stub = stub_of(body)
        stub["metadata"] |= pick(body["metadata"], "labels", "ownerReferences", "deletionTimestamp")
        stub["status"] |= pick(body.get("status"), *_STUB_STATUS, "crdRevision", "failed")
        return stub | {"spec": pick(body.get("spec"), "managedBy")}

    def forget(self, owner: Owner) -> None:
        self._watches.forget(owner)
