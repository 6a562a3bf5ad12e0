"""Opens gRPC channels, for bots and tools alike."""

import ipaddress
import re
from pathlib import Path
from typing import NamedTuple

import grpc

FROM_ARENA = ("gwhist-error", "1")
"""Trailing metadata that marks an error as the arena's own, and not gRPC's."""

# Notice a dead arena within seconds, however long the stream has been idle.
_KEEPALIVE = [
    ("grpc.keepalive_time_ms", 5_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 10_000),
    ("grpc.http2.max_pings_without_data", 0),
]
_OPTIONS = [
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


class Access(NamedTuple):
    """An arena's address, the token for it, and the file of an authority to trust."""

    server: str
    token: str = ""
    ca: str = ""

    @property
    def address(self) -> str:
        return self.server.strip().removesuffix("/").rpartition("://")[2]

    @property
    def uses_tls(self) -> bool:
        """Beyond this machine, or with a CA; `http://` or `https://` overrides that."""
        if scheme := self.server.strip().rpartition("://")[0]:
            return scheme.lower() == "https"
        return bool(self.ca) or not is_local(self.address)

    def open_channel(self, *, keepalive: bool = True) -> grpc.Channel:
        options = [*_OPTIONS, ("grpc.enable_http_proxy", int(not is_local(self.address)))]
        options += _KEEPALIVE if keepalive else []
        if not self.uses_tls:
            return grpc.insecure_channel(self.address, options)
        credentials = grpc.ssl_channel_credentials(Path(self.ca).read_bytes() if self.ca else None)
        return grpc.secure_channel(self.address, credentials, options)

    def check(self) -> None:
        """Raises ValueError for what gRPC would refuse with no useful message."""
        if not re.fullmatch(r"(?i)unix:.+|(https?://)?[\w.:\[\]-]+:\d{1,5}/?", self.server.strip()):
            raise ValueError(f"the server must be written HOST:PORT, not {self.server!r:.80}")
        check_token(self.token)
        if self.ca and b"BEGIN CERTIFICATE" not in Path(self.ca).read_bytes():
            raise ValueError(f"{self.ca} holds no certificate in PEM form")


def check_token(token: str) -> None:
    if not re.fullmatch("[!-~]{0,200}", token.strip()):
        raise ValueError("the token has characters that no token has: copy it again")


def bearer(token: str | None) -> tuple[tuple[str, str], ...]:
    """The metadata that carries a token."""
    return (("authorization", f"Bearer {token.strip()}"),) if token else ()
