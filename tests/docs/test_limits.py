"""Checks the table in docs/limits.md against the constants that enforce the limits."""

from e2e import paths
from raytide.api.gpupool import spec as pool
from raytide.api.gpupool import status as pool_status
from raytide.api.raycluster import extension_fields, groups
from raytide.api.raycluster import spec_limits as spec
from raytide.api.raycluster.groups import MAX_PODS
from raytide.api.raycluster.spec import MAX_NAME_LENGTH
from raytide.api.raycronjob import schedule
from raytide.api.raycronjob import spec as cron_spec
from raytide.api.raycronjob import status as cron_status
from raytide.api.rayjob import deletion
from raytide.api.rayjob import spec as job_spec
from raytide.build.schedulers import volcano
from raytide.kube import events, transport
from raytide.meta import limits, quantity, shell, times, yaml_text
from raytide.packing.solver import limits as planner
from raytide.pods import requests
from raytide.pods.limit_ranges import MAX_LIMIT_RANGES
from raytide.pool.constraints import MAX_CONSTRAINT_VALUES
from raytide.pool.reclaim import MAX_GANG_SIGNATURES
from raytide.protocol import agent, gangs, report, request_limits, serve
from raytide.validation import raycronjob, rayjob, rayservice, serve_config
from raytide_agent import dashboard
from raytide_agent.serve import details
from raytide_autoscaler.gcs import client, demand, raylets, trim
from raytide_autoscaler.gcs.reader import MAX_RAYLETS
from raytide_cli.commands.simulate import MAX_POOL_GPUS
from raytide_cli.manifests import documents, nodes, reader
from raytide_cli.planning import demand_file
from raytide_cli.simulation import trace
from raytide_operator.controllers.gpupool.plan.accounts import LISTED_PER_NAMESPACE
from raytide_operator.controllers.raycluster import gauges, namespace_backoff
from raytide_operator.controllers.raycronjob import gauges as cron_gauges
from raytide_operator.controllers.rayjob import gauges as job_gauges
from raytide_operator.controllers.rayservice.plan.rolling import steps
from raytide_operator.runtime import (
    budget,
    fair_reflector,
    object_store,
    queue,
    rate_limiter,
)


def size(count):
    """Formats a number of bytes as the table does, in MiB or KiB."""
    return f"{count // 2**20} MiB" if count >= 2**20 else f"{count // 2**10} KiB"


def cell(*figures):
    """Formats figures as one cell of the table, such as "1,000, 2 and 3"."""
    *first, last = (f if isinstance(f, str) else f"{int(f):,}" for f in figures)
    return f"{', '.join(first)} and {last}" if first else last


ROWS = [
    cell(limits.MAX_DEPTH),
    cell(limits.MAX_VALUES),
    cell(MAX_NAME_LENGTH),
    cell(limits.MAX_WORKER_GROUPS),
    size(spec.MAX_SPEC_BYTES),
    cell(spec.MAX_SPEC_VALUES),
    cell(size(spec.MAX_OBJECT_BYTES), limits.MAX_VALUES) + " values",
    cell(*spec.CONTAINERS[1:]),
    cell(*spec.RESOURCES[1:]),
    cell(spec.PORTS.in_one),
    cell(*spec.START_PARAMS[1:]),
    cell(size(shell.MAX_VALUE_LENGTH), size(spec.MAX_START_PARAMS_LENGTH)),
    cell(quantity.MAX_LENGTH, quantity.MAX_EXPONENT),
    cell(groups.MAX_PODS_PER_GROUP, MAX_PODS),
    cell(extension_fields.MAX_VALUES),
    cell(gangs.MAX_GANG_REQUESTS),
    cell(volcano.MAX_ANNOTATIONS, size(volcano.MAX_ANNOTATION_BYTES)),
    cell(requests.MAX_GANG_RESOURCES),
    cell(times.MAX_LENGTH),
    cell(job_spec.MAX_NAME_LENGTH, rayjob.MAX_JOB_ID_LENGTH),
    cell(
        *map(
            size,
            (
                rayjob.MAX_ENTRYPOINT_BYTES,
                rayjob.MAX_METADATA_BYTES,
                rayjob.MAX_RESOURCES_BYTES,
                rayjob.MAX_TEMPLATE_BYTES,
            ),
        )
    ),
    cell(size(yaml_text.MAX_BYTES), yaml_text.MAX_VALUES),
    cell(deletion.MAX_RULES),
    cell(cron_spec.MAX_NAME_LENGTH, schedule.MAX_LENGTH, size(raycronjob.MAX_JOB_METADATA_BYTES)),
    cell(cron_status.MAX_ACTIVE),
    cell(job_spec.MAX_NAME_LENGTH, size(rayservice.MAX_SERVICE_BYTES)),
    cell(size(yaml_text.MAX_BYTES), yaml_text.MAX_VALUES, serve_config.MAX_DEPTH),
    cell(serve.MAX_APPLICATIONS, serve_config.MAX_NAME_LENGTH, serve.MAX_REPLICAS),
    cell(steps.MOST_DEPLOYMENTS, steps.MAX_EFFORT),
    cell(pool.MAX_SHARES, pool.MAX_SHARE_NAMESPACES, pool.MAX_TERMS),
    cell(pool_status.MAX_NAMESPACES, pool_status.MAX_LISTED, LISTED_PER_NAMESPACE),
    cell(MAX_CONSTRAINT_VALUES, MAX_GANG_SIGNATURES),
    cell(size(agent.MAX_SERVE_REPORT_BYTES), agent.MAX_SERVE_REPORT_VALUES),
    cell(serve.MAX_APPLICATIONS, serve.MAX_DEPLOYMENTS, serve.MAX_PODS),
    cell(serve.MAX_RESOURCES, serve.MAX_BUNDLES),
    cell(details.MAX_MESSAGES, details.MAX_MESSAGE_LENGTH),
    cell(
        size(details.MAX_APPLICATIONS_BYTES),
        details.MAX_APPLICATIONS_VALUES,
        size(dashboard.MAX_REPLY_BYTES),
    ),
    cell(size(agent.MAX_REPORT_BYTES), agent.MAX_REPORT_VALUES),
    cell(agent.MAX_MESSAGE_LENGTH),
    cell(requests.MAX_RESOURCES),
    cell(size(report.MAX_REPORT_BYTES), report.MAX_REPORT_VALUES, report.MAX_ENTRIES),
    cell(events.MAX_EVENTS, size(events.MAX_EVENT_BYTES)),
    cell(request_limits.MAX_WORKERS_TO_DELETE),
    cell(size(request_limits.MAX_LIST_BYTES), size(request_limits.MAX_GANG_BYTES)),
    size(client.MAX_STATE_BYTES),
    cell(*(size(count) for _, count in trim.MAX_DEMAND_BYTES.values())),
    cell(demand.MAX_REQUESTS_READ),
    cell(MAX_RAYLETS, size(raylets.MAX_LOAD_BYTES), size(raylets.MAX_TOTAL_LOAD_BYTES)),
    cell(planner.MAX_SHAPES, planner.MAX_PLACEMENT_GROUPS, planner.MAX_RESOURCE_NAMES),
    cell(planner.MAX_BUNDLES),
    cell(
        planner.MAX_RESOURCES_PER_SHAPE,
        planner.MAX_SELECTORS_PER_SHAPE,
        planner.MAX_LABEL_VALUES_PER_SHAPE,
    ),
    cell(size(nodes.MAX_BYTES), nodes.MAX_VALUES, nodes.MAX_COLLECTIONS, nodes.MAX_DOCUMENTS),
    cell(documents.MAX_KEY_LENGTH),
    cell(reader.MAX_CLUSTERS, reader.MAX_GROUPS),
    cell(demand_file.MAX_DEMAND_VALUES, demand_file.MAX_ENTRIES, demand_file.MAX_TASKS_PER_ENTRY),
    cell(size(trace.MAX_BYTES), trace.MAX_CLUSTERS, trace.MAX_GPUS, MAX_POOL_GPUS),
    cell(budget.WRITES_PER_RECONCILE, budget.SECONDS_PER_RECONCILE),
    f"{queue.CLUSTER_CPU_SHARE:.0%}",
    f"{rate_limiter.NAMESPACE_CPU_SHARE:.0%}",
    f"{rate_limiter.NAMESPACE_CPU_SHARE:.0%} and {fair_reflector.FREE_READ_SECONDS * 1000:g} ms",
    f"{queue.WORKER_SHARE:.0%}",
    cell(namespace_backoff.FAILURES_AT_ONCE, 1 / namespace_backoff.SECONDS_PER_FAILURE),
    cell(transport.CALLS_PER_NAMESPACE),
    cell(MAX_LIMIT_RANGES),
    cell(gauges.MAX_GROUPS_PER_NAMESPACE),
    cell(job_gauges.MAX_JOBS_PER_NAMESPACE, cron_gauges.MAX_CRON_JOBS_PER_NAMESPACE),
    size(object_store.CACHE_BYTES_PER_NAMESPACE),
]


def test_each_row_states_the_limit_that_the_code_enforces():
    lines = (paths.ROOT / "docs" / "limits.md").read_text().splitlines()
    table = [line.split("|") for line in lines if line.startswith("|")][2:]
    assert [row[3].strip() for row in table] == ROWS
