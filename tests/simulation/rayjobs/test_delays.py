"""Jobs that meet a lasting refusal, a missing worker, or a Pod that is slow to start."""

from raytide.kube.errors import ApiError
from raytide.meta import kinds
from tests.simulation import links
from tests.simulation.rayjobs.scenarios import CLEAN_UP, INTERACTIVE, apply
from tests.simulation.rayjobs.world import NEVER_ENDS, ON_SHARED, JobWorld, cluster_spec


def warnings(world):
    return {event["reason"] for event in world.api.all(kinds.EVENT) if event["type"] == "Warning"}


def test_an_agent_whose_token_is_refused_gets_a_new_one_and_stops_no_driver(monkeypatch):
    world = JobWorld()
    world.add_shared_cluster()
    job = world.add_job(NEVER_ENDS, **ON_SHARED).wait_until_running()

    def tokens():
        return {secret["metadata"]["uid"] for secret in world.api.all(kinds.SECRET)}

    first, send = tokens(), links.ApiLink.send

    async def refuse_the_first_token(link, request, answer):
        if link._account and not tokens() - first:
            raise ApiError(401, "Unauthorized")
        return await send(link, request, answer)

    monkeypatch.setattr(links.ApiLink, "send", refuse_the_first_token)
    world.run(300)
    assert tokens() - first and "AgentSilent" in warnings(world)
    assert job.status.condition("AgentReady").status == "True"
    assert job.state == "Running" and job.runs[0].is_running


def test_a_running_cluster_takes_jobs_while_it_lacks_a_worker():
    world = JobWorld()
    world.add_shared_cluster(workers=2)
    world.run(20)
    world.kubelet.gpus = 1
    next(pod for pod in world.kubelet.pods.values() if pod.node_type == "worker").vanish()
    world.run(5)
    assert world.add_job(**ON_SHARED).wait().state == "Complete"


def test_two_short_errors_far_apart_do_not_add_up_to_a_lasting_one():
    world = JobWorld()
    world.kubelet.gpus = 1
    job = world.add_job(rayClusterSpec=cluster_spec(2), startErrorDeadlineSeconds=60, **CLEAN_UP)
    for seconds in (15, 220):
        world.run(seconds)
        next(pod for pod in job.pods("worker") if pod.bound_at).containers[0].process.exit(1)
    world.run(5)
    assert job.state == "Initializing"


def test_a_head_without_gpus_waits_for_a_submitter_that_starts_late():
    world = JobWorld()
    world.kubelet.start_delay = lambda pod: 0 if pod.node_type else 100
    job = world.add_job(**CLEAN_UP).wait_until_running()
    world.run(60)
    assert job.pods("head") and not world.kubelet.gpus_held
    assert job.wait().state == "Complete" and any(job.logs) and not warnings(world)


def test_a_log_that_is_given_up_leaves_a_warning():
    world = JobWorld()
    world.kubelet.start_delay = lambda pod: 0 if pod.node_type else 1000
    job = world.add_job(**CLEAN_UP)
    world.run(400)
    assert job.state == "Complete" and warnings(world) == {"LogNotCopied"}


def test_a_users_own_client_has_time_to_read_the_end_of_the_log():
    world = JobWorld()
    job = apply(world, **INTERACTIVE, **CLEAN_UP).wait_until_running()
    job.wait(lambda: job.status.job_status == "SUCCEEDED")
    world.run(8)
    assert job.state == "Running" and not world.kubelet.gpus_held
    world.run(3)
    assert job.state == "Complete" and not warnings(world)
