"""Which CRDs `raytide crd` prints."""

import re

import pytest
from typer.testing import CliRunner

from e2e import paths
from raytide_cli.commands import crd
from raytide_cli.main import app


@pytest.mark.parametrize(
    ("words", "printed"),
    [
        ([], ["RayCluster"]),
        (["RayJob"], ["RayJob"]),
        (["rayservice"], ["RayService"]),
        (["raycronjobs.ray.io", "rayjob", "rayjobs"], ["RayJob", "RayCronJob"]),
    ],
)
def test_it_prints_the_named_kinds_once_each(monkeypatch, words, printed):
    monkeypatch.setattr(crd, "as_yaml", lambda resource: f"{resource.kind.name}\n")
    assert CliRunner().invoke(app, ["crd", *words]).stdout.split() == " --- ".join(printed).split()


def test_every_kind_has_its_file_and_is_checked_by_make(monkeypatch):
    monkeypatch.setattr(crd, "as_yaml", lambda resource: f"{resource.kind.plural}\n")
    plurals = CliRunner().invoke(app, ["crd", "--all"]).stdout.replace("---", "").split()
    checked = re.search(r"CRDS := (.*)", (paths.ROOT / "Makefile").read_text())[1].split()
    assert {file.stem for file in (paths.ROOT / "crds").iterdir()} == set(checked)
    assert [name.partition("_")[2] for name in checked] == plurals


def test_an_unknown_kind_prints_nothing_and_names_the_choices():
    result = CliRunner().invoke(app, ["crd", "rayjob", "raypod"])
    assert (result.exit_code, result.stdout) == (2, "")
    assert "is not one of raycluster, rayjob, raycronjob, rayservice" in result.stderr
