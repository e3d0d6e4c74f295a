"""Logs, as one JSON object a line."""

import logging

from pythonjsonlogger.json import JsonFormatter

LEVELS = ("debug", "info", "warning", "error")


def configure(level: str) -> None:
    handler = logging.StreamHandler()
    fields = "%(levelname)s %(name)s %(message)s"
    renamed = {"levelname": "level", "name": "logger"}
    handler.setFormatter(JsonFormatter(fields, rename_fields=renamed, timestamp="time"))
    # Libraries speak only when something is wrong, unless we are debugging.
    library_level = logging.DEBUG if level == "debug" else logging.WARNING
    logging.basicConfig(handlers=[handler], level=library_level, force=True)
    for package in ("raytide", "raytide_operator", "raytide_autoscaler", "raytide_agent"):
        logging.getLogger(package).setLevel(level.upper())
