"""A blocking client for the API server, with kubectl and helm beside it."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import requests
import yaml
from kubernetes import client, config

from e2e import commands
from e2e.waiting import until
from raytide.meta.base import Json
from raytide.meta.kinds import NAMESPACE as NAMESPACE
from raytide.meta.kinds import Kind

_TIMEOUT = 60


class Api:
    """A client for one namespace, or for cluster-wide objects if `namespace` is None."""

    def __init__(self, env: Mapping[str, str], namespace: str | None = None) -> None:
        self.env, self.namespace = env, namespace
        self._settings = client.Configuration()
        config.load_kube_config(  # type: ignore[no-untyped-call]
            env["KUBECONFIG"], client_configuration=self._settings
        )
        self._session = requests.Session()
        self._session.trust_env = False

    def within(self, namespace: str | None) -> "Api":
        """Returns a client for another namespace."""
        return Api(self.env, namespace)

    def new_namespace(self, prefix: str) -> "Api":
        """Creates a namespace, and returns a client for it once it can hold Pods."""
        body = {"metadata": {"generateName": f"{prefix}-"}}
        api = self.within(self.within(None).create(NAMESPACE, body)["metadata"]["name"])
        account = Kind("v1", "ServiceAccount", "serviceaccounts")
        until("its ServiceAccount", lambda: api.get(account, "default"), interval=0.02)
        return api

    def get(self, kind: Kind, name: str) -> Any:
        """Returns an object, or None if there is none."""
        response = self._send("GET", kind.path(self.namespace, name), allow=404)
        return response.json() if response.ok else None

    def list(self, kind: Kind, labels: str = "") -> list[Json]:
        response = self._send("GET", kind.path(self.namespace), params={"labelSelector": labels})
        return list(response.json()["items"])

    def create(self, kind: Kind, body: Json, **params: str) -> Any:
        body = {"apiVersion": kind.api_version, "kind": kind.name} | body
        return self._send("POST", kind.path(self.namespace), json=body, params=params).json()

    def create_part(self, kind: Kind, name: str, part: str, body: Json) -> None:
        """Posts to a subresource, such as a Pod's eviction."""
        self._send("POST", f"{kind.path(self.namespace, name)}/{part}", json=body)

    def replace(self, kind: Kind, body: Json) -> Any:
        return self._send(
            "PUT", kind.path(self.namespace, body["metadata"]["name"]), json=body
        ).json()

    def patch(self, kind: Kind, name: str, patch: object, part: str = "") -> Any:
        """Sends a dict as a merge patch, or a list as a JSON patch. `part` is a subresource."""
        form = "merge" if isinstance(patch, dict) else "json"
        path = kind.path(self.namespace, name) + (f"/{part}" if part else "")
        headers = {"Content-Type": f"application/{form}-patch+json"}
        return self._send("PATCH", path, json=patch, headers=headers).json()

    def delete(self, kind: Kind, name: str, grace: int | None = None) -> None:
        options = {"gracePeriodSeconds": grace, "propagationPolicy": "Background"}
        self._send("DELETE", kind.path(self.namespace, name), json=options, allow=404)

    def text(self, path: str) -> str:
        """Returns the body of a GET of any path."""
        return self._send("GET", path).text

    def watch(self, kind: Kind) -> Iterator[Json]:
        """Returns the watch events of a kind from now on."""
        path = kind.path(self.namespace)
        version = self._send("GET", path).json()["metadata"]["resourceVersion"]
        query = {"watch": "true", "resourceVersion": version}
        response = self._send("GET", path, params=query, stream=True, timeout=None)
        return map(json.loads, response.iter_lines(chunk_size=None))

    def kubectl(self, *args: str | Path, stdin: str = "") -> str:
        return commands.run(*self.kubectl_command(), *args, stdin=stdin, env=self.env)

    def kubectl_command(self) -> tuple[str, ...]:
        """Returns the first words of a kubectl command for this namespace."""
        cache = Path(self.env["KUBECONFIG"]).with_name("kubectl-cache")
        return "kubectl", f"--cache-dir={cache}", f"--namespace={self.namespace or 'default'}"

    def apply(self, manifest: Json, *options: str) -> str:
        return self.kubectl("apply", *options, "--filename=-", stdin=yaml.safe_dump(manifest))

    def helm(self, *args: str | Path) -> str:
        return commands.run("helm", f"--namespace={self.namespace}", *args, env=self.env)

    def _send(self, method: str, path: str, allow: int = 0, **options: Any) -> requests.Response:
        """Makes one request. Raises HTTPError for any error status but `allow`."""
        settings = self._settings
        options = {"timeout": _TIMEOUT, "verify": settings.ssl_ca_cert} | options
        options["cert"] = (settings.cert_file, settings.key_file)
        response = self._session.request(method, settings.host + path, **options)
        if not response.ok and response.status_code != allow:
            raise requests.HTTPError(f"{method} {path}: {response.text}", response=response)
        return response
