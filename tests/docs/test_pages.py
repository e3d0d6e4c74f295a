"""Checks that the manual's links resolve, and that its manifests and commands are accepted."""

import re
import sys

import pytest
import typer
import yaml
from typer.testing import CliRunner

from e2e import commands as shell
from e2e import paths, tools
from e2e.harness.release import CHART
from raytide.api.gpupool.spec import GpuPoolSpec
from raytide_cli.main import app
from raytide_operator import settings
from tests import factories
from tests.docs.blocks import PAGES, blocks, commands, prose

EXAMPLE = paths.ROOT / "deploy" / "examples" / "scale-from-zero.yaml"
FOLDERS = "autoscaler|benchmarks|charts|cli|core|crds|deploy|devtools|docs|e2e|operator|tests"


@pytest.fixture(scope="module")
def programs(tier):
    with tier("manual"):
        return tools.install()


def heading_anchors(page):
    titles = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_and_path_exists(page):
    for link, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / link if link else page
        assert target.exists() and (not anchor or anchor in heading_anchors(target)), (
            f"{link}#{anchor}"
        )
    for path in re.findall(rf"(?<=[` ])(?:{FOLDERS})/[\w./-]*\w", page.read_text()):
        assert (paths.ROOT / path).exists(), path


def test_some_page_links_to_each_page():
    linked = {
        (page.parent / link).resolve()
        for page in PAGES
        for link in re.findall(r"\]\(([^)#]+)", page.read_text())
    }
    assert {page.name for page in set(PAGES) - linked} <= {"README.md"}


def merged(base, part):
    """Lays a partial manifest over a whole one. Each list item extends the base's first item."""
    if isinstance(base, dict) and isinstance(part, dict):
        return base | {key: merged(base.get(key), value) for key, value in part.items()}
    if base and isinstance(base, list):
        return [merged(base[0], item) for item in part]
    return part


def raytide(*words, stdin=None):
    """Runs the command line, and asserts that it succeeds with no warning."""
    result = CliRunner().invoke(app, list(map(str, words)), input=stdin)
    assert (result.exit_code, result.stderr) == (0, "")


@pytest.mark.parametrize("text", [text for page, text in blocks("yaml") if page != "argocd.md"])
def test_each_manifest_is_accepted_without_a_warning(text, tmp_path, programs):
    part, file = yaml.safe_load(text), tmp_path / "part.yaml"
    file.write_text(text)
    if "tasks" in part:
        raytide("plan", EXAMPLE, file)
    elif part.get("kind") == "GPUPool":
        GpuPoolSpec.model_validate(part["spec"], extra="forbid")
    elif "kind" in part:
        raytide("render", file)
    elif part.keys() & {"metadata", "spec", "workerGroupSpecs"}:
        base = factories.manifest(factories.group(gpus=0), autoscaled=True)
        whole = merged(base, {"spec": part} if "workerGroupSpecs" in part else part)
        raytide("render", "-", stdin=yaml.safe_dump(whole))
    else:
        shell.run(programs.helm, "template", CHART, "--values", file)


@pytest.mark.parametrize("words", commands("raytide"), ids=" ".join)
def test_raytide_accepts_each_command(words, monkeypatch):
    monkeypatch.chdir(paths.ROOT)
    if words[1] in ("render", "plan", "crd"):
        raytide(*words[1:], stdin=EXAMPLE.read_text())
    else:
        typer.main.get_command(app).commands[words[1]].make_context(words[1], list(words[2:]))


@pytest.mark.parametrize("words", commands("raytide-operator"), ids=" ".join)
def test_the_operator_accepts_each_command(words):
    assert settings.parse(words[1:])


@pytest.mark.parametrize("words", commands("make"), ids=" ".join)
def test_make_has_each_target(words):
    assert shell.run("make", "--dry-run", *words[1:], cwd=paths.ROOT)


@pytest.mark.parametrize("words", commands("kubectl"), ids=" ".join)
def test_kubectl_knows_each_verb_and_flag(words, programs):
    assert "Usage:" in shell.run(programs.kubectl, *words[1:], "--help")


@pytest.mark.parametrize("words", [w for w in commands("helm") if w[1] != "template"], ids=" ".join)
def test_the_chart_accepts_each_install(words, programs):
    assert words[1] == "install"
    assert "Deployment" in shell.run(programs.helm, "template", *words[2:], cwd=paths.ROOT)


@pytest.mark.parametrize("text", [text for page, text in blocks("python") if page == "planner.md"])
def test_each_python_example_of_the_planner_runs(text):
    assert "assert" in text and shell.succeeds(sys.executable, "-c", text)


def test_the_workflow_passes_actionlint(programs):
    files = list((paths.ROOT / ".github" / "workflows").iterdir())
    assert files and shell.run(programs.bin / "actionlint", *files) == ""
