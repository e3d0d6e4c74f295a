"""Sends requests from inside the cluster until its input closes, and prints a line for each.

Its arguments are a host, a port, and kinds of client. None of them retries, or checks that a
connection is still open before it uses it.
"""

import http.client
import json
import sys
import threading
import time

# Whether it keeps its connection, the half seconds that an answer lasts, and its pause.
CLIENTS = {
    "fresh": (False, 0, 0.3),
    "pooled": (True, 0, 0.3),
    "streaming": (True, 6, 0.0),
    "long": (False, 240, 3600.0),
}
_stopping, _printing = threading.Event(), threading.Lock()


def run(host: str, port: int, kind: str) -> None:
    keeps, dots, pause = CLIENTS[kind]
    connection = http.client.HTTPConnection(host, port, timeout=120)
    while True:
        result: dict[str, object] = {"kind": kind, "start": time.time()}
        try:
            connection.request("GET", f"/?dots={dots}")
            response = connection.getresponse()
            text = response.read().decode()
            if response.status == 200 and text.startswith("." * dots) and text[dots:]:
                result["answer"] = text[dots:]
            else:
                result["error"] = f"{response.status} {text[:200]}"
        except (OSError, http.client.HTTPException) as error:
            result["error"] = repr(error)
        if "error" in result or not keeps:
            connection.close()
        with _printing:
            print(json.dumps(result | {"end": time.time()}), flush=True)
        if _stopping.wait(pause or 0.2 * ("error" in result)):
            return


if __name__ == "__main__":
    for name in sys.argv[3:]:
        threading.Thread(target=run, args=(sys.argv[1], int(sys.argv[2]), name)).start()
    sys.stdin.read()
    _stopping.set()
