"""Warnings about a manifest that is valid, but may not run as its author intends.

Most are about the few differences from KubeRay that remain on purpose. `raytide render`,
`raytide preflight` and the condition SpecWarning all show these, on the manifests that they touch.
"""

import itertools
import re
from collections.abc import Iterator

from raytide.api.raycluster.groups import GroupSpec
from raytide.build import auth, dashboard_calls
from raytide.build.blueprint import Blueprint, once_per_blueprint
from raytide.build.sidecar import rbac
from raytide.meta import shell
from raytide.meta.errors import FieldError
from raytide.rayconfig import users_command
from raytide.rayconfig.kueue import kueue_warnings
from raytide.rayconfig.ports import guessed_flags
from raytide.rayconfig.users_command import CommandUse
from raytide.validation.gpu_warnings import gpu_warnings

_MAX_WARNINGS = 50
# Unquoted, any of these would end the value in KubeRay's command.
_SHELL_OPERATOR = re.compile(r"[\s;&|<>]")
_QUOTE = re.compile(r"""["']""")
_KUBERNETES_CLIENT = re.compile(r"\bkubectl\b|kubernetes\.io/serviceaccount")
_RAY_AUTOSCALER_SETTING = re.compile(r"(RAY_)?AUTOSCALER_")
_RAY_AUTOSCALER_PORT = 44217
_KEEP_IT = "set autoscalerOptions.implementation to Ray to keep it"
_CHOOSE = "Set spec.authOptions.mode to choose"
_HEAD = "spec.headGroupSpec"


@once_per_blueprint
def spec_warnings(blueprint: Blueprint) -> list[FieldError]:
    cluster = blueprint.cluster
    found = itertools.chain(
        gpu_warnings(cluster),
        kueue_warnings(cluster),
        *(_flag_warnings(blueprint, *entry) for entry in cluster.groups_by_path().items()),
        _token_warnings(blueprint),
        _autoscaler_warnings(blueprint),
        _port_warnings(blueprint),
        _tls_warnings(blueprint),
    )
    return list(itertools.islice(found, _MAX_WARNINGS))


def _token_warnings(blueprint: Blueprint) -> Iterator[FieldError]:
    cluster, chosen = blueprint.cluster, blueprint.auth
    if blueprint.options.default_auth_mode != auth.TOKEN:
        return
    if chosen.mode == auth.UNSET and (field := dashboard_calls.find_tokenless_call(cluster)):
        cause = "calls Ray's dashboard without a token, so the cluster gets no default token"
        yield FieldError(field, f"{cause}. {_CHOOSE}")
    enforced = (cluster.ray_version or auth.FIRST_RAY_WITH_TOKENS) >= auth.FIRST_RAY_WITH_TOKENS
    if not (chosen.by_default and chosen.mode == auth.TOKEN and enforced):
        return
    if field := dashboard_calls.find_dashboard_url(cluster):
        cause = "names Ray's dashboard, which needs the token in RAY_AUTH_TOKEN"
        yield FieldError(field, f"{cause}, unlike under KubeRay. {_CHOOSE}")
    head, outside = cluster.head, ("NodePort", "LoadBalancer")
    exposed = {
        "enableIngress": head.enable_ingress,
        "serviceType": head.service_type in outside,
        "headService.spec.type": (head.head_service or {}).get("spec", {}).get("type") in outside,
    }
    if field := next((field for field, is_exposed in exposed.items() if is_exposed), None):
        cause = f"clients need the token in the Secret {chosen.generated_secret}"
        yield FieldError(f"{_HEAD}.{field}", f"{cause}, unlike under KubeRay. {_CHOOSE}")


def _autoscaler_warnings(blueprint: Blueprint) -> Iterator[FieldError]:
    cluster = blueprint.cluster
    if not cluster.autoscaled:
        return
    for field, container in cluster.head.containers_by_path.items():
        command = dashboard_calls.command_line(container)
        if _KUBERNETES_CLIENT.search(command) and not rbac.user_service_account(blueprint):
            cause = "has no Kubernetes credential, since only the autoscaler mounts its own"
            yield FieldError(f"{_HEAD}.{field}", f"{cause}: set the template's serviceAccountName")
    if cluster.uses_rays_autoscaler:
        return
    for index, entry in enumerate(cluster.autoscaler_options.env):
        if _RAY_AUTOSCALER_SETTING.match(entry["name"]):
            cause = f"is a setting of Ray's autoscaler, which Raytide's replaces: {_KEEP_IT}"
            yield FieldError(f"spec.autoscalerOptions.env[{index}]", cause)
    for index, port in enumerate(cluster.head.ray_container.get("ports", ())):
        if port["containerPort"] == _RAY_AUTOSCALER_PORT:
            cause = "is for the metrics of Ray's autoscaler, and Raytide's has others"
            field = f"{_HEAD}.template.spec.containers[0].ports[{index}]"
            yield FieldError(field, f"{cause} on its own port: remove it, or {_KEEP_IT}")


def _port_warnings(blueprint: Blueprint) -> Iterator[FieldError]:
    for flag, port in guessed_flags(blueprint.cluster.head).items():
        cause = f"is known only once the Pod runs, and the head Service takes it to be {port}"
        yield FieldError(f"{_HEAD}.rayStartParams.{flag}", f"{cause}: write the number")


def _tls_warnings(blueprint: Blueprint) -> Iterator[FieldError]:
    cluster = blueprint.cluster
    kuberay_secrets = {f"ray-{role}-secret-{cluster.name}" for role in ("head", "worker")}
    for path, group in cluster.groups_by_path().items() if cluster.uses_tls else ():
        for index, volume in enumerate(group.pod_spec.get("volumes", ())):
            secret = volume.get("secret")
            if isinstance(secret, dict) and str(secret.get("secretName")) in kuberay_secrets:
                cause = "names a Secret of KubeRay's, which Raytide does not make"
                field = f"{path}.template.spec.volumes[{index}]"
                yield FieldError(field, f"{cause}: mount ray-tls")


def _flag_warnings(blueprint: Blueprint, path: str, group: GroupSpec) -> Iterator[FieldError]:
    use = users_command.command_use(blueprint.cluster, group)
    # A command that says `ray start` has its own flags, and KubeRay ignores these too.
    if use == CommandUse.UNSEEN and "ray start" in " ".join(group.template_command):
        return
    for flag, value in group.start_params.items():
        if flag != "resources" and (cause := _quoting_problem(value.strip(), use)):
            yield FieldError(f"{path}.rayStartParams.{flag}", cause)


def _quoting_problem(value: str, use: CommandUse) -> str | None:
    """Describes how shell quoting may change the flag's value before Ray gets it, if it may."""
    variable = f"${users_command.VARIABLE}"
    if use == CommandUse.SPLIT:
        word = shell.unquoted_word(value)
        if re.search(r"\s|`|\$[^$(]|\$\(\(", word.replace("$$", "")):
            return f'is split or left unexpanded in a bare {variable}: write eval "{variable}"'
    elif use == CommandUse.UNSEEN:
        if _QUOTE.search(value) and not shell.expands(value):
            how = "needs single quotes if" if value.startswith("{") else "keeps its quotes unless"
            return f'{how} your script runs eval "{variable}"'
    elif _SHELL_OPERATOR.search(value) and not (_QUOTE.search(value) or shell.expands(value)):
        return "reaches Ray as one word, where KubeRay lets the shell split it: quote it to confirm"
    return None
