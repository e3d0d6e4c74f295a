"""An in-memory Kubernetes API server, and a transport that connects the real client to it.

It stores any kind of object. It has no schemas, defaults, finalizers, grace periods, garbage
collection or paging: tests/api covers those against a real server, and `deletion.py` adds
a model of deletion.
"""

import asyncio
import itertools
import json
import re
import time
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from http import HTTPStatus
from urllib.parse import unquote

import jsonpatch

from raytide.kube.clock import ServerClock
from raytide.kube.errors import ApiError
from raytide.meta.times import timestamp

_PATH = re.compile(
    r"(?P<api>/api/[^/]+|/apis/[^/]+/[^/]+)(?:/namespaces/(?P<namespace>[^/]+))?"
    r"/(?P<plural>[^/]+)(?:/(?P<name>[^/]+))?(?:/(?P<subresource>status))?"
)
_REQUIREMENT = re.compile(r"([\w./-]+)(?:(!?=)(.*))?")


@dataclass(frozen=True)
class Change:
    """One write. `old` is None for a create, and `new` is None for a delete."""

    resource: str
    old: dict | None
    new: dict | None
    version: int


@dataclass(frozen=True)
class Selection:
    """The objects that a list or a watch asks for."""

    namespace: str | None
    labels: str = ""
    fields: str = ""

    def matches(self, body):
        metadata = body["metadata"]
        return (
            self.namespace in (None, metadata.get("namespace"))
            and _satisfies(self.labels, metadata.get("labels", {}).get)
            and _satisfies(self.fields, lambda path: _field(body, path))
        )


class ApiServer:
    """Stores objects by resource: the path of a kind, such as /api/v1/pods.

    A stored object is never changed in place, and callers must not change one either.
    """

    def __init__(self):
        # Each is called with (resource, old, new) before a write, and may edit `new` or raise.
        self.admission_hooks = []
        # By resource: functions that are called with each Change.
        self.listeners = defaultdict(list)
        self.version = 1
        # The resources whose CRD is not installed.
        self.unserved = set()
        self._objects, self._history = defaultdict(dict), defaultdict(list)
        self._creations = Counter()

    def get(self, resource, namespace, name):
        if body := self._objects[resource].get((namespace, name)):
            return body
        raise ApiError(HTTPStatus.NOT_FOUND, f"{name} not found")

    def list(self, resource, selection):
        stored = sorted(self._objects[resource].items())
        return [body for _, body in stored if selection.matches(body)]

    def all_of(self, resource):
        """Returns a resource's objects, the oldest first."""
        return list(self._objects[resource].values())

    def changes_after(self, resource, version):
        newest_first = reversed(self._history[resource])
        return [*itertools.takewhile(lambda change: change.version > version, newest_first)][::-1]

    def create(self, resource, body, *, dry_run=False):
        body = _copy(body)
        metadata = body["metadata"]
        key = metadata.get("namespace"), metadata["name"]
        if key in self._objects[resource]:
            raise ApiError(HTTPStatus.CONFLICT, f"{metadata['name']} already exists")
        # A UID does not depend on what else was created, so neither does jitter that hashes it.
        identity = "-".join(filter(None, (resource.rpartition("/")[2], *key)))
        metadata["uid"] = f"{identity}-{self._creations[identity]}"
        metadata |= {"generation": 1, "creationTimestamp": timestamp(time.time())}
        self._admit(resource, None, body)
        if not dry_run:
            self._creations[identity] += 1
            self._commit(resource, key, None, body)
        return body

    def patch(self, resource, namespace, name, patch, *, subresource=None):
        """Applies a list as a JSON patch, and a dict as a merge patch."""
        old = self.get(resource, namespace, name)
        patched = _apply_patch(_copy(old), _copy(patch))
        check_preconditions(old, patched["metadata"])
        # The status subresource changes only the status, and the resource itself all the rest.
        status = (patched if subresource else old).get("status")
        new = _without(old if subresource else patched, "status")
        return self.update(resource, new | ({"status": status} if status else {}))

    def update(self, resource, new):
        """Replaces a whole object, status included. A write that changes nothing has no effect."""
        key = new["metadata"].get("namespace"), new["metadata"]["name"]
        old, new = self.get(resource, *key), new | {"metadata": dict(new["metadata"])}
        self._admit(resource, old, new)
        if new != old:
            new["metadata"]["generation"] += new.get("spec") != old.get("spec")
            self._commit(resource, key, old, new)
        return new

    def delete(self, resource, namespace, name, preconditions=None, grace=None):
        old = self.get(resource, namespace, name)
        check_preconditions(old, preconditions or {})
        self._commit(resource, (namespace, name), old, None)
        return old

    def _admit(self, resource, old, new):
        for field in ("labels", "annotations"):
            # The real server drops an empty map, and a JSON patch then cannot add a key to it.
            if not new["metadata"].get(field):
                new["metadata"].pop(field, None)
        for hook in self.admission_hooks:
            hook(resource, old, new)

    def _commit(self, resource, key, old, new):
        self.version += 1
        if new:
            new["metadata"]["resourceVersion"] = str(self.version)
            self._objects[resource][key] = new
        else:
            del self._objects[resource][key]
        change = Change(resource, old, new, self.version)
        self._history[resource].append(change)
        for listener in self.listeners[resource]:
            listener(change)


class Network:
    """The link between one client and the server. This one is perfect; a subclass adds faults."""

    # How many times longer than asked a watch lasts. Opening watches anew is costly to simulate.
    watch_stretch = 1

    async def send(self, request, answer):
        """Carries a request to the server, where `answer()` serves it, and the answer back."""
        return answer()

    async def before_watch_event(self, resource):
        """May delay a watch's next event, or raise ApiError to end the watch."""


class MemoryTransport:
    """Stands in for `raytide.kube.transport.Transport`, and speaks JSON as that does."""

    def __init__(self, server, network):
        self.login, self.clock, self.may_write = None, ServerClock(), lambda: True
        self._server, self._network = server, network

    async def fetch(self, request, most_bytes=None):
        await asyncio.sleep(0)
        if request.method != "GET" and not self.may_write():
            raise ApiError(HTTPStatus.LOCKED, "this client may not write")
        return await self._network.send(request, lambda: _encode(self._answer(request)))

    async def lines(self, request):
        """Yields the events of a watch, until its time is up."""
        resource, namespace, _, _ = _parse_path(request.path)
        selection, changes = _selection(request, namespace), asyncio.Queue()
        for change in self._server.changes_after(resource, int(request.query["resourceVersion"])):
            changes.put_nowait(change)
        self._server.listeners[resource].append(changes.put_nowait)
        lifetime = int(request.query["timeoutSeconds"]) * self._network.watch_stretch
        timer = asyncio.get_running_loop().call_later(lifetime, changes.put_nowait, None)
        try:
            while change := await changes.get():
                if event := _watch_event(change, selection):
                    await self._network.before_watch_event(resource)
                    yield _encode(event | {"object": _as_accepted(event["object"], request)})
        finally:
            timer.cancel()
            self._server.listeners[resource].remove(changes.put_nowait)

    def _answer(self, request):
        server, (resource, namespace, name, subresource) = self._server, _parse_path(request.path)
        if resource in server.unserved:
            raise ApiError(HTTPStatus.NOT_FOUND, "the server could not find the resource")
        match request.method:
            case "GET" if name:
                return server.get(resource, namespace, name)
            case "GET":
                found = server.list(resource, _selection(request, namespace))
                items = [_as_accepted(body, request) for body in found]
                return {"metadata": {"resourceVersion": str(server.version)}, "items": items}
            case "POST":
                return server.create(resource, request.body, dry_run="dryRun" in request.query)
            case "PATCH":
                return server.patch(
                    resource, namespace, name, request.body, subresource=subresource
                )
            case "DELETE":
                options = request.body["preconditions"], request.body.get("gracePeriodSeconds")
                return server.delete(resource, namespace, name, *options)
        raise ApiError(HTTPStatus.METHOD_NOT_ALLOWED, request.method)


def _parse_path(path):
    """Returns the resource, namespace, name and subresource of a URL's path."""
    parts = _PATH.fullmatch(path)
    name = parts["name"] and unquote(parts["name"])
    return f"{parts['api']}/{parts['plural']}", parts["namespace"], name, parts["subresource"]


def _selection(request, namespace):
    query = request.query
    return Selection(namespace, query.get("labelSelector", ""), query.get("fieldSelector", ""))


def _satisfies(selector, value_of):
    """Whether an object meets a selector whose terms are `key`, `key=value` or `key!=value`."""
    return all(
        (value_of(key) == value) == (operator == "=") if operator else value_of(key) is not None
        for key, operator, value in _parse_selector(selector)
    )


@cache
def _parse_selector(selector):
    return [_REQUIREMENT.fullmatch(term).groups() for term in selector.split(",") if term]


def _field(body, dotted_path):
    with suppress(KeyError):
        for key in dotted_path.split("."):
            body = body[key]
        return body
    return ""


def _watch_event(change, selection):
    """Returns the event that a watch gets for a change, or None if it does not concern it."""
    was_selected = change.old and selection.matches(change.old)
    if change.new and selection.matches(change.new):
        return {"type": "MODIFIED" if was_selected else "ADDED", "object": change.new}
    if not was_selected:
        return None
    metadata = change.old["metadata"] | {"resourceVersion": str(change.version)}
    return {"type": "DELETED", "object": change.old | {"metadata": metadata}}


def _as_accepted(body, request):
    """Cuts an object down to its metadata, if the request's Accept header asks for that."""
    metadata_only = "PartialObjectMetadata" in request.headers.get("Accept", "")
    return {"metadata": body["metadata"]} if metadata_only else body


def check_preconditions(stored, expected):
    for field in ("uid", "resourceVersion"):
        if expected.get(field) not in (None, stored["metadata"][field]):
            raise ApiError(HTTPStatus.CONFLICT, f"the object's {field} has changed")


def _apply_patch(body, patch):
    if isinstance(patch, dict):
        return _merge(body, patch)
    try:
        return jsonpatch.apply_patch(body, patch, in_place=True)
    except (jsonpatch.JsonPatchException, jsonpatch.JsonPointerException) as error:
        raise ApiError(HTTPStatus.UNPROCESSABLE_ENTITY, str(error)) from None


def _merge(target, patch):
    """Applies a merge patch, in which None removes a key."""
    if not isinstance(patch, dict):
        return patch
    target = target if isinstance(target, dict) else {}
    merged = target | {key: _merge(target.get(key), value) for key, value in patch.items()}
    return {key: value for key, value in merged.items() if value is not None}


def _without(body, field):
    return {key: value for key, value in body.items() if key != field}


def _encode(body):
    return json.dumps(body).encode()


def _copy(body):
    return json.loads(json.dumps(body))
