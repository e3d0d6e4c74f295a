import json

import pytest

from e2e import paths
from raytide.api import crd
from raytide.api.custom_resource import CustomResource
from raytide.api.resources import RESOURCES
from raytide.meta.base import ApiModel
from raytide.meta.kinds import Kind


def fields(schema, path=""):
    for name, child in schema.get("properties", {}).items():
        yield f"{path}.{name}", child
        yield from fields(child.get("items", child), f"{path}.{name}")


@pytest.mark.parametrize("resource", RESOURCES, ids=lambda resource: resource.kind.name)
def test_every_field_is_described(resource):
    root = crd.declared_schema(resource)
    ours = {path: field for path, field in fields(root) if path.startswith((".spec", ".status"))}
    assert len(ours) > 50
    assert [path for path, field in ours.items() if not field.get("description")] == []


@pytest.mark.parametrize("resource", RESOURCES, ids=lambda resource: resource.kind.name)
def test_it_fits_the_annotation_that_a_plain_apply_writes(resource):
    """With 4 KiB to spare for the labels and annotations that an installer adds."""
    assert len(json.dumps(crd.definition(resource), separators=(",", ":"))) < (256 - 4) * 1024


def test_no_object_of_the_spec_is_left_without_a_type():
    untyped = [
        path
        for path, field in fields(crd.with_kubernetes_types(crd.declared_schema()))
        if (inner := field.get("items", field)).get("type") == "object"
        and not inner.keys() & {"properties", "additionalProperties"}
    ]
    assert untyped == []


def test_a_second_kind_gets_a_crd_with_nothing_of_rayclusters_in_it():
    class Spec(ApiModel):
        cup_size: int

    class Status(ApiModel):
        phase: str | None = None

    definition = crd.definition(
        CustomResource(
            kind=Kind("example.com/v2", "Teapot", "teapots"),
            description="A teapot.",
            spec=Spec,
            spec_description="What to brew.",
            status=Status,
            status_description="What is brewing.",
            columns=(("phase", "string", ".status.phase", False),),
        )
    )
    (version,) = definition["spec"]["versions"]
    assert (definition["metadata"]["name"], version["name"]) == ("teapots.example.com", "v2")
    assert [column["name"] for column in version["additionalPrinterColumns"]] == ["phase"]
    paths = dict(fields(version["schema"]["openAPIV3Schema"]))
    assert paths[".spec.cupSize"]["type"] == "integer" and "default" not in paths[".status"]
    assert "ray" not in json.dumps(definition).lower()


def test_the_operator_folder_does_not_shadow_the_standard_library():
    assert not [
        p
        for p in (".", "tests", "tests/unit")
        if (paths.ROOT / p / "operator/__init__.py").exists()
    ]
