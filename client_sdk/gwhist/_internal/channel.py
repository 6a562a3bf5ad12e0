"""Opens gRPC channels, for bots and tools alike."""

import ipaddress
import re
from pathlib import Path

import grpc

_OPTIONS = [
    # Notice a dead arena within seconds, however long the stream has been idle.
    ("grpc.keepalive_time_ms", 5_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
    # A new channel must dial afresh, not inherit an old one's back-off.
    ("grpc.use_local_subchannel_pool", 1),
    ("grpc.enable_retries", 0),
    ("grpc.max_receive_message_length", 64 * 2**20),
]


def is_local(address: str) -> bool:
    """Whether traffic to HOST:PORT or unix:PATH stays on this machine."""
    host = address.rpartition(":")[0].strip("[]").lower()
    if address.startswith("unix:") or host == "localhost":
        return True
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def open_channel(server: str, ca: Path | None = None) -> grpc.Channel:
    """TLS is used beyond this machine, or with a CA; `http://` or `https://` overrides that."""
    scheme, _, address = server.strip().removesuffix("/").rpartition("://")
    tls = scheme.lower() == "https" if scheme else ca is not None or not is_local(address)
    options = [*_OPTIONS, ("grpc.enable_http_proxy", int(not is_local(address)))]
    if not tls:
        return grpc.insecure_channel(address, options)
    credentials = grpc.ssl_channel_credentials(ca.read_bytes() if ca else None)
    return grpc.secure_channel(address, credentials, options)


def check_access(server: str, token: str, ca: Path | None) -> None:
    """Raises ValueError for what gRPC would refuse with no useful message."""
    if not re.fullmatch(r"(?i)unix:.+|(https?://)?[\w.:\[\]-]+:\d{1,5}/?", server.strip()):
        raise ValueError(f"the server must be written HOST:PORT, not {server!r:.80}")
    check_token(token)
    if ca and b"BEGIN CERTIFICATE" not in ca.read_bytes():
        raise ValueError(f"{ca} holds no certificate in PEM form")


def check_token(token: str) -> None:
    if not re.fullmatch("[!-~]{0,200}", token.strip()):
        raise ValueError("the token has characters that no token has: copy it again")


def bearer(token: str | None) -> tuple[tuple[str, str], ...]:
    """The metadata that carries a token."""
    return (("authorization", f"Bearer {token.strip()}"),) if token else ()


def is_tls_failure(error: grpc.RpcError) -> bool:
    return bool(re.search("WRONG_VERSION|CERTIFICATE|erification|Peer name", error.details() or ""))


def explain(error: grpc.RpcError) -> str:
    """The arena's own message, or for a failure of the network its likely remedy."""
    details = error.details() or error.code().name
    if error.code() != grpc.StatusCode.UNAVAILABLE or details[:4] == "the ":
        return details
    if "WRONG_VERSION" in details:
        return (
            "the arena does not use TLS: to send your token in plain text, write http://HOST:PORT"
        )
    if "http1.x" in details:
        return "that port is a web site's: give the one that `gwhist serve` says it is listening on"
    if is_tls_failure(error):
        return (
            "the arena's certificate cannot be trusted: name its authority with --ca FILE, and use "
            "the host name that it was made for"
        )
    cause = details.rpartition("last error: ")[2].removeprefix("UNKNOWN: ")
    return (
        f"the arena cannot be reached ({cause}): check the address and that `gwhist serve` runs; "
        "if it uses TLS on this machine, give --ca FILE"
    )
