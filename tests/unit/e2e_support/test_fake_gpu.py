"""The fake device plugin, over real sockets, with the test in the kubelet's place."""

import contextlib
import queue
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
import pytest

from e2e.fake_gpu import api, devices, registration


@pytest.fixture
def folder():
    """A socket folder, with the plugin already looking for a kubelet in it."""
    with tempfile.TemporaryDirectory() as name:  # tmp_path can be too long for a socket
        stop = threading.Event()
        arguments = (Path(name), "hami.io/gpu", devices.WholeCards("node1", 2), stop)
        plugin = threading.Thread(target=registration.maintain, args=arguments)
        plugin.start()
        yield Path(name)
        stop.set()
        plugin.join()


@contextlib.contextmanager
def kubelet(folder: Path):
    """Yields the first registration."""
    requests = queue.SimpleQueue()

    def register(request, context):
        requests.put(request)
        return b""

    method = grpc.unary_unary_rpc_method_handler(register, api.RegisterRequest.FromString)
    handler = grpc.method_handlers_generic_handler("v1beta1.Registration", {"Register": method})
    server = grpc.server(ThreadPoolExecutor(1), handlers=[handler])
    server.add_insecure_port(f"unix:{folder / 'kubelet.sock'}")
    server.start()
    try:
        yield requests.get(timeout=10)
    finally:
        server.stop(grace=1).wait()


def test_it_lists_and_allocates_its_devices(folder):
    with kubelet(folder) as asked, grpc.insecure_channel(f"unix:{folder / asked.endpoint}") as to:
        assert (asked.version, asked.resource_name) == ("v1beta1", "hami.io/gpu")

        stream = to.unary_stream("/v1beta1.DevicePlugin/ListAndWatch")(b"", timeout=10)
        listed = api.ListAndWatchResponse.FromString(next(stream)).devices
        assert [(device.ID, device.health) for device in listed] == [
            ("GPU-node1-0", "Healthy"),
            ("GPU-node1-1", "Healthy"),
        ]

        request = api.AllocateRequest(container_requests=[{"devices_ids": [d.ID for d in listed]}])
        reply = to.unary_unary("/v1beta1.DevicePlugin/Allocate")(request.SerializeToString())
        [container] = api.AllocateResponse.FromString(reply).container_responses
        assert {variable.key: variable.value for variable in container.envs} == {
            "NVIDIA_VISIBLE_DEVICES": "GPU-node1-0,GPU-node1-1"
        }
        assert stream.is_active()


def test_it_registers_with_each_new_kubelet(folder):
    with kubelet(folder) as first:
        pass
    with kubelet(folder) as second:
        assert second == first


def test_ids_stay_short_and_distinct_for_long_node_names():
    ids = [id_ for end in "ab" for id_ in devices.WholeCards("n" * 200 + end, 100).ids()]
    assert len(set(ids)) == 200
    assert max(map(len, ids)) <= 63
