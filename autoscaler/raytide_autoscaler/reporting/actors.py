"""Telling the actors of Ray's libraries from the user's own, and describing each in words.

A library ends its own actors, and killing one fails a job or only has it started again. Ray does
not record which library made an actor, so this goes by the names and modules that each uses.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from raytide.protocol.report import Holder

TRAIN, DATA = "Ray Train", "Ray Data"
# By the package under `ray`. Those under ray.util, such as queues, are the user's to end.
_LIBRARIES = {
    "train": TRAIN,
    "data": DATA,
    "tune": "Ray Tune",
    "serve": "Ray Serve",
    "air": "Ray",
    "rllib": "RLlib",
    "llm": "Ray LLM",
}
_SERVE_REPLICA, _SERVE_PROXY = "SERVE_REPLICA::", "SERVE_PROXY_ACTOR"
_TRIAL_MODULES = "ray.tune.trainable."
_JOB_SUPERVISOR = "ray.dashboard.modules.job."
# Train and Data call request_resources() through these, which repeat the call every 20 s.
_REQUESTERS = ("_AutoscalingCoordinatorActor", "AutoscalingRequester")


@dataclass(frozen=True, kw_only=True, slots=True)
class Actor:
    """A live actor. Its job is named as `ray job stop` takes it, or else by Ray's own id."""

    node: bytes
    class_name: str
    module: str = ""
    name: str = ""
    # What its `__repr__` gives, if it has one. Tune's gives the trainable.
    repr_name: str = ""
    job: str = ""
    detached: bool = False
    # In epoch seconds, or 0.
    started: float = 0.0
    # Whether it was started as Tune starts a trial, which may be of a class of the user's.
    started_by_tune: bool = False

    @property
    def library(self) -> str | None:
        """The name of the Ray library that the actor's class is from, if any."""
        top, package, *_ = f"{self.module}.".split(".")
        return _LIBRARIES.get(package) if top == "ray" else None


def describe_actor(actor: Actor) -> tuple[Holder, str]:
    """Returns the actor's kind, and words that are the same for all actors that are alike."""
    job = f" of job {actor.job}" if actor.job else ""
    if actor.name.startswith(_SERVE_REPLICA):
        # No job is named: Serve's actors outlive the job that deployed them.
        *application, deployment = actor.name.removeprefix(_SERVE_REPLICA).split("#")[:-1] or [""]
        where = f" in application {application[0]}" if application else ""
        return Holder.SERVE_REPLICA, f"a replica of Serve's deployment {deployment}{where}"
    if actor.name.startswith(_SERVE_PROXY):
        return Holder.SERVE_PROXY, "Serve's proxy"
    if actor.module.startswith(_JOB_SUPERVISOR):
        return Holder.JOB, f"the driver of job {actor.name.partition('job_actor_')[2]}"
    if actor.library == TRAIN and actor.class_name == "RayTrainWorker":
        return Holder.TRAIN_WORKER, f"a Train worker{job}"
    if actor.library == DATA and actor.class_name.startswith(("MapWorker", "_MapWorker")):
        return Holder.DATA_ACTOR, f"Data's actor {actor.class_name}{job}"
    if actor.module.startswith(_TRIAL_MODULES) or (actor.started_by_tune and not actor.library):
        return Holder.TUNE_TRIAL, f"a Tune trial ({actor.repr_name or actor.class_name}){job}"
    if actor.library:
        return Holder.LIBRARY_ACTOR, f"{actor.library}'s own actor {actor.class_name}{job}"
    named = f" named {actor.name}" if actor.name else ""
    if actor.detached:
        return Holder.DETACHED_ACTOR, f"a detached actor of class {actor.class_name}{named}{job}"
    return Holder.ACTOR, f"an actor of class {actor.class_name}{named}{job}"


def guess_request_maker(actors: Iterable[Actor]) -> str | None:
    """Returns the library that probably called request_resources(). Ray records no caller."""
    classes = {(actor.library, actor.class_name) for actor in actors}
    if not any((DATA, requester) in classes for requester in _REQUESTERS):
        return None
    return TRAIN if (TRAIN, "TrainController") in classes else DATA
