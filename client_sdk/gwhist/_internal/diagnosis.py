"""Says why a call failed. gRPC has one status for every network failure, so the port is probed."""

import socket
import ssl
from contextlib import suppress

import grpc

from gwhist._internal.channel import FROM_ARENA, Access

_TIMEOUT_S = 3
_HTTP2_PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
_SETTINGS_FRAME = b"\x04\x00"

_NO_TLS = "the arena does not use TLS: to send your token in plain text, write http://HOST:PORT"
_UNTRUSTED = (
    "the arena's certificate cannot be trusted: name its authority with --ca FILE, and use "
    "the host name that it was made for"
)
_WEB_SITE = "that port is a web site's: give the one that `gwhist serve` says it is listening on"


def explain(error: grpc.RpcError, access: Access) -> str:
    """The arena's own message, or for a failure of the network its likely remedy."""
    return misconfiguration(error, access) or describe(error)


def describe(error: grpc.RpcError) -> str:
    details = error.details() or error.code().name
    if not _is_from_network(error):
        return details
    cause = details.rpartition("last error: ")[2].removeprefix("UNKNOWN: ")
    return (
        f"the arena cannot be reached ({cause}): check the address and that `gwhist serve` runs; "
        "if it uses TLS on this machine, give --ca FILE"
    )


def misconfiguration(error: grpc.RpcError, access: Access) -> str | None:
    """What is wrong with `access`, if trying it again could not help."""
    if not _is_from_network(error) or access.address.startswith("unix:"):
        return None
    host, _, port = access.address.rpartition(":")
    address = host.strip("[]"), int(port)
    with suppress(OSError, OverflowError, UnicodeError):
        if access.uses_tls:
            with suppress(ssl.SSLError, ConnectionResetError):
                return _probe_tls(address, access.ca)
        with socket.create_connection(address, _TIMEOUT_S) as connection:
            connection.sendall(_HTTP2_PREFACE)
            reply = connection.recv(5)
        if reply == b"HTTP/":
            return _WEB_SITE
        if access.uses_tls and reply[3:] == _SETTINGS_FRAME:
            return _NO_TLS
    return None


def _is_from_network(error: grpc.RpcError) -> bool:
    keys = [item.key for item in error.trailing_metadata() or ()]
    return error.code() == grpc.StatusCode.UNAVAILABLE and FROM_ARENA[0] not in keys


def _probe_tls(address: tuple[str, int], ca: str) -> str | None:
    context = ssl.create_default_context(cafile=ca or None)
    context.set_alpn_protocols(["h2", "http/1.1"])
    with socket.create_connection(address, _TIMEOUT_S) as connection:
        try:
            with context.wrap_socket(connection, server_hostname=address[0]) as secured:
                return None if secured.selected_alpn_protocol() == "h2" else _WEB_SITE
        except ssl.SSLCertVerificationError:
            return _UNTRUSTED
