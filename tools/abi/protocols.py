"""Describes the .proto files, as protoc reads them."""

import tempfile
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2

from baseline import Description, Entry
from compiler import headers_in, output_of

Field = descriptor_pb2.FieldDescriptorProto


def describe_field(field: Any, message: Any) -> str:
    text = field.type_name.lstrip(".") or Field.Type.Name(field.type).removeprefix("TYPE_").lower()
    if field.label == Field.LABEL_REPEATED:
        text = f"repeated {text}"
    elif field.proto3_optional:
        text = f"optional {text}"
    elif field.HasField("oneof_index"):
        text = f"{text} in {message.oneof_decl[field.oneof_index].name}"
    return f"{text} = {field.number}"


def describe_call(call: Any) -> str:
    def side(streams: bool, name: str) -> str:
        return ("stream " if streams else "") + name.lstrip(".")

    request = side(call.client_streaming, call.input_type)
    return f"{request} -> {side(call.server_streaming, call.output_type)}"


def describe_scope(scope: str, messages: Any, enums: Any) -> Description:
    description = {
        f"enum {scope}.{enum.name}": Entry("", {one.name: str(one.number) for one in enum.value})
        for enum in enums
    }
    for message in messages:
        name = f"{scope}.{message.name}"
        fields = {field.name: describe_field(field, message) for field in message.field}
        description[f"message {name}"] = Entry("", fields)
        description |= describe_scope(name, message.nested_type, message.enum_type)
    return description


def describe_protocols(interfaces: Path) -> Description:
    root = interfaces / "proto"
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "descriptors"
        output_of("protoc", "-I.", f"-o{output}", *headers_in(root, ".proto"), folder=root)
        files = descriptor_pb2.FileDescriptorSet.FromString(output.read_bytes()).file

    description: Description = {}
    for file in files:
        description |= describe_scope(file.package, file.message_type, file.enum_type)
        for service in file.service:
            calls = {call.name: describe_call(call) for call in service.method}
            description[f"service {file.package}.{service.name}"] = Entry("", calls)
    return description
