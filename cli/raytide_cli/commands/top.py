"""`raytide top` prints who holds the GPUs of each GPUPool, and who waits for them."""

import json
from http import HTTPStatus
from typing import Annotated, Literal

import typer

from raytide.kube.client import ApiError, Kube
from raytide.meta import kinds
from raytide.meta.limits import quoted
from raytide_cli.live.fetch import read_objects
from raytide_cli.live.pools import overview_of, print_pool
from raytide_cli.live.selection import run_connected
from raytide_cli.shared_flags import ContextFlag, KubeconfigFlag, KubectlFlags
from raytide_cli.terminal import print_line

_FOR_TENANTS = "`raytide why` says what your own work waits for, with a namespace's rights"
_NO_POOL = "There is no GPUPool. One with `spec: {}` covers every node and namespace."


def top(
    pool: Annotated[str | None, typer.Argument(metavar="[POOL]", help="Default: all.")] = None,
    namespace: Annotated[
        str | None, typer.Option("--namespace", "-n", help="Show only this one. Default: all.")
    ] = None,
    context: ContextFlag = None,
    kubeconfig: KubeconfigFlag = None,
    output: Annotated[Literal["text", "json"], typer.Option("--output", "-o")] = "text",
) -> None:
    """Show each team's GPUs and GPU-hours, who waits, and which workers are pinned.

    It only reads GPUPools, which takes a right that tenants do not have by default.
    """

    async def print_pools(kube: Kube) -> None:
        try:
            bodies = await read_objects(kube, kinds.GPU_POOL, None, pool)
        except ApiError as error:
            if error.status != HTTPStatus.FORBIDDEN:
                raise
            raise ApiError(error.status, f"{error}. {_FOR_TENANTS}") from None
        if pool and not bodies:
            raise ApiError(HTTPStatus.NOT_FOUND, f"there is no GPUPool {quoted(pool)}")
        pools = [overview_of(body, namespace) for body in bodies]
        if output == "json":
            found = pools[0].to_json() if pool else {"items": [each.to_json() for each in pools]}
            typer.echo(json.dumps(found, indent=2))
            return
        for position, each in enumerate(pools):
            if position:
                print_line()
            print_pool(each, kube.clock.now())
        if not pools:
            print_line(_NO_POOL)

    run_connected(print_pools, KubectlFlags(context=context, kubeconfig=kubeconfig))
