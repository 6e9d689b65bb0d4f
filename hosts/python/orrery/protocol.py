"""Builds the service's message classes from what the host says of itself.

Code from protoc would need a build step, is tied to the version of protobuf that made it, and can
fall behind the host. Asking the host's reflection service costs one call at connection.
"""

from collections.abc import Callable
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

SERVICE = "orrery.inspection.v1.Inspector"
REFLECTION = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"


def message_class(descriptor: Any) -> Any:
    if hasattr(message_factory, "GetMessageClass"):
        return message_factory.GetMessageClass(descriptor)
    # Before protobuf 4.22.
    return message_factory.MessageFactory(descriptor.file.pool).GetPrototype(descriptor)


def reflection_messages() -> tuple[Any, Any]:
    """The request and the reply of gRPC's reflection protocol, with only the fields used here."""
    file = descriptor_pb2.FileDescriptorProto(name="reflection.proto", syntax="proto3")
    field = descriptor_pb2.FieldDescriptorProto
    one, many = field.LABEL_OPTIONAL, field.LABEL_REPEATED
    file.message_type.add(name="Request").field.add(
        name="file_containing_symbol", number=4, label=one, type=field.TYPE_STRING
    )
    file.message_type.add(name="Files").field.add(
        name="files", number=1, label=many, type=field.TYPE_BYTES
    )
    file.message_type.add(name="Reply").field.add(
        name="found", number=4, label=one, type=field.TYPE_MESSAGE, type_name=".Files"
    )
    pool = descriptor_pool.DescriptorPool()
    pool.AddSerializedFile(file.SerializeToString())
    request, reply = (pool.FindMessageTypeByName(name) for name in ("Request", "Reply"))
    return message_class(request), message_class(reply)


def describe_service(ask: Callable[[bytes], bytes]) -> Any:
    """The service's descriptor, or None if the server lacks it. `ask` calls REFLECTION once."""
    request, reply = reflection_messages()
    answer = reply.FromString(ask(request(file_containing_symbol=SERVICE).SerializeToString()))
    files = [descriptor_pb2.FileDescriptorProto.FromString(data) for data in answer.found.files]
    if not files:
        return None

    pool = descriptor_pool.DescriptorPool()
    waiting = {file.name: file for file in files}

    def add_after_its_imports(name: str) -> None:
        if (file := waiting.pop(name, None)) is not None:
            for imported in file.dependency:
                add_after_its_imports(imported)
            pool.AddSerializedFile(file.SerializeToString())

    for file in files:
        add_after_its_imports(file.name)
    return pool.FindServiceByName(SERVICE)
