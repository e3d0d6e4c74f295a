"""The plugin's entry point, run by its DaemonSet."""

import argparse
import logging
import signal
from pathlib import Path

from e2e.fake_gpu import api, control, devices, dra, kube, registration
from e2e.fake_gpu.plugin import Plugin


def main() -> None:
    parser = argparse.ArgumentParser(description="Advertises GPUs that do not exist.")
    parser.add_argument("--node", required=True, help="the node's name")
    parser.add_argument("--resource", required=True, help="the extended resource's name")
    parser.add_argument(
        "--count", required=True, type=int, help="whole cards, until told otherwise"
    )
    parser.add_argument("--address", required=True, help="where to listen for commands")
    parser.add_argument("--port", required=True, type=int)
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    # Raising, unlike setting an event, cannot deadlock with a wait that the signal interrupted.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    default = devices.Offer("whole", args.resource, args.count)
    try:
        with (
            registration.registrar(Path(api.SOCKET_FOLDER)) as serve,
            dra.serving(Path(dra.SOCKET_FOLDER)),
        ):
            plugin = Plugin(kube.InClusterNode(args.node), serve)
            plugin.offer(default)
            control.server((args.address, args.port), plugin, default).serve_forever()
    except KeyboardInterrupt:
        logging.info("stopped")


if __name__ == "__main__":
    main()
