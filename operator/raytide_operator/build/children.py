"""Everything that a cluster owns apart from its Pods."""

from raytide.api import names
from raytide.api.base import Json
from raytide.kube import kinds
from raytide_operator.build.access import access_objects
from raytide_operator.build.blueprint import Blueprint
from raytide_operator.build.services import head_service


def children_of(blueprint: Blueprint) -> list[Json]:
    """The token Secret comes without its token, which is drawn when it is created."""
    children = [head_service(blueprint)]
    if blueprint.auth.generated_secret:
        children.append(
            blueprint.child(kinds.SECRET, blueprint.auth.generated_secret, type="Opaque")
        )
    if blueprint.cluster.autoscaled:
        report = blueprint.child(kinds.CONFIG_MAP, names.report_config_map(blueprint.cluster.name))
        children += [*access_objects(blueprint), report]
    return children
