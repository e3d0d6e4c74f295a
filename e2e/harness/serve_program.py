"""The Serve application of the tests and benchmarks. Its variables say how it behaves."""

import asyncio
import os
import time
from collections.abc import AsyncIterator

from ray import serve
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response, StreamingResponse

time.sleep(float(os.environ.get("IMPORT_SECONDS", 0)))


@serve.deployment
class Model:
    def __init__(self) -> None:
        time.sleep(float(os.environ.get("LOAD_SECONDS", 0)))
        self.version = os.environ["VERSION"]
        if self.version == "broken":
            raise RuntimeError(f"cannot load the model with {os.environ.get('MODEL_TOKEN')}")

    async def __call__(self, request: Request) -> Response:
        """Answers with its version and its Pod, after a dot for each half second asked for."""
        answer = f"{self.version} {os.environ['HOSTNAME']} {os.getpid()}"
        if not (dots := int(request.query_params.get("dots", 0))):
            return PlainTextResponse(answer)

        async def parts() -> AsyncIterator[str]:
            for _ in range(dots):
                yield "."
                await asyncio.sleep(0.5)
            yield answer

        return StreamingResponse(parts())


app = Model.bind()  # type: ignore[attr-defined]
