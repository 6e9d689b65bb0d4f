"""A gRPC channel to one host, on which calls are made by name."""

import contextlib
import ipaddress
import re
import urllib.parse
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import grpc

from . import errors, protocol
from .values import Message

ERRORS: Mapping[str, type[errors.OrreryError]] = {
    "INVALID_ARGUMENT": errors.InvalidRequest,
    "RESOURCE_EXHAUSTED": errors.InvalidRequest,
    "NOT_FOUND": errors.NotFound,
    "ABORTED": errors.Fault,
    "UNAUTHENTICATED": errors.Unauthenticated,
    "PERMISSION_DENIED": errors.ReadOnly,
    "DEADLINE_EXCEEDED": errors.Timeout,
}

# What a host with TLS does to a client without.
HUNG_UP = re.compile("failed to connect.*(Socket closed|reset by peer)")


def with_host(address: str) -> str:
    """As for the host itself, ":PORT" and "localhost:PORT" mean 127.0.0.1."""
    if address.startswith("unix:"):
        return address
    parts = re.fullmatch(r"(\[.*\]|[^:/ ]*):([0-9]+)", address)
    if parts is None or int(parts[2]) > 65535:
        raise ValueError(f'"{address}" is not an address; write HOST:PORT or unix:PATH')
    return f"127.0.0.1:{parts[2]}" if parts[1] in ("", "localhost") else address


def metadata_for(token: str | None) -> list[tuple[str, str]]:
    """gRPC's own error for a bad token would print it."""
    if not token:
        return []
    if not re.fullmatch(r"[!-~]+", token.strip()):
        raise ValueError("a token is one word of printable ASCII")
    return [("authorization", f"Bearer {token.strip()}")]


def is_local(address: str) -> bool:
    if address.startswith("unix:"):
        return True
    try:
        return ipaddress.ip_address(address.rpartition(":")[0].strip("[]")).is_loopback
    except ValueError:
        return False


def open_channel(address: str, trusted: bytes | None) -> Any:
    """Another machine is only ever reached with TLS, so a token never travels in the clear."""
    name, address = address.rpartition(":")[0], with_host(address)
    if address.startswith("unix:"):
        address = urllib.parse.quote(address, safe=":/")
    options: list[tuple[str, object]] = [
        ("grpc.enable_http_proxy", int(not is_local(address))),
        ("grpc.use_local_subchannel_pool", 1),
        ("grpc.max_receive_message_length", 256 << 20),
    ]
    if trusted is None and is_local(address):
        return grpc.insecure_channel(address, options)
    if name == "localhost":
        options.append(("grpc.ssl_target_name_override", name))
    return grpc.secure_channel(address, grpc.ssl_channel_credentials(trusted), options)


class Connection:
    """Requests are given as dicts of their fields. Any number of threads may call at once."""

    def __init__(
        self, address: str, token: str | None, trusted: bytes | None, timeout: float | None
    ) -> None:
        address = address.strip().removeprefix("grpc://")
        self.address = with_host(address)
        self.timeout = timeout
        self._metadata = metadata_for(token)
        self._channel = open_channel(address, trusted)
        self._closed = False
        try:
            self._classes = self._learn_classes()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._closed = True
        self._channel.close()

    def call(self, method: str, fields: Mapping[str, object], timeout: float | None) -> Message:
        request, call = self._prepare(self._channel.unary_unary, method)
        with self.translating_errors():
            return call(request(**fields), metadata=self._metadata, timeout=timeout)

    def upload(self, method: str, parts: Iterable[Mapping[str, object]]) -> Message:
        request, call = self._prepare(self._channel.stream_unary, method)
        requests = [request(**fields) for fields in parts]
        with self.translating_errors():
            return call(iter(requests), metadata=self._metadata, timeout=self.timeout)

    def open_stream(self, method: str, fields: Mapping[str, object], timeout: float | None) -> Any:
        """An iterator of replies with a `cancel`. Read it inside `translating_errors`."""
        request, call = self._prepare(self._channel.unary_stream, method)
        return call(request(**fields), metadata=self._metadata, timeout=timeout)

    @contextlib.contextmanager
    def translating_errors(self) -> Iterator[None]:
        try:
            yield
        except grpc.RpcError as error:
            code, details = error.code().name, error.details()
            if code in ("UNAVAILABLE", "CANCELLED"):
                hung_up = HUNG_UP.search(str(details))
                advice = "; if it serves TLS, give its certificate as tls_ca" if hung_up else ""
                raise errors.Unreachable(
                    f"cannot reach a host at {self.address}: {details}{advice}"
                ) from None
            raise ERRORS.get(code, errors.OrreryError)(details or code) from None

    def _learn_classes(self) -> dict[str, tuple[Any, Any]]:
        def ask(request: bytes) -> bytes:
            call = self._channel.stream_stream(protocol.REFLECTION)
            with self.translating_errors():
                return b"".join(
                    call(iter([request]), metadata=self._metadata, timeout=self.timeout)
                )

        service = protocol.describe_service(ask)
        if service is None:
            raise errors.Unreachable(f"the server at {self.address} is not an Orrery host")
        return {
            method.name: (
                protocol.message_class(method.input_type),
                protocol.message_class(method.output_type),
            )
            for method in service.methods
        }

    def _prepare(self, kind: Any, method: str) -> tuple[Any, Any]:
        if self._closed:
            raise errors.Unreachable(f"the connection to {self.address} was closed")
        if method not in self._classes:
            raise errors.OrreryError(f"the host at {self.address} is too old to have {method}")
        request, reply = self._classes[method]
        path = f"/{protocol.SERVICE}/{method}"
        return request, kind(path, request.SerializeToString, reply.FromString)
