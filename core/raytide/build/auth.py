"""Chooses how a cluster authenticates its clients, and configures its containers for that."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from raytide.api.raycluster.options import AuthOptions
from raytide.api.raycluster.spec import RayCluster
from raytide.build import dashboard_calls
from raytide.build.container import env_defaults
from raytide.build.container.variables import (
    add_missing,
    enforce,
    from_secret,
    plain,
    with_references,
)
from raytide.build.container.volumes import ensure_mount, projected_token
from raytide.meta import keys, names
from raytide.meta.base import Json
from raytide.pods.summary import Pod

TOKEN, DISABLED = "token", "disabled"
# Ray checks Kubernetes tokens, and each Pod presents its ServiceAccount's.
KUBERNETES = "kubernetes"
# The template's own RAY_AUTH_* variables decide, and Raytide adds none.
OWN = "own"
# Ray's default applies: another operator started the cluster so, or a token would break it.
UNSET = "unset"

FIRST_RAY_WITH_TOKENS = (2, 52)

_AUTH_PREFIXES = ("RAY_AUTH_", names.KUBERNETES_AUTH_VARIABLE)
_CREDENTIALS = (*_AUTH_PREFIXES, "RAY_TLS_", "RAY_USE_TLS")
_MODE_VARIABLES = frozenset({"RAY_AUTH_MODE", names.KUBERNETES_AUTH_VARIABLE})
_TOKEN_VARIABLES = frozenset({"RAY_AUTH_TOKEN", "RAY_AUTH_TOKEN_PATH"})
# Others, such as RAY_AUTH_SKIP_METRICS, only adjust a mode that is chosen elsewhere.
_DECIDING_VARIABLES = _TOKEN_VARIABLES | {"RAY_AUTH_MODE"}
_TOKEN_MOUNT: Json = {"name": "raytide-token", "mountPath": "/etc/raytide/token", "readOnly": True}
# Linux's limit on a path. A longer value is not worth parsing again for every group.
_PATH_MAX = 4096


@dataclass(frozen=True)
class Auth:
    """A cluster's auth mode, with the variables and the Secret that go with it."""

    mode: str
    env: tuple[Json, ...] = ()
    generated_secret: str | None = None
    # The manifest does not ask for this mode, so none of its containers is prepared for it.
    by_default: bool = False
    # The variables are only defaults, which a container's own envFrom overrides.
    unless_env_from: bool = False

    @property
    def recorded(self) -> str:
        """The mode as it is written in the annotation on the cluster's Service."""
        return self.mode + (keys.UNLESS_ENV_FROM if self.unless_env_from else "")


def choose_auth(
    cluster: RayCluster,
    *,
    default: str,
    established: str | None = None,
    existing_secret: str | None = None,
    name_taken: bool = False,
) -> Auth:
    """Chooses the auth mode: from the spec, the head's variables, `established`, or the default.

    A changed default must not reach a running cluster, whose clients it would lock out.
    `name_taken` says that somebody else's Secret has the cluster's name.
    """
    options = cluster.spec.auth_options or AuthOptions()
    env = cluster.head.ray_container.get("env", [])
    deciding = _DECIDING_VARIABLES & cluster.head.ray_env.keys()
    implied = options.secret_name or options.enable_k8s_token_auth
    # Under KubeRay, options that name no mode leave auth as Ray has it.
    stated = options.mode or (TOKEN if implied and established != UNSET else None)
    if stated is None and deciding:
        return Auth(OWN, tuple(with_references(env, deciding)))
    if stated is None:
        known = (established or "").removesuffix(keys.UNLESS_ENV_FROM) in (TOKEN, DISABLED, UNSET)
        recorded = established if established and known else _default_mode(cluster, default)
        taken = name_taken or _reads_same_name_secret(cluster)
        secret_name = names.fallback_token_secret(cluster.name) if taken else cluster.name
        return _default_auth(recorded, existing_secret or secret_name)
    mode = plain("RAY_AUTH_MODE", stated)
    if stated == DISABLED:
        return Auth(DISABLED, (mode,))
    if options.enable_k8s_token_auth:
        return Auth(KUBERNETES, (mode, plain(names.KUBERNETES_AUTH_VARIABLE, "true")))
    if tokens := with_references(env, _TOKEN_VARIABLES):
        return Auth(TOKEN, (mode, *tokens))
    # As under KubeRay, a Secret that was made beforehand under the cluster's name holds the token.
    given = options.secret_name or (cluster.name if name_taken and not existing_secret else None)
    secret = given or existing_secret or cluster.name
    return Auth(TOKEN, (mode, _token_env_var(secret)), None if given else secret)


def _default_mode(cluster: RayCluster, default: str) -> str:
    """Returns the mode that a new cluster records, if it chooses none."""
    # Unless it is told so, Ray 2.61 does not start without a token.
    default = DISABLED if cluster.has_true_annotation(keys.NO_DEFAULT_TOKEN_ANNOTATION) else default
    if default == TOKEN and dashboard_calls.find_tokenless_call(cluster):
        return UNSET
    has_sources = any(group.has_env_from for group in cluster.groups_by_path().values())
    return default + (keys.UNLESS_ENV_FROM if has_sources else "")


def _default_auth(recorded: str, secret: str) -> Auth:
    """Returns the Auth for a recorded mode that came from the operator's default."""
    mode = recorded.removesuffix(keys.UNLESS_ENV_FROM)
    if mode == UNSET:
        return Auth(UNSET)
    env, overridable = [plain("RAY_AUTH_MODE", mode)], mode != recorded
    if mode == TOKEN:
        # Ray prefers RAY_AUTH_TOKEN to a file, so envFrom can override a file by either one.
        file = plain("RAY_AUTH_TOKEN_PATH", f"{_TOKEN_MOUNT['mountPath']}/{names.TOKEN_KEY}")
        env.append(file if overridable else _token_env_var(secret))
    generated = secret if mode == TOKEN else None
    return Auth(mode, tuple(env), generated, by_default=True, unless_env_from=overridable)


def _token_env_var(secret: str) -> Json:
    return from_secret("RAY_AUTH_TOKEN", secret, names.TOKEN_KEY)


def _reads_same_name_secret(cluster: RayCluster) -> bool:
    """Whether a template reads something other than a token from a Secret named as the cluster."""
    references: list[Json] = []
    for group in cluster.groups_by_path().values():
        references += group.pod_spec.get("imagePullSecrets", ())
        for container in group.containers_by_path.values():
            references += (s.get("secretRef", {}) for s in container.get("envFrom", ()))
            sources = (entry.get("valueFrom", {}) for entry in container.get("env", ()))
            references += (source.get("secretKeyRef", {}) for source in sources)
    named = (reference for reference in references if reference.get("name") == cluster.name)
    return any(reference.get("key") != names.TOKEN_KEY for reference in named)


def established_mode(pods: Iterable[Pod], recorded: Sequence[str | None]) -> str | None:
    """Returns the auth mode that a cluster's Services or Pods already have, or None if it is new.

    `recorded` holds the auth annotation of each of its Services.
    """
    seen = sorted((pod for pod in pods if pod.uid), key=lambda pod: not pod.is_head)
    running = seen[0].auth_mode if seen else None
    return next(filter(None, recorded), None) or running or (UNSET if seen or recorded else None)


def add_auth(spec: Json, auth: Auth, cluster: str) -> None:
    """Gives the Pod's containers the cluster's auth mode and token.

    A token that the manifest did not ask for goes to every container, since any may call Ray.
    """
    ray, others = spec["containers"][0], spec["containers"][1:] + spec.get("initContainers", [])
    _add_auth_env(spec, ray, auth, cluster)
    for container in others if auth.by_default and auth.mode == TOKEN else ():
        _add_auth_env(spec, container, auth, cluster)
    if auth.mode == KUBERNETES:
        mount = {"name": "ray-token", "mountPath": names.KUBERNETES_AUTH_FOLDER, "readOnly": True}
        ensure_mount(spec, ray, mount, projected_token())


def _add_auth_env(spec: Json, container: Json, auth: Auth, cluster: str) -> None:
    own = {entry["name"] for entry in container.get("env", ())}
    if auth.unless_env_from:
        env_defaults.add_source(container, cluster, auth.env)
        if auth.generated_secret:
            secret = {"secret": {"secretName": auth.generated_secret}}
            ensure_mount(spec, container, _TOKEN_MOUNT, secret)
    elif auth.mode != OWN:
        enforce(container, (entry for entry in auth.env if entry["name"] in _MODE_VARIABLES))
        # As under KubeRay, a token of the template's own stays.
        if not own & _TOKEN_VARIABLES:
            add_missing(container, auth.env)
    elif not own & _DECIDING_VARIABLES:
        # A worker that sets no auth variable must still match its head.
        add_missing(container, auth.env)


def share_token(ray: Json, client: Json) -> None:
    """Gives a client of the dashboard the token of Ray's container, from wherever that has it."""
    share_credentials(ray, client, _AUTH_PREFIXES)
    stated = {entry["name"]: entry.get("value") for entry in ray.get("env", ())}
    settled = stated.get("RAY_AUTH_MODE") == DISABLED or (
        "RAY_AUTH_MODE" in stated and _TOKEN_VARIABLES & stated.keys()
    )
    if ray.get("envFrom") and not settled:
        client["envFrom"] = [*ray["envFrom"], *client.get("envFrom", ())]


def share_credentials(ray: Json, sidecar: Json, prefixes: tuple[str, ...] = _CREDENTIALS) -> None:
    """Copies the token and TLS variables of Ray's container, and their mounts, to a sidecar."""
    env = ray.get("env", ())
    variables = with_references(env, [e["name"] for e in env if e["name"].startswith(prefixes)])
    add_missing(sidecar, variables)
    folders = (names.KUBERNETES_AUTH_FOLDER, _TOKEN_MOUNT["mountPath"])
    values = (*folders, *(entry.get("value", "") for entry in variables))
    paths = sorted(PurePosixPath(value).parts for value in values if len(value) <= _PATH_MAX)
    taken = {mount["mountPath"] for mount in sidecar["volumeMounts"]}
    for mount in ray.get("volumeMounts", ()):
        if mount["mountPath"] not in taken and _contains_any(mount["mountPath"], paths):
            sidecar["volumeMounts"].append(mount | {"readOnly": True})


def _contains_any(folder: str, paths: Sequence[tuple[str, ...]]) -> bool:
    """Whether any of the sorted paths is inside the folder."""
    parts = PurePosixPath(folder).parts
    place = bisect_left(paths, parts)
    return place < len(paths) and paths[place][: len(parts)] == parts
