"""Builds the command of a Ray container."""

import json
import re
from collections.abc import Callable

from raytide.api.raycluster.groups import GroupSpec, HeadGroupSpec
from raytide.api.raycluster.spec import RayCluster
from raytide.build.blueprint import Blueprint
from raytide.build.container import volumes
from raytide.build.fault_tolerance import head_params
from raytide.meta import names, shell
from raytide.rayconfig import users_command
from raytide.rayconfig.ports import guessed_flags, ports_of
from raytide.rayconfig.resources import FLAGS, GPU, OVERRIDE_VARIABLE, ray_labels, ray_resources
from raytide.rayconfig.users_command import CommandUse

SHELL = ["/bin/bash", "-c", "--"]

# For any other flag, "true" means the bare flag and "false" none.
_TAKES_A_BOOLEAN = frozenset({"log-color", "include-dashboard", "include-log-monitor"})
_RAISE_FILE_LIMIT = "ulimit -n ${RAY_START_ULIMIT_OPEN_FILES:-65536}"
# Ray refuses this number of GPUs, so a node that misses its start hook has no wrong total.
_UNTIL_THE_HOOK_HAS_RUN = "-1"
_HOST_AND_PORT = re.compile(r"\[?([\w.:-]+?)\]?:([0-9]{1,5})", re.ASCII)
# How to quote a flag's value. A script outside the manifest gets it as written, as from KubeRay.
_QUOTERS: dict[CommandUse, Callable[[str], str]] = {
    CommandUse.PARSED: shell.shell_word,
    CommandUse.SPLIT: shell.unquoted_word,
    CommandUse.UNSEEN: str.strip,
}


def ray_start_command(blueprint: Blueprint, group: GroupSpec) -> str:
    is_head = isinstance(group, HeadGroupSpec)
    params = _default_start_params(blueprint, group) | group.start_params | {"block": "true"}
    if is_head and blueprint.cluster.autoscaled:
        params["no-monitor"] = "true"
    use = users_command.command_use(blueprint.cluster, group)
    params.pop("head", None)
    flags = {name: _format_flag(name, value, use) for name, value in params.items()}
    derived = _derived_flag_values(blueprint.cluster, group, use)
    flags |= {name: f"--{name}={word}" for name, word in derived.items()}
    if _omits_resources_flag(blueprint, group, use):
        flags.pop("resources", None)
    ordered = filter(None, (flags[name] for name in sorted(flags)))
    return " ".join(("ray start --head" if is_head else "ray start", *ordered))


def resources_outside_flags(blueprint: Blueprint, group: GroupSpec) -> dict[str, float]:
    """Returns the custom resources that go in a variable, as the user's shell could lose a flag."""
    expands = shell.expands(group.start_params.get("resources", ""))
    needs_variable = expands or users_command.starts_ray(blueprint.cluster, group)
    return dict(ray_resources(group).custom) if needs_variable else {}


def start_script(blueprint: Blueprint, group: GroupSpec, *last_steps: str) -> str:
    """Returns the shell script that waits for the head, runs the user's command, and execs Ray.

    The user's command may call the head, as it can under KubeRay. The exec lets SIGTERM reach Ray.
    """
    # In braces and on its own line, the user's command may end in a comment, a newline, `;` or `&`.
    own = " ".join(group.template_command).strip()
    prepare = f"{{ :; {own}\n}} && {_RAISE_FILE_LIMIT}" if own else _RAISE_FILE_LIMIT
    start = f"exec {ray_start_command(blueprint, group)}"
    steps = (wait_for_head_script(blueprint, group), prepare, *last_steps, start)
    return "; ".join(filter(None, steps))


def wait_for_head_script(blueprint: Blueprint, group: GroupSpec) -> str | None:
    """Returns a worker's shell loop that waits for the GCS port, much faster than importing Ray."""
    if isinstance(group, HeadGroupSpec):
        return None
    written = head_address(blueprint, group)
    if shell.expands(written):
        # The shell splits the address, once it knows it.
        prelude = f"raytide_head={shell.shell_word(written)}; "
        target = '"${raytide_head%:*}/${raytide_head##*:}"'
        connect = f"""timeout 2 bash -c ': <"/dev/tcp/$0"' {target} 2>/dev/null"""
        connect = f"[[ $raytide_head != *:* ]] || {connect}"
        notice = f'"{names.WAITING_FOR_HEAD} $raytide_head"'
    else:
        stated = _HOST_AND_PORT.fullmatch(shell.literal(written))
        gcs_port = ports_of(blueprint.cluster.head).gcs
        host, port = stated.groups() if stated else (blueprint.head_host, gcs_port)
        prelude, notice = "", shell.quote(f"{names.WAITING_FOR_HEAD} {host}:{port}")
        connect = f"timeout 2 bash -c {shell.quote(f': </dev/tcp/{host}/{port}')} 2>/dev/null"
    # Exit code 127 means that the image has no `timeout`. Ray's own retries then do the waiting.
    return (
        f"trap 'exit 143' TERM; {prelude}tries=0; until {connect} || [ $? = 127 ]; "
        f"do ((tries++ % 150)) || echo {notice}; sleep 0.2; done; "
        "((tries == 0)) || echo 'The Ray head answers'"
    )


def head_address(blueprint: Blueprint, group: GroupSpec) -> str:
    """Returns a worker's --address, as written for a shell.

    As under KubeRay, the worker's shell expands a port that the manifest gives as a variable.
    """
    head = blueprint.cluster.head
    is_dynamic = "port" in guessed_flags(head)
    port = head.start_params["port"].strip() if is_dynamic else ports_of(head).gcs
    return group.start_params.get("address") or f"{blueprint.head_host}:{port}"


def _omits_resources_flag(blueprint: Blueprint, group: GroupSpec, use: CommandUse) -> bool:
    """Whether --resources can be left out, because the user does not override its variable."""
    if shell.expands(group.start_params.get("resources", "")):
        return False
    override = group.ray_env.get(OVERRIDE_VARIABLE)
    if override is None:
        overridden = group.has_env_from and use != CommandUse.UNSEEN
    else:
        overridden = shell.json_object(override.get("value", "")) is None
    return bool(resources_outside_flags(blueprint, group)) and not overridden


def _default_start_params(blueprint: Blueprint, group: GroupSpec) -> dict[str, str]:
    metrics, agent = str(ports_of(group).metrics), str(ports_of(group).agent)
    params = {"metrics-export-port": metrics, "dashboard-agent-listen-port": agent}
    if (folder := volumes.object_store_folder(group)) not in (None, volumes.SHARED_MEMORY):
        params["plasma-directory"] = str(folder)
    if isinstance(group, HeadGroupSpec):
        return params | {"dashboard-host": "0.0.0.0"} | head_params(blueprint.cluster)
    return params | {"address": head_address(blueprint, group)}


def _derived_flag_values(cluster: RayCluster, group: GroupSpec, use: CommandUse) -> dict[str, str]:
    """Returns the quoted values of the resource and label flags, except those the shell expands."""
    resources = ray_resources(group)
    words = {FLAGS[name]: str(amount) for name, amount in resources.standard.items()}
    if resources.gpu_fraction:
        words[FLAGS[GPU]] = _UNTIL_THE_HOOK_HAS_RUN
    if resources.custom:
        text = json.dumps(resources.custom, separators=(",", ":"))
        quote = shell.unquoted_json if use == CommandUse.SPLIT else shell.quote
        words["resources"] = quote(text)
    # An older Ray takes labels only as JSON and would fail to start, so it gets only the user's.
    if labels := group.labels if cluster.ray_predates_sidecar else ray_labels(group):
        words["labels"] = ",".join(f"{key}={value}" for key, value in sorted(labels.items()))
    params = group.start_params
    return {name: word for name, word in words.items() if not shell.expands(params.get(name, ""))}


def _format_flag(name: str, value: str, use: CommandUse) -> str | None:
    switch = value.strip().lower()
    if switch in ("true", "false") and name not in _TAKES_A_BOOLEAN:
        return f"--{name}" if switch == "true" else None
    return f"--{name}={_QUOTERS[use](value)}"
