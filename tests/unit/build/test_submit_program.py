"""The submitter's program, run against a stand-in for Ray's client."""

import json
import os
import signal
import sys
from types import SimpleNamespace

import pytest

from raytide.build.rayjob.submit_program import PROGRAM


class Client:
    def __init__(self, version, *, has_job=False):
        self.submitted, self._version, self._has_job = [], version, has_job

    def _do_request(self, method, path):
        is_unknown = path.startswith("/api/jobs/") and not (self._has_job or self.submitted)
        return SimpleNamespace(
            status_code=404 if is_unknown else 200,
            text='{"node_id": "4f2a"}',
            json=lambda: self._version | {"status": "SUCCEEDED"},
            raise_for_status=lambda: None,
        )

    def submit_job(self, **request):
        self.submitted.append(request)

    def get_job_logs(self, job_id):
        return "the log\n"


@pytest.fixture
def run(monkeypatch):
    def run(client, session, entrypoint="true", **variables):
        sdk = SimpleNamespace(JobSubmissionClient=lambda address: client)
        monkeypatch.setitem(sys.modules, "ray", SimpleNamespace())
        monkeypatch.setitem(sys.modules, "ray.job_submission", sdk)
        data = ({"submission_id": "id"}, list(variables), session)
        monkeypatch.setattr(sys, "argv", ["-c", entrypoint, *map(json.dumps, data)])
        monkeypatch.setattr(os, "environ", variables | {"RAY_DASHBOARD_ADDRESS": "head:8265"})
        monkeypatch.setattr(signal, "signal", lambda number, handler: None)
        exec(PROGRAM, {})
        return client.submitted

    return run


@pytest.mark.parametrize(("version", "session"), [({"session_name": "a"}, "a"), ({}, "head_4f2a")])
def test_it_submits_only_to_the_session_that_it_was_made_for(run, version, session):
    assert len(run(Client(version), session)) == 1
    restarted = Client(version)
    with pytest.raises(SystemExit, match="restarted"):
        run(restarted, f"{session}0")
    assert not restarted.submitted


def test_it_only_prints_the_log_of_a_job_that_ray_has(run, capsys):
    assert run(Client({"session_name": "a"}, has_job=True), "a") == []
    assert capsys.readouterr().out == "the log\n"


def test_each_form_of_reference_gets_the_submitters_variable(run):
    entrypoint = 'run $A "${B:-none}" $(C) $(date)'
    (request,) = run(Client({"session_name": "a"}), "a", entrypoint, A="1", B="2; 3", C="4")
    assert request["entrypoint"] == 'run $A "${B:-none}" 4 $(date)'
    assert request["runtime_env"] == {"env_vars": {"A": "1", "B": "2; 3"}}
