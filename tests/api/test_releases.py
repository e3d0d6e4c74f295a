"""What real Helm installs, upgrades and uninstalls, as the cluster's admin and as a team."""

import base64
import contextlib
import itertools
import json
from pathlib import Path

import pytest
import yaml

from devtools import plain_manifests, released
from e2e import control_plane, paths
from e2e.commands import CommandError
from e2e.harness.api import Api
from e2e.harness.release import CHART
from e2e.waiting import until
from raytide.meta import kinds
from tests import factories
from tests.api.operator_process import Operator

POLICY_KINDS = "validatingadmissionpolicy,validatingadmissionpolicybinding"
OFF = "admissionPolicy.enabled=false"
_numbers = itertools.count()


@pytest.fixture(scope="module")
def plane(tier):
    """A control plane for this module alone, since a release has objects outside any namespace."""
    with tier("API"), control_plane.running(crds=[paths.ROOT / "crds"]) as running:
        yield running


@pytest.fixture(scope="module")
def released_chart(tmp_path_factory):
    if not released.is_available():
        pytest.skip(released.ABSENT)
    return released.extract("charts/raytide", tmp_path_factory.mktemp("released"))


class Release:
    def __init__(self, plane):
        self.api, self.name = Api(plane.env).new_namespace("ops"), f"raytide-{next(_numbers)}"
        self.own_namespace = f"watchNamespaces={{{self.api.namespace}}}"
        self._user = ()

    def install(self, *values, chart=CHART, flags=()):
        flags = (*flags, *self._user, "--skip-crds", *(f"--set={value}" for value in values))
        return self.api.helm("upgrade", "--install", self.name, chart, *flags)

    def uninstall(self):
        self.api.helm("uninstall", self.name, "--ignore-not-found", *self._user)

    def policy(self):
        """The policy and its binding, as far as they exist."""
        name = f"{self.name}-{self.api.namespace}-sidecar"
        return self.api.kubectl("get", POLICY_KINDS, name, "--ignore-not-found", "-oname").split()

    def hand_to_a_team(self):
        """From now on Helm runs as a user with every right in the namespace, and none outside."""
        self._user = (f"--kube-as-user={bound_user(self.api, 'cluster-admin')}",)


@pytest.fixture
def new_release(plane):
    with contextlib.ExitStack() as stack:

        def make():
            stack.callback((release := Release(plane)).uninstall)
            return release

        yield make


@pytest.fixture
def release(new_release):
    return new_release()


def bound_user(api, role):
    user = f"{role}-of-{api.namespace}"
    api.kubectl("create", "rolebinding", role, f"--clusterrole={role}", f"--user={user}")
    until("the binding to hold", lambda: may(api, user, "list", "pods"))
    return user


def may(api, user, verb, resource="rayclusters.ray.io", part=""):
    name, _, group = resource.partition(".")
    asked = {"namespace": api.namespace, "verb": verb, "group": group, "resource": name}
    review = kinds.Kind("authorization.k8s.io/v1", "SubjectAccessReview", "subjectaccessreviews")
    spec = {"user": user, "resourceAttributes": asked | {"subresource": part}}
    return api.within(None).create(review, {"spec": spec})["status"]["allowed"]


def tenant_roles(api):
    names = api.kubectl("get", "clusterroles", "--output=name").split()
    return [name for name in names if f":{api.namespace}:" in name]


def test_the_built_in_roles_reach_rayclusters_but_not_their_status(release, api):
    viewer, editor, admin = (bound_user(api, role) for role in ("view", "edit", "admin"))
    assert not may(api, admin, "get")
    release.install()
    until("the rules to be aggregated", lambda: may(api, viewer, "get"), timeout=20)
    for user in (editor, admin):
        until("the rules to be aggregated", lambda user=user: may(api, user, "create"))
        api.apply(factories.manifest(name="mine"), f"--as={user}")
        api.kubectl("label", "raycluster/mine", "a=b", f"--as={user}")
        assert "mine" in api.kubectl("get", "rayclusters", f"--as={viewer}")
        api.kubectl("delete", "raycluster/mine", f"--as={user}")
        assert not any(may(api, user, verb, part="status") for verb in ("patch", "update"))
        assert not may(release.api, user, "get")
    assert not any(may(api, viewer, verb) for verb in ("create", "update", "patch", "delete"))

    release.install("rbac.tenantRoles=false")
    until("the rules to be taken back", lambda: not may(api, admin, "get"))


def test_the_built_in_roles_reach_jobs_and_services_but_not_their_status(release, api):
    viewer, editor = bound_user(api, "view"), bound_user(api, "edit")
    release.install()
    for kind in ("rayjobs.ray.io", "raycronjobs.ray.io", "rayservices.ray.io"):
        until("the rules", lambda kind=kind: may(api, viewer, "list", kind))
        until("the rules", lambda kind=kind: may(api, editor, "create", kind))
        assert not may(api, viewer, "create", kind)
        assert not may(api, editor, "patch", kind, "status")


def test_an_upgrade_that_reuses_the_released_values_passes_only_the_flags_that_are_set(
    release, released_chart
):
    def new_flags():
        arguments = "--output=jsonpath={.spec.template.spec.containers[0].args}"
        flags = json.loads(release.api.kubectl("get", "deployment", release.name, arguments))
        return [flag for flag in flags if "job" in flag or "services" in flag]

    release.install(chart=released_chart)
    notes = release.install(flags=["--reuse-values"])
    assert new_flags() == [] and "rayJobs.run=always" in notes and "no CRD" not in notes
    notes = release.install("rayJobs.run=always", flags=["--reuse-values"])
    assert new_flags() == ["--ray-jobs=always"] and "rayJobs" not in notes
    assert "rayServices.run=always" in notes
    notes = release.install("rayServices.run=always", flags=["--reuse-values"])
    assert new_flags() == ["--ray-jobs=always", "--ray-services=always"] and "KubeRay" not in notes


def test_the_release_with_its_crds_takes_at_most_half_of_a_secret(release):
    release.install("monitoring.dashboard.enabled=true")
    (secret,) = release.api.list(kinds.SECRET, "owner=helm")
    size = len(base64.b64decode(secret["data"]["release"]))
    print(f"the release takes {size} bytes")
    assert size < 2**19


def test_the_tenants_roles_last_as_long_as_one_release_has_them(new_release, api):
    first, second, admin = new_release(), new_release(), bound_user(api, "admin")
    second.name = first.name
    for release in (first, second):
        release.install(release.own_namespace, "rbac.tenantRoles=true")
    first.uninstall()
    assert not tenant_roles(first.api) and len(tenant_roles(second.api)) == 2
    until("the rules to be aggregated", lambda: may(api, admin, "create"))
    second.uninstall()
    until("the rules to be taken back", lambda: not may(api, admin, "get"))


@pytest.mark.parametrize(
    ("values", "count"), [((), 0), (("rbac.tenantRoles=true",), 2)], ids=["alone", "asked"]
)
def test_without_rbac_there_are_tenants_roles_only_if_asked_for(release, values, count):
    release.install("rbac.create=false", *values)
    assert len(tenant_roles(release.api)) == count


def test_the_plain_manifests_have_the_tenants_roles():
    objects = filter(None, yaml.safe_load_all(plain_manifests.PATH.read_text()))
    labels = {label for item in objects for label in item["metadata"].get("labels", ())}
    for role in ("view", "edit", "admin"):
        assert f"rbac.authorization.k8s.io/aggregate-to-{role}" in labels


def test_a_team_with_no_rights_outside_its_namespace_installs_and_upgrades(release, released_chart):
    release.hand_to_a_team()
    with pytest.raises(CommandError, match="forbidden"):
        release.install(release.own_namespace)
    release.install(release.own_namespace, OFF, chart=released_chart)
    for _ in range(2):
        assert "rbac.tenantRoles" in release.install(release.own_namespace, OFF)
    release.uninstall()
    release.install(release.own_namespace, OFF)


@pytest.mark.parametrize("namespaced", [False, True], ids=["everywhere", "namespaced"])
def test_turning_the_policy_off_removes_it_and_an_uninstall_leaves_it(release, namespaced):
    scope = (release.own_namespace,) * namespaced
    release.install(*scope)
    assert len(release.policy()) == 2
    release.install(*scope, OFF)
    assert release.policy() == []
    release.api.helm("rollback", release.name)
    release.uninstall()
    assert len(release.policy()) == 2
    release.install(*scope)


@pytest.mark.parametrize("flags", [(), ("--reuse-values",)], ids=["new values", "reused values"])
def test_the_released_charts_policy_is_removed_too(release, released_chart, flags):
    release.install(chart=released_chart)
    release.install(OFF, flags=flags)
    assert release.policy() == [] and len(tenant_roles(release.api)) == 2


def test_a_namespaced_release_says_how_to_remove_the_released_charts_policy(
    release, released_chart
):
    release.install(release.own_namespace, chart=released_chart)
    assert "admissionPolicy.remove=true" in release.install(release.own_namespace, OFF)
    release.install(release.own_namespace, OFF, "admissionPolicy.remove=true")
    assert release.policy() == []


def test_the_policy_stays_if_asked_to_or_if_it_is_another_releases(release):
    release.install()
    release.install(OFF, "admissionPolicy.remove=false")
    assert len(release.policy()) == 2
    owner = "meta.helm.sh/release-name=other"
    release.api.kubectl("annotate", "--overwrite", *release.policy(), owner)
    release.install(OFF)
    assert len(release.policy()) == 2


def test_an_operator_that_stops_after_an_uninstall_frees_its_lease(release, tmp_path):
    release.install(release.own_namespace)
    api, config = release.api, yaml.safe_load(Path(release.api.env["KUBECONFIG"]).read_text())
    config["users"][0]["user"] = {"token": api.kubectl("create", "token", release.name).strip()}
    (kubeconfig := tmp_path / "kubeconfig").write_text(yaml.safe_dump(config))
    flags = (f"--namespaces={api.namespace}", f"--lease={api.namespace}/{release.name}")
    operator = Operator(kubeconfig, *flags, "--listen-port=0").start()
    try:
        until("a leader", lambda: api.get(kinds.LEASE, release.name))
        release.uninstall()
        account = f"system:serviceaccount:{api.namespace}:{release.name}"
        until("its rights to end", lambda: not may(api, account, "list", "pods"))
        assert operator.terminate() == 0
    finally:
        operator.kill()
    assert not api.get(kinds.LEASE, release.name)["spec"].get("holderIdentity"), operator.log()
    assert api.get(kinds.SERVICE_ACCOUNT, release.name), "its token is cached for a moment only"
