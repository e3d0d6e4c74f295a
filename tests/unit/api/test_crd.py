import json

from e2e import paths
from raytide.api import crd


def fields(schema, path=""):
    for name, child in schema.get("properties", {}).items():
        yield f"{path}.{name}", child
        yield from fields(child.get("items", child), f"{path}.{name}")


def test_every_field_is_described():
    root = crd.definition()["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    ours = {path: field for path, field in fields(root) if path.startswith((".spec", ".status"))}
    assert len(ours) > 100
    assert [path for path, field in ours.items() if not field.get("description")] == []


def test_it_fits_the_annotation_that_a_plain_apply_writes():
    assert len(json.dumps(crd.definition())) < 256 * 1024 / 4


def test_the_operator_folder_does_not_shadow_the_standard_library():
    assert not [
        p
        for p in (".", "tests", "tests/unit")
        if (paths.ROOT / p / "operator/__init__.py").exists()
    ]
