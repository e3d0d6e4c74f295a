"""Declares protobuf messages from a table, so that no protobuf compiler is needed."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory


def declare(
    package: str, messages: Mapping[str, Sequence[tuple[str, str]]]
) -> Callable[[str], Any]:
    """Returns a function that gives each message's class. Fields are (type, name), from 1."""
    file = descriptor_pb2.FileDescriptorProto(name="api.proto", package=package, syntax="proto3")
    for message_name, fields in messages.items():
        message = file.message_type.add(name=message_name)
        for number, (kind, name) in enumerate(fields, start=1):
            field = message.field.add(name=name, number=number)
            field.label = field.LABEL_REPEATED if kind.endswith("[]") else field.LABEL_OPTIONAL
            if kind.startswith("string"):
                field.type = field.TYPE_STRING
            else:
                field.type = field.TYPE_MESSAGE
                field.type_name = f".{package}.{kind.removesuffix('[]')}"
    pool = descriptor_pool.DescriptorPool()
    pool.AddSerializedFile(file.SerializeToString())
    return lambda name: message_factory.GetMessageClass(
        pool.FindMessageTypeByName(f"{package}.{name}")
    )
