import asyncio
import sys

import pytest
from aiohttp import web

from raytide_agent.dashboard import connect_dashboard
from raytide_agent.job_log import print_job_log
from raytide_agent.settings import read_job_log_settings

RUNNING = {"status": "RUNNING", "driver_node_id": "head", "start_time": 1000}
FAILED = RUNNING | {
    "status": "FAILED",
    "message": "exit\ncode 3, last available logs (truncated to 20,000 chars):\nline",
}


def serve_log(ray, *, file, streams, version="2.61.0"):
    """Each stream is a list of texts. All but the last are cut, and only an old Ray's closes."""

    async def tail(request):
        stream = web.WebSocketResponse()
        await stream.prepare(request)
        for text in streams.pop(0):
            await stream.send_str(text)
        if streams:
            request.transport.close()
        elif version == "2.61.0":
            await stream.receive()
        return stream

    async def read(request):
        return web.Response(body=file())

    ray.answer("/api/version", {"ray_version": version})
    ray.answer("/api/jobs/j", RUNNING)
    ray.handlers |= {"/api/jobs/j/logs/tail": tail, "/api/v0/logs/file": read}


async def follow(ray, ends_after):
    """Fails the job once so many bytes are printed. Returns them all, and the last line."""
    printed = bytearray()

    def write(data):
        printed.extend(data)
        if len(printed) >= ends_after:
            ray.answer("/api/jobs/j", FAILED)

    async with connect_dashboard(read_job_log_settings(ray.variables())[1]) as dashboard:
        ending = await print_job_log(dashboard, "j", write)
    return bytes(printed), ending


async def test_each_line_is_printed_once_through_a_cut_connection(ray):
    log = "".join(f"línea {number}\n" for number in range(100_000))

    def parts(end, size):
        return [log[start : min(start + size, end)] for start in range(0, end, size)]

    files = [log[:500_000].encode(), log.encode()]
    streams = [parts(400_003, 1000), parts(900_000, 777)]
    serve_log(ray, file=lambda: files.pop(0), streams=streams)
    printed, ending = await follow(ray, len(log[:900_000].encode()))
    assert printed == log.encode()
    assert not streams
    assert ending == "Job 'j' ended as FAILED: exit code 3"


async def test_what_the_stream_cannot_carry_is_read_from_the_file(ray):
    rest = b"\xff\n" + b"x" * 5 * 2**20
    serve_log(ray, file=lambda: b"a\r\nb\rc\n" + rest, streams=[["a\nb\n"]])
    printed, _ = await follow(ray, 4)
    assert printed == b"a\nb\nc\n" + rest


async def test_an_older_ray_gives_the_rest_by_its_stream(ray):
    serve_log(ray, file=lambda: b"1a\nb\n", streams=[["a\n"], ["a\nb\n"]], version="2.9.3")
    ray.answer("/api/jobs/j", FAILED)
    printed, _ = await follow(ray, 0)
    assert printed == b"a\nb\n"


@pytest.mark.parametrize("terminated", [False, True])
async def test_the_programs_exit_status(ray, terminated):
    serve_log(ray, file=lambda: b"a\n", streams=[["a\n"]])
    program = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", "from raytide_agent.job_log import main; main()"),
        env=ray.variables(),
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    assert await program.stdout.readline() == b"a\n"
    if terminated:
        program.terminate()
    else:
        del ray.handlers["/api/jobs/j"]
    out, errors = await program.communicate()
    assert (program.returncode, out) == (143 if terminated else 0, b"")
    assert (b"is not known to Ray" in errors) != terminated
