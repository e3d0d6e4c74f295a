"""Writing a RayCluster's Services, Secrets, Roles and PodGroups."""

import base64
import secrets
from http import HTTPStatus
from typing import Any

from raytide.build import tls
from raytide.kube.client import ApiError
from raytide.meta import keys, kinds, names
from raytide.meta.base import Json
from raytide.meta.cause import Cause
from raytide.meta.kinds import Kind
from raytide.meta.times import timestamp
from raytide.tls.certificates import new_authority
from raytide_operator.runtime.object_store import CachedObject
from raytide_operator.runtime.owned.record import OwnedObject
from raytide_operator.runtime.owned_writer import OwnedWriter

_TOKEN_BYTES = 32
# These are named as the cluster is, and so is much else that a Helm chart makes beside it.
_HAVE_ANOTHER_NAME = (kinds.SECRET, kinds.SERVICE_ACCOUNT, kinds.ROLE, kinds.ROLE_BINDING)
_CONFLICT_ADVICE = {
    "Secret": "name it in spec.authOptions.secretName if it holds the token",
    "Service": "choose another name in spec.headGroupSpec.headService.metadata.name",
}


class ClusterObjectWriter(OwnedWriter):
    def complete(self, body: Json) -> Json:
        """Draws a Secret's token or authority here, so that no plan or annotation holds it."""
        if body.get("type") == "Opaque":
            token = base64.b64encode(secrets.token_bytes(_TOKEN_BYTES)).decode()
            return body | {"stringData": {names.TOKEN_KEY: token}}
        if body.get("type") != tls.SECRET_TYPE:
            return body
        metadata = body["metadata"]
        pair = new_authority(metadata["labels"][keys.CLUSTER_LABEL])
        expiry = {keys.EXPIRES_ANNOTATION: timestamp(pair.expiry.timestamp())}
        return body | {
            "metadata": metadata | {"annotations": metadata["annotations"] | expiry},
            "stringData": {"tls.crt": pair.certificate.decode(), "tls.key": pair.key.decode()},
        }

    def conflict_cause(self, owner: CachedObject[Any], found: OwnedObject) -> Cause | None:
        # What an earlier cluster of this name has left is about to be collected, or adopted.
        if found.name == owner.key.name != found.owner_name and found.kind in _HAVE_ANOTHER_NAME:
            return None
        kind, name = found.kind.name, found.name
        advice = _CONFLICT_ADVICE.get(kind if "." not in name else "", "rename the RayCluster")
        problem = f"{kind} {name} exists and does not belong to this RayCluster"
        return Cause("NameTaken", f"{problem}: remove it, or {advice}")

    def failure_cause(self, verb: str, kind: Kind, error: ApiError) -> Cause:
        if (verb, error.status) == ("Create", HTTPStatus.NOT_FOUND) and kind in kinds.POD_GROUPS:
            advice = "install that scheduler, or set spec.gangScheduling.backend to none"
            return Cause("PodGroupCRDMissing", f"{kind.api_version} has no PodGroup here: {advice}")
        if (verb, error.status, kind) == ("Create", HTTPStatus.NOT_FOUND, kinds.CLAIM_TEMPLATE):
            advice = "use Kubernetes 1.34 or later, or another GPU profile"
            return Cause("DRAUnavailable", f"{kind.api_version} is not served here: {advice}")
        return super().failure_cause(verb, kind, error)
