"""Flags for the operator's settings that shape a cluster's objects. They have its names."""

from typing import Annotated, Literal

import typer

from raytide.build.options import BuildOptions

DEFAULTS = BuildOptions()

SidecarImage = Annotated[str, typer.Option(help="The image of the autoscaler's sidecar.")]
SidecarPullPolicy = Annotated[
    Literal["Always", "IfNotPresent", "Never"], typer.Option(help="Its pull policy.")
]
SidecarPullSecrets = Annotated[
    str, typer.Option(help="Its pull secrets, with commas between.", show_default=False)
]
DefaultAuthMode = Annotated[
    Literal["token", "disabled"], typer.Option(help="For a new cluster that chooses none.")
]
ClusterDomain = Annotated[str, typer.Option(help="The DNS domain of the Kubernetes cluster.")]
BatchScheduler = Annotated[
    Literal["kai-scheduler", "yunikorn"] | None, typer.Option(help="The scheduler of all Ray Pods.")
]
