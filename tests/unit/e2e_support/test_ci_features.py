"""CI runs a test with real Ray for each feature that the README names, and the rest at night."""

import sys

import yaml

from e2e import commands, paths

# Each feature's test in e2e/scenarios. None may be slow, or need another project's program.
FEATURES = {
    "tasks from zero": "test_autoscaling.py::test_from_zero_each_task_starts_a_worker_of_its_kind",
    "actors from zero": (
        "test_autoscaling.py::test_actors_get_workers_and_a_busy_one_outlasts_the_idle_timeout"
    ),
    "placement groups from zero": (
        "test_autoscaling.py::test_a_placement_group_gets_workers_and_gives_them_back"
    ),
    "GPU slices": (
        "test_planning.py::test_a_selector_a_slice_and_a_whole_card_each_find_their_group"
    ),
    "GPU profiles": (
        "test_planning.py::test_the_gpu_field_asks_for_a_slice_in_the_terms_of_the_profile"
    ),
    "GPU fractions": (
        "test_gpu_fractions.py::test_raw_limits_give_a_quarter_that_no_whole_task_shares"
    ),
    "DRA": "test_dra.py::test_p12_a_group_scales_from_zero_and_leaves_no_claim_behind",
    "gangs": "test_gangs.py::test_two_clusters_that_hold_two_of_four_gpus_each_both_finish",
    "rolling updates": "test_rolling_update.py::test_with_the_sidecar_no_task_fails",
    "tokens and TLS": "test_security.py::test_a_client_needs_the_token_and_a_certificate",
    "Ray Train": "test_libraries.py::test_train_gets_two_gpus",
    "Ray Data": "test_libraries.py::test_data_goes_from_cpu_to_gpu[None]",
    "Ray Tune": "test_libraries.py::test_six_tune_trials_share_three_gpus",
    "Ray Serve": "test_libraries.py::test_serve_scales_from_zero_and_to_zero",
    "upgrades": "test_upgrade.py::test_no_pod_restarts_and_the_old_sidecar_still_scales",
    "RayJob": (
        "test_rayjobs.py::test_the_example_runs_gpu_work_from_zero_workers_and_leaves_no_gpu_held"
    ),
    "RayService": (
        "test_rayservice_rolling.py::test_the_example_gets_a_new_greeting_with_one_spare_gpu"
    ),
    "GPUPool": (
        "test_gpu_pool.py::test_p1_and_p8_an_idle_gpu_goes_to_another_team_and_then_to_a_plain_pod"
    ),
    "raytide why": "test_why.py::test_what_lies_inside_ray",
    "several teams": "test_teams.py::test_a_team_works_alone",
    "monitoring": "test_chain.py::test_the_charts_monitors_find_the_operator_the_sidecar_and_ray",
    "GCS fault tolerance": (
        "test_redis.py::test_a_detached_actor_survives_the_head_and_deletion_empties_redis"
    ),
    "older Ray": "test_older_ray.py::test_it_scales_from_zero_and_back_under_its_own_autoscaler",
    "restarts of both programs": (
        "test_interruptions.py::"
        "test_killing_both_programs_in_a_scale_up_neither_doubles_nor_loses_a_pod"
    ),
    # In these two, the test stands in for the other project.
    "adoption from KubeRay": (
        "test_rolling_update.py::test_pods_that_lack_raytides_hashes_are_adopted_and_not_replaced"
    ),
    "Kueue": "test_why.py::test_a_worker_that_waits_in_a_queue",
}


def test_each_feature_has_a_scenario_that_is_not_slow(monkeypatch):
    monkeypatch.delenv("PYTEST_ADDOPTS", raising=False)
    options = ("--collect-only", "--quiet", "-m", "not slow", "e2e/scenarios")
    listing = commands.run(sys.executable, "-m", "pytest", *options, cwd=paths.ROOT)
    selected = {line.removeprefix("e2e/scenarios/") for line in listing.splitlines()}

    assert {feature: test for feature, test in FEATURES.items() if test not in selected} == {}


def test_the_workflow_runs_the_slow_tests_every_night():
    workflow = yaml.safe_load((paths.ROOT / ".github" / "workflows" / "test.yaml").read_text())
    (schedule,) = workflow[True]["schedule"]  # YAML reads the key `on` as True
    step = workflow["jobs"]["kind"]["steps"][-1]

    assert schedule["cron"].endswith(" * * *")
    assert step["run"].startswith("make test") and "$SLOW" in step["run"]
    assert "github.event_name == 'schedule' && '--slow'" in step["env"]["SLOW"]
