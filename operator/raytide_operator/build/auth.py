"""Which way a cluster authenticates, and the variables that tell Ray."""

from dataclasses import dataclass

from raytide.api import names
from raytide.api.base import Json
from raytide.api.cluster import RayCluster
from raytide_operator.build import variables

TOKEN, DISABLED = "token", "disabled"
# The template's own RAY_AUTH_* variables decide, and we add none.
OWN = "own"
# The cluster was started, by another operator, with no word on auth: Ray's default applies.
UNSET = "unset"

FIRST_RAY_WITH_TOKENS = (2, 52)


@dataclass(frozen=True)
class Auth:
    mode: str
    env: tuple[Json, ...] = ()
    generated_secret: str | None = None


def choose_auth(cluster: RayCluster, *, established: str | None, default: str) -> Auth:
    """The spec decides, then the head's variables, then the mode that the cluster already has.

    A changed default must not reach a running cluster, whose clients it would lock out.
    """
    options = cluster.spec.auth_options
    secret = options.secret_name if options else None
    stated = options.mode if options else None
    own = tuple(v for name, v in cluster.head.ray_env.items() if name.startswith("RAY_AUTH_"))
    if own and not stated and not secret:
        return Auth(OWN, own)
    remembered = established if established in (TOKEN, DISABLED, UNSET) else None
    mode = stated or (TOKEN if secret else remembered or default)
    if mode == UNSET:
        return Auth(UNSET)
    env = [variables.plain("RAY_AUTH_MODE", mode)]
    if mode == DISABLED:
        return Auth(DISABLED, tuple(env))
    env.append(variables.from_secret("RAY_AUTH_TOKEN", secret or cluster.name, names.TOKEN_KEY))
    return Auth(TOKEN, tuple(env), generated_secret=None if secret else cluster.name)
