"""The part of the kubelet's device plugin API (v1beta1) that the plugin uses."""

from e2e.fake_gpu.messages import declare

VERSION = "v1beta1"
SOCKET_FOLDER = "/var/lib/kubelet/device-plugins"
KUBELET_SOCKET = "kubelet.sock"
REGISTER = f"/{VERSION}.Registration/Register"
PLUGIN_SERVICE = f"{VERSION}.DevicePlugin"

_MESSAGES = {
    "Empty": [],
    "DevicePluginOptions": [],
    "RegisterRequest": [("string", "version"), ("string", "endpoint"), ("string", "resource_name")],
    "Device": [("string", "ID"), ("string", "health")],
    "ListAndWatchResponse": [("Device[]", "devices")],
    "ContainerAllocateRequest": [("string[]", "devices_ids")],
    "AllocateRequest": [("ContainerAllocateRequest[]", "container_requests")],
    "Variable": [("string", "key"), ("string", "value")],  # on the wire, an entry of a map
    "ContainerAllocateResponse": [("Variable[]", "envs")],
    "AllocateResponse": [("ContainerAllocateResponse[]", "container_responses")],
}


_message_class = declare(VERSION, _MESSAGES)

AllocateRequest = _message_class("AllocateRequest")
AllocateResponse = _message_class("AllocateResponse")
DevicePluginOptions = _message_class("DevicePluginOptions")
Empty = _message_class("Empty")
ListAndWatchResponse = _message_class("ListAndWatchResponse")
RegisterRequest = _message_class("RegisterRequest")
