"""The part of Ray's autoscaler protocol that we use. A test compares it with Ray's own."""

from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

_Field = descriptor_pb2.FieldDescriptorProto

SERVICE = "ray.rpc.autoscaler.AutoscalerStateService"
ACTOR_SERVICE = "ray.rpc.ActorInfoGcsService"
JOB_SERVICE = "ray.rpc.JobInfoGcsService"
KV_SERVICE = "ray.rpc.InternalKVGcsService"
NODE_SERVICE = "ray.rpc.NodeInfoGcsService"
RAYLET_SERVICE = "ray.rpc.NodeManagerService"

# Enums travel as int32. `*` marks a repeated field, and `{}` a map from strings.
MESSAGES: dict[str, dict[str, tuple[int, str]]] = {
    # It has a field, for the last version seen. A value that is too high crashes the GCS.
    "GetClusterResourceStateRequest": {},
    "GetClusterResourceStateReply": {"cluster_resource_state": (1, "ClusterResourceState")},
    "ClusterResourceState": {
        "last_seen_autoscaler_state_version": (2, "int64"),
        "node_states": (3, "*NodeState"),
        "pending_resource_requests": (4, "*ResourceRequestByCount"),
        "pending_gang_resource_requests": (5, "*GangResourceRequest"),
        "cluster_resource_constraints": (6, "*ClusterResourceConstraint"),
    },
    "NodeState": {
        "node_id": (1, "bytes"),
        "instance_id": (2, "string"),
        "available_resources": (4, "{}double"),
        "total_resources": (5, "{}double"),
        "dynamic_labels": (6, "{}string"),
        "status": (8, "int32"),
        "idle_duration_ms": (9, "int64"),
        "node_activity": (12, "*string"),
        "labels": (13, "{}string"),
    },
    "ResourceRequestByCount": {"request": (1, "ResourceRequest"), "count": (2, "int64")},
    "ResourceRequest": {
        "resources_bundle": (1, "{}double"),
        "label_selectors": (3, "*LabelSelector"),
    },
    "LabelSelector": {"label_constraints": (1, "*LabelSelectorConstraint")},
    "LabelSelectorConstraint": {
        "label_key": (1, "string"),
        "operator": (2, "int32"),
        "label_values": (3, "*string"),
    },
    "GangResourceRequest": {
        "requests": (1, "*ResourceRequest"),
        "details": (2, "string"),
        "bundle_selectors": (3, "*BundleSelector"),
    },
    "BundleSelector": {"resource_requests": (1, "*ResourceRequest")},
    "ClusterResourceConstraint": {"resource_requests": (1, "*ResourceRequestByCount")},
    "GetAllNodeInfoRequest": {},
    "GetAllNodeInfoReply": {"node_info_list": (2, "*GcsNodeInfo")},
    "GcsNodeInfo": {
        "node_id": (1, "bytes"),
        "node_manager_address": (2, "string"),
        "node_manager_port": (5, "int32"),
    },
    "GetResourceLoadReply": {"resources": (1, "ResourcesData")},
    "ResourcesData": {
        "node_id": (1, "bytes"),
        "resources_available": (2, "{}double"),
        "resources_total": (4, "{}double"),
        "resource_load_by_shape": (7, "ResourceLoad"),
        "idle_duration_ms": (15, "int64"),
        "is_draining": (16, "bool"),
    },
    "ResourceLoad": {"resource_demands": (1, "*ResourceDemand")},
    "ResourceDemand": {
        "shape": (1, "{}double"),
        "num_ready_requests_queued": (2, "uint64"),
        "num_infeasible_requests_queued": (3, "uint64"),
        "backlog_size": (4, "int64"),
        "label_selectors": (5, "*LabelSelector"),
    },
    "DrainNodeRequest": {
        "node_id": (1, "bytes"),
        "reason": (2, "int32"),
        "reason_message": (3, "string"),
        "deadline_timestamp_ms": (4, "int64"),
    },
    "DrainNodeReply": {"is_accepted": (1, "bool"), "rejection_reason_message": (2, "string")},
    "ResizeRayletResourceInstancesRequest": {"node_id": (1, "bytes"), "resources": (2, "{}double")},
    "ResizeRayletResourceInstancesReply": {},
    "ReportAutoscalingStateRequest": {"autoscaling_state": (1, "AutoscalingState")},
    "ReportAutoscalingStateReply": {},
    "AutoscalingState": {
        "autoscaler_state_version": (2, "int64"),
        "pending_instance_requests": (3, "*PendingInstanceRequest"),
        "infeasible_resource_requests": (4, "*ResourceRequest"),
        "pending_instances": (7, "*PendingInstance"),
    },
    "PendingInstanceRequest": {"ray_node_type_name": (2, "string"), "count": (3, "int32")},
    "PendingInstance": {
        "ray_node_type_name": (2, "string"),
        "instance_id": (3, "string"),
        "ip_address": (4, "string"),
        "details": (5, "string"),
    },
    "ReportClusterConfigRequest": {"cluster_config": (1, "ClusterConfig")},
    "ReportClusterConfigReply": {},
    "ClusterConfig": {},
    "GetAllJobInfoRequest": {
        "job_or_submission_id": (2, "string"),
        "skip_submission_job_info_field": (3, "bool"),
        "skip_is_running_tasks_field": (4, "bool"),
    },
    "GetAllJobInfoReply": {"status": (1, "GcsStatus"), "job_info_list": (2, "*JobTableData")},
    "GcsStatus": {"code": (1, "int32"), "message": (2, "string")},
    "JobTableData": {
        "job_id": (1, "bytes"),
        "is_dead": (2, "bool"),
        "config": (6, "JobConfig"),
        "end_time": (8, "uint64"),
    },
    "GetAllActorInfoRequest": {"limit": (2, "int64"), "filters": (3, "Filters")},
    "Filters": {"state": (3, "int32")},
    "GetAllActorInfoReply": {"actor_table_data": (2, "*ActorTableData")},
    "ActorTableData": {
        "job_id": (4, "bytes"),
        "is_detached": (11, "bool"),
        "name": (12, "string"),
        "function_descriptor": (17, "FunctionDescriptor"),
        "start_time": (20, "uint64"),
        "serialized_runtime_env": (22, "string"),
        "class_name": (23, "string"),
        "node_id": (29, "bytes"),
        "placement_group_id": (30, "bytes"),
        "repr_name": (31, "string"),
    },
    "FunctionDescriptor": {"python_function_descriptor": (2, "PythonFunctionDescriptor")},
    "PythonFunctionDescriptor": {"module_name": (1, "string")},
    "InternalKVGetRequest": {"key": (1, "bytes"), "namespace": (2, "bytes")},
    "InternalKVGetReply": {"value": (2, "bytes")},
    "InternalKVPutRequest": {
        "key": (1, "bytes"),
        "value": (2, "bytes"),
        "overwrite": (3, "bool"),
        "namespace": (4, "bytes"),
    },
    "InternalKVPutReply": {"status": (1, "GcsStatus")},
    "JobConfig": {"ray_namespace": (5, "string"), "metadata": (6, "{}string")},
}

LABEL_IN, LABEL_NOT_IN = 1, 2
DRAIN_IF_IDLE, DRAIN_ANYWAY = 1, 2
ACTOR_ALIVE = 2
INTERNAL_NAMESPACE_PREFIX = "_ray_internal_"
SUBMISSION_ID_KEY = "job_submission_id"
# Tune sets this variable in the runtime environment of every trial.
TUNES_VARIABLE = "PL_DISABLE_FORK"


def build_messages(
    package: str, table: Mapping[str, Mapping[str, tuple[int, str]]]
) -> SimpleNamespace:
    """Returns a message class for each entry of `table`, whose fields are name: (number, type)."""
    file = descriptor_pb2.FileDescriptorProto(name=package, package=package, syntax="proto3")
    for message_name, fields in table.items():
        message = file.message_type.add(name=message_name)
        for name, (number, kind) in fields.items():
            if kind.startswith("{}"):
                entry = message.nested_type.add(name=f"{name.title().replace('_', '')}Entry")
                entry.options.map_entry = True
                _add_field(entry, "key", 1, "string")
                _add_field(entry, "value", 2, kind.removeprefix("{}"))
                kind = f"*{entry.name}"
            _add_field(message, name, number, kind)
    pool = descriptor_pool.DescriptorPool()
    built = pool.AddSerializedFile(file.SerializeToString()).message_types_by_name
    return SimpleNamespace(**{name: message_factory.GetMessageClass(built[name]) for name in table})


def _add_field(message: descriptor_pb2.DescriptorProto, name: str, number: int, kind: str) -> None:
    label = _Field.LABEL_REPEATED if kind.startswith("*") else _Field.LABEL_OPTIONAL
    field = message.field.add(name=name, number=number, label=label)
    kind = kind.removeprefix("*")
    if kind.islower():
        field.type = _Field.Type.Value(f"TYPE_{kind.upper()}")
    else:
        field.type, field.type_name = _Field.TYPE_MESSAGE, kind


# Built from the table, so that no generated code ties us to one protobuf runtime.
messages: Any = build_messages("raytide.gcs", MESSAGES)
