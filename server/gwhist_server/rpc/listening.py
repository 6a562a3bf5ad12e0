"""Opens the arena's public port."""

import base64
import re
import socket
import ssl

import grpc

from gwhist._internal.channel import is_local
from gwhist_server.arena.settings import DEFAULT_WEB, Settings
from gwhist_server.model.errors import ArenaError, BadInput
from gwhist_server.model.text import quoted

# As a certificate names the kinds of key that gRPC's clients accept: RSA, P-256 and P-384.
_KEY_KINDS = [
    *map(bytes.fromhex, ("06092a864886f70d010101", "06082a8648ce3d030107", "06052b81040022"))
]


def split_address(address: str) -> tuple[str, int]:
    host, _, port = address.strip().rpartition(":")
    if not host or not (port.isascii() and port.isdigit() and len(port) < 6 and int(port) < 2**16):
        raise BadInput(
            f"an address to listen on is HOST:PORT, like 0.0.0.0:7420, not {quoted(address)}"
        )
    return host, int(port)


def web_address(settings: Settings) -> str | None:
    address = (settings.web or DEFAULT_WEB).strip()
    return None if address.lower() == "off" else address


def credentials_for(settings: Settings) -> grpc.ServerCredentials | None:
    """None for plain text. Raises if the settings are not a safe and complete way to listen."""
    addresses = [settings.listen, *filter(None, [web_address(settings)])]
    for address in addresses:
        split_address(address)
    certificate, key = settings.tls_cert, settings.tls_key
    if certificate is None and key is None:
        exposed = [address for address in addresses if not is_local(address.strip())]
        if not exposed or settings.insecure:
            return None
        raise BadInput(
            f"on {exposed[0]} tokens and cards would cross the network in plain text: "
            "give --tls-cert and --tls-key, or accept that with --insecure"
        )
    if certificate is None or key is None:
        raise BadInput("TLS needs both --tls-cert and --tls-key")
    pair = key.read_bytes(), certificate.read_bytes()
    try:
        # gRPC would only say that it cannot bind the port.
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate, key, password="")
    except ssl.SSLError as error:
        raise BadInput(
            f"{certificate} and {key} are not a PEM certificate and its unencrypted key "
            f"({error.reason or 'unreadable'})"
        ) from None
    leaf = re.search(rb"-BEGIN CERTIFICATE-+(.*?)-+END", pair[1], re.DOTALL)
    if not leaf or not any(kind in base64.b64decode(leaf[1]) for kind in _KEY_KINDS):
        raise BadInput(
            f"gRPC cannot use the kind of key in {certificate}, so no bot could connect: "
            "make one with RSA, P-256 or P-384"
        )
    return grpc.ssl_server_credentials([pair])


def listen(
    server: grpc.aio.Server, address: str, credentials: grpc.ServerCredentials | None
) -> str:
    """Returns the address, with the port that was chosen if it was 0."""
    host, port = split_address(address)
    try:
        if credentials:
            return f"{host}:{server.add_secure_port(f'{host}:{port}', credentials)}"
        return f"{host}:{server.add_insecure_port(f'{host}:{port}')}"
    except RuntimeError:
        raise ArenaError(
            f"cannot listen on {address}{why_not(host, port)}: choose another with --listen"
        ) from None


def open_port(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    takes_both = host == "[::]" and socket.has_dualstack_ipv6()  # As gRPC's port does.
    return socket.create_server((host.strip("[]"), port), family=family, dualstack_ipv6=takes_both)


def why_not(host: str, port: int) -> str:
    try:
        open_port(host, port).close()
    except OSError as error:
        return f" ({str(error.strerror).partition(' (')[0].lower()})"
    return ""
