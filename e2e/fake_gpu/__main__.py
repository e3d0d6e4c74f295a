"""The plugin's entry point, run by its DaemonSet."""

import argparse
import logging
import signal
import threading
from pathlib import Path

from e2e.fake_gpu import api, devices, registration


def main() -> None:
    parser = argparse.ArgumentParser(description="Advertises GPUs that do not exist.")
    parser.add_argument("--node", required=True, help="the node's name, for the device ids")
    parser.add_argument("--resource", required=True, help="the extended resource's name")
    parser.add_argument("--count", required=True, type=int, help="devices on this node")
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    # Raising, unlike setting the event, cannot deadlock with a wait that the signal interrupted.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    cards = devices.WholeCards(args.node, args.count)
    try:
        registration.maintain(Path(api.SOCKET_FOLDER), args.resource, cards, threading.Event())
    except KeyboardInterrupt:
        logging.info("stopped")


if __name__ == "__main__":
    main()
