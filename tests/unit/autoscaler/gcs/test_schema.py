"""Our schema beside the installed Ray's, and what we make of its messages. No Ray is started."""

import pytest
from google.protobuf.descriptor import FieldDescriptor
from ray._raylet import RAY_INTERNAL_NAMESPACE_PREFIX
from ray.core.generated import autoscaler_pb2 as theirs
from ray.core.generated import common_pb2, gcs_pb2, gcs_service_pb2, node_manager_pb2

from raytide.packing.demand import LabelRule, Shape
from raytide_autoscaler.gcs import decode, encode, schema
from raytide_autoscaler.plan.inventory.ray_state import NodeStatus
from tests.factories import cluster, group, pending_pod
from tests.unit.autoscaler.world import GPU_TASK, plan

GANG = "a" * 36


def wire_form(field):
    kind = FieldDescriptor.TYPE_INT32 if field.type == FieldDescriptor.TYPE_ENUM else field.type
    message = field.message_type
    entry = message and message.GetOptions().map_entry and list(map(wire_form, message.fields))
    return field.number, kind, field.is_repeated, message and message.name, entry


@pytest.mark.parametrize("name", schema.MESSAGES)
def test_each_of_our_fields_is_rays(name):
    ours = getattr(schema.messages, name).DESCRIPTOR.fields
    modules = (theirs, common_pb2, gcs_pb2, gcs_service_pb2, node_manager_pb2)
    homes = (*modules, gcs_service_pb2.GetAllActorInfoRequest)
    rays = next(getattr(m, name) for m in homes if hasattr(m, name)).DESCRIPTOR.fields_by_name
    assert [wire_form(field) for field in ours] == [wire_form(rays[field.name]) for field in ours]


def test_the_service_and_enums_are_rays():
    service = theirs.DESCRIPTOR.services_by_name["AutoscalerStateService"]
    assert service.full_name == schema.SERVICE
    assert all(theirs.NodeStatus.Value(status.name) == status.value for status in NodeStatus)
    assert schema.DRAIN_IF_IDLE == theirs.DRAIN_NODE_REASON_IDLE_TERMINATION
    assert schema.DRAIN_ANYWAY == theirs.DRAIN_NODE_REASON_PREEMPTION
    assert (
        gcs_service_pb2.DESCRIPTOR.services_by_name["JobInfoGcsService"].full_name
        == schema.JOB_SERVICE
    )
    services = gcs_service_pb2.DESCRIPTOR.services_by_name
    assert services["InternalKVGcsService"].full_name == schema.KV_SERVICE
    assert services["NodeInfoGcsService"].full_name == schema.NODE_SERVICE
    raylet = node_manager_pb2.DESCRIPTOR.services_by_name["NodeManagerService"]
    assert raylet.full_name == schema.RAYLET_SERVICE
    assert not raylet.methods_by_name["GetResourceLoad"].input_type.fields
    assert schema.INTERNAL_NAMESPACE_PREFIX == RAY_INTERNAL_NAMESPACE_PREFIX
    assert schema.ACTOR_ALIVE == gcs_pb2.ActorTableData.ALIVE
    assert schema.LABEL_IN == common_pb2.LABEL_OPERATOR_IN
    assert schema.LABEL_NOT_IN == common_pb2.LABEL_OPERATOR_NOT_IN


def test_the_state_request_cannot_carry_the_version_that_crashes_the_gcs():
    assert not schema.messages.GetClusterResourceStateRequest.DESCRIPTOR.fields


def test_demand_is_summed_by_shape_without_work_inside_placement_groups():
    state = theirs.ClusterResourceState()
    for bundle in ({"GPU": 0.1}, {"GPU": 0.1}, {f"GPU_group_0_{GANG}": 1}, {"my_group_a": 1}):
        state.pending_resource_requests.add(count=3, request={"resources_bundle": bundle})
    gang = state.pending_gang_resource_requests.add(details=f"{GANG}:STRICT_PACK|PENDING")
    bundle = gang.bundle_selectors.add().resource_requests.add(resources_bundle={"CPU": 1})
    bundle.label_selectors.add().label_constraints.add(
        label_key="z", operator=2, label_values=["a"]
    )

    ray = decode.ray_state(
        schema.messages.ClusterResourceState.FromString(state.SerializeToString())
    )

    assert ray.tasks == {Shape.of({"GPU": 0.1}): 6, Shape.of({"my_group_a": 1}): 3}
    assert (ray.gangs[0].id, ray.gangs[0].strategy) == (GANG, "STRICT_PACK")
    assert ray.gangs[0].bundles[0].selectors == ((LabelRule("z", ("a",), negated=True),),)


def test_only_work_that_no_group_fits_is_reported_as_infeasible():
    spec = cluster(group(replicas=2, maxReplicas=2))
    result = plan(spec, [pending_pod("a")], tasks={GPU_TASK: 9, Shape.of({"TPU": 1}): 1})
    state = theirs.AutoscalingState.FromString(encode.autoscaling_state(result).SerializeToString())
    assert [dict(r.resources_bundle) for r in state.infeasible_resource_requests] == [{"TPU": 1}]
    assert [instance.instance_id for instance in state.pending_instances] == ["a"]
    assert [request.count for request in state.pending_instance_requests] == [1]
