"""The ports that Ray listens on, as a group's rayStartParams set them."""

from dataclasses import dataclass

from raytide.api.raycluster.groups import GroupSpec
from raytide.meta import shell
from raytide.meta.errors import SpecError
from raytide.meta.limits import quoted
from raytide.meta.quantity import whole_number

DEFAULT_GCS, DEFAULT_AGENT = 6379, 52365
_FLAGS = {
    "gcs": ("port", DEFAULT_GCS),
    "dashboard": ("dashboard-port", 8265),
    "client": ("ray-client-server-port", 10001),
    "metrics": ("metrics-export-port", 8080),
    "agent": ("dashboard-agent-listen-port", DEFAULT_AGENT),
}
SERVE = 8000
# A Service has to name these, so one that is not known is taken from the container's ports.
_IN_SERVICE = ("gcs", "dashboard", "client")
# A number or a variable's name. The head's ports are read again for each worker group.
_LONGEST_VALUE = 256


@dataclass(frozen=True)
class Ports:
    """A node's ports. 0 means that Ray picks one at random, or that only the Pod can tell."""

    gcs: int
    dashboard: int
    client: int
    metrics: int
    agent: int


def ports_of(group: GroupSpec) -> Ports:
    """Returns the ports of a group's nodes. Raises SpecError with a field relative to the group."""
    return Ports(**{role: _port_for_role(group, role) for role in _FLAGS})


def guessed_flags(group: GroupSpec) -> dict[str, int]:
    """Returns the port flags that the shell expands at run time, and the port assumed for each."""
    unknown = (role for role in _IN_SERVICE if _flag_value(group, _FLAGS[role][0]) is None)
    return {_FLAGS[role][0]: _port_for_role(group, role) for role in unknown}


def _port_for_role(group: GroupSpec, role: str) -> int:
    flag, default = _FLAGS[role]
    if flag not in group.start_params:
        return default
    if (text := _flag_value(group, flag)) is None:
        declared = group.ray_container.get("ports", ())
        named = (p["containerPort"] for p in declared if p.get("name", "").startswith(role))
        return next(named, default) if role in _IN_SERVICE else 0
    port, lowest = whole_number(text), 1 if flag == "port" else 0
    if port is None or not lowest <= port < 2**16:
        cause = f"{quoted(group.start_params[flag])} is not a port from {lowest} to 65535"
        raise SpecError.at(f"rayStartParams.{flag}", cause)
    return port


def _flag_value(group: GroupSpec, flag: str) -> str | None:
    """Returns what Ray gets for the flag, or None if only the Pod's shell can tell."""
    written = group.start_params.get(flag, "")
    if len(written) > _LONGEST_VALUE:
        raise SpecError.at(f"rayStartParams.{flag}", f"{quoted(written)} is too long to be a port")
    if not shell.expands(written):
        return shell.literal(written)
    value: str = group.ray_env.get(shell.variable_in(written) or "", {}).get("value", "$")
    return None if "$" in value else value
