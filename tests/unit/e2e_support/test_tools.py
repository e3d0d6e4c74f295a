"""What the user is told when a prerequisite cannot be installed."""

import os
import platform

import pytest

from e2e import tools


@pytest.fixture(autouse=True)
def bare_machine(tmp_path, monkeypatch):
    monkeypatch.setenv("RAYTIDE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("MAMBA_EXE", raising=False)
    monkeypatch.setattr(platform, "system", lambda: "Linux")
    monkeypatch.setattr(platform, "machine", lambda: "x86_64")


@pytest.mark.parametrize(
    ("system", "machine", "kind", "hint"),
    [
        ("Darwin", "arm64", tools.Unavailable, "Linux"),
        ("Linux", "aarch64", tools.UnsupportedProcessor, "aarch64"),
        ("Linux", "x86_64", tools.Unavailable, "micromamba"),
    ],
)
def test_one_line_names_what_is_missing(monkeypatch, system, machine, kind, hint):
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "machine", lambda: machine)
    with pytest.raises(tools.Unavailable, match=hint) as raised:
        tools.install()
    assert type(raised.value) is kind
    assert "\n" not in str(raised.value)


def test_without_apt_the_packages_are_named():
    with pytest.raises(tools.Unavailable, match=r"no apt-get.* iproute2$"):
        tools.install_debian_packages({"ip": "iproute2"})


def test_without_root_the_command_names_only_missing_packages(tmp_path, monkeypatch):
    for program in ("apt-get", "runc"):
        (tmp_path / program).touch(mode=0o755)
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    with pytest.raises(tools.Unavailable, match="`sudo apt-get install iproute2`"):
        tools.install_debian_packages({"ip": "iproute2", "runc": "runc"})
