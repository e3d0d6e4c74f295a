"""Reading other programs' Events."""

import asyncio
import time

from raytide.api import node_events
from raytide.api.base import Json
from raytide.kube import kinds
from raytide.kube.client import Kube


async def events_about(kube: Kube, namespace: str, kind: str, **fields: str) -> list[Json]:
    selector = ",".join(f"{k}={v}" for k, v in {"involvedObject.kind": kind, **fields}.items())
    page = await kube.list_page(kinds.CORE_EVENT, namespace, {"fieldSelector": selector})
    return list(page["items"] or ())


async def pods_getting_nodes(kube: Kube, namespace: str) -> frozenset[str]:
    pages = await asyncio.gather(
        *(events_about(kube, namespace, "Pod", reason=reason) for reason in node_events.REASONS)
    )
    return node_events.pods_getting_nodes((e for page in pages for e in page), time.time())
