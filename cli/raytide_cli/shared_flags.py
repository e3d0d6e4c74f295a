"""The flags that several commands share, each declared once."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import typer

from raytide.api.raycluster.gang_options import BackendName
from raytide.api.raycluster.gpu_profiles import PRESETS, GpuProfile, parse_profile
from raytide.api.raycluster.options import AuthMode
from raytide.build.options import BuildOptions

DEFAULTS = BuildOptions()


def _parse_gpu_profile(text: str) -> GpuProfile:
    try:
        return parse_profile(text)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None


_PROFILE_HELP = f"One of {', '.join(PRESETS)}, or JSON. Default: hami.io."
GpuProfileFlag = Annotated[
    GpuProfile | None,
    typer.Option(parser=_parse_gpu_profile, metavar="PROFILE", help=_PROFILE_HELP),
]
ClusterArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="[NAME]",
        help="A name, or KIND/NAME such as rayjob/train. Default: all in the namespace.",
    ),
]
ContextFlag = Annotated[str | None, typer.Option(help="The kubeconfig's context.")]
KubeconfigFlag = Annotated[str | None, typer.Option(help="In place of KUBECONFIG.")]
_OutputFlag = Annotated[Literal["text", "json"], typer.Option("--output", "-o", help="The form.")]


@dataclass(frozen=True)
class KubectlFlags:
    """The flags of `why`, `status` and `list`, which mean what they do to kubectl."""

    namespace: Annotated[
        str | None, typer.Option("--namespace", "-n", help="Default: the context's.")
    ] = None
    all_namespaces: Annotated[
        bool, typer.Option("--all-namespaces", "-A", help="Look in all of them.")
    ] = False
    context: ContextFlag = None
    kubeconfig: KubeconfigFlag = None
    output: _OutputFlag = "text"


@dataclass(frozen=True)
class OperatorFlags:
    """The operator's settings that both `render` and `preflight` take."""

    default_auth_mode: Annotated[
        AuthMode, typer.Option(help="For a new cluster that chooses none.")
    ] = "token"
    cluster_domain: Annotated[
        str, typer.Option(help="The DNS domain of the Kubernetes cluster.")
    ] = DEFAULTS.cluster_domain
    batch_scheduler: Annotated[
        BackendName | None, typer.Option(help="The gang back end of clusters that choose none.")
    ] = None
    gpu_profile: GpuProfileFlag = None

    def to_build_options(self, **other_settings: Any) -> BuildOptions:
        given = {name: value for name, value in vars(self).items() if value is not None}
        return BuildOptions(**given, **other_settings)


def expand_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Makes Typer see each field of a command's `flags` dataclass as a flag of that command."""
    own = inspect.signature(command).parameters
    flags_class = own["flags"].annotation
    shared = inspect.signature(flags_class).parameters
    parameters = [
        parameter.replace(kind=parameter.KEYWORD_ONLY)
        for name in own
        for parameter in (shared.values() if name == "flags" else [own[name]])
    ]

    def run(**arguments: Any) -> None:
        flags = flags_class(**{name: arguments.pop(name) for name in shared})
        command(flags=flags, **arguments)

    run.__name__, run.__doc__ = command.__name__, command.__doc__
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
