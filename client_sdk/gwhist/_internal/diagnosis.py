"""Says why a call failed. gRPC has one status for every network failure, so its text is read."""

import re

import grpc

from gwhist._internal.channel import FROM_ARENA, Access

_RIGHT_PORT = "give the one that the arena says it is listening on"
_MISCONFIGURATIONS = {
    "WRONG_VERSION_NUMBER": (
        "that port does not use TLS: to send your token in plain text, write http://HOST:PORT. "
        f"If it is a web site's, {_RIGHT_PORT}"
    ),
    "CERTIFICATE_VERIFY_FAILED|Hostname Verification|not in peer certificate": (
        "the arena's certificate cannot be trusted: name its authority with --ca FILE, and use "
        "the host name that it was made for"
    ),
    "http1.x server|ALPN|NO_APPLICATION_PROTOCOL": f"that port is a web site's: {_RIGHT_PORT}",
}


def explain(error: grpc.RpcError, access: Access) -> str:
    """The arena's own message, or for a failure of the network its likely remedy."""
    details = error.details() or error.code().name
    if not _is_from_network(error):
        return details
    cause = details.rpartition("last error: ")[2].removeprefix("UNKNOWN: ")
    tls = "" if access.uses_tls else "; if it uses TLS on this machine, give --ca FILE"
    return misconfiguration(error) or (
        f"the arena cannot be reached ({cause}): check the address and that it is running{tls}"
    )


def misconfiguration(error: grpc.RpcError) -> str | None:
    """What is wrong with the address or the authority, if trying them again could not help."""
    for pattern, remedy in _MISCONFIGURATIONS.items():
        if _is_from_network(error) and re.search(pattern, error.details() or ""):
            return remedy
    return None


def _is_from_network(error: grpc.RpcError) -> bool:
    keys = [item.key for item in error.trailing_metadata() or ()]
    return error.code() == grpc.StatusCode.UNAVAILABLE and FROM_ARENA[0] not in keys
